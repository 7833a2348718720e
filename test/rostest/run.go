package rostest

import (
	"fmt"
	"os"
	"runtime"
	"slices"
)

// Run calls body with a [T], for programs that are not tests, and then cleans
// up. The error is the reason body failed or was skipped. Logs go to standard error.
func Run(body func(T)) error {
	s := new(session)
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			for _, cleanup := range slices.Backward(s.cleanups) {
				cleanup()
			}
		}()
		body(s)
	}()
	<-done
	return s.err
}

type session struct {
	cleanups []func()
	err      error
	failed   bool
}

func (s *session) Helper()          {}
func (s *session) Cleanup(f func()) { s.cleanups = append(s.cleanups, f) }
func (s *session) Failed() bool     { return s.failed }

func (s *session) Logf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}

func (s *session) Fatalf(format string, args ...any) {
	s.failed = true
	s.Skipf(format, args...)
}

func (s *session) Skipf(format string, args ...any) {
	s.err = fmt.Errorf(format, args...)
	runtime.Goexit()
}

func (s *session) TempDir() string {
	dir, err := os.MkdirTemp("", "rostest")
	must(s, err)
	s.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
