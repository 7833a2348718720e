package rostest

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// Patience bounds each wait for a process. Only a failing test uses it up.
var Patience = 90 * time.Second

// Process is a running program. It has a process group of its own, which is
// killed when the program exits, when the test ends, or when the test's process dies.
type Process struct {
	t      T
	cmd    *exec.Cmd
	group  int
	exited chan struct{}
	// release kills the group, after which its ID may be another's.
	release  func()
	released atomic.Bool
	spared   atomic.Bool // the children, when the program exits

	mu      sync.Mutex
	output  []byte
	printed chan struct{} // closed and replaced at each write
}

// watchdog kills its process group when its standard input closes.
const watchdog = `trap "" INT TERM HUP QUIT; echo; read _; kill -KILL 0`

// StartCommand starts a command from [World.Command] or [World.ExecutorCommand].
// Its standard output and error, unless set, are collected together.
func (w *World) StartCommand(cmd *exec.Cmd) *Process {
	w.t.Helper()
	guard := exec.Command("/bin/sh", "-c", watchdog)
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	leash, err := guard.StdinPipe()
	must(w.t, err)
	armed, err := guard.StdoutPipe()
	must(w.t, err)
	must(w.t, guard.Start())

	p := &Process{t: w.t, cmd: cmd, group: guard.Process.Pid, exited: make(chan struct{}), printed: make(chan struct{})}
	p.release = sync.OnceFunc(func() {
		p.SignalGroup(syscall.SIGKILL)
		p.released.Store(true)
		_ = leash.Close()
		_ = guard.Wait()
	})
	if cmd.Stdout == nil {
		cmd.Stdout = (*collector)(p)
	}
	if cmd.Stderr == nil {
		cmd.Stderr = (*collector)(p)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: p.group}
	cmd.WaitDelay = 10 * time.Second // for children that outlive it and hold its output
	if _, err = io.ReadFull(armed, make([]byte, 1)); err == nil {
		w.ns.do(func() { err = cmd.Start() })
	}
	if err != nil {
		p.release()
		must(w.t, err)
	}
	go func() {
		_ = cmd.Wait()
		if !p.spared.Load() {
			p.release()
		}
		close(p.exited)
	}()
	w.t.Cleanup(func() {
		p.Kill()
		if w.t.Failed() {
			w.t.Logf("%s printed:\n%s", p, tail(p.Output(), 6000))
		}
	})
	return p
}

type collector Process

func (c *collector) Write(b []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.output = append(c.output, b...)
	close(c.printed)
	c.printed = make(chan struct{})
	return len(b), nil
}

func (p *Process) String() string {
	return strings.Join(append([]string{filepath.Base(p.cmd.Path)}, p.cmd.Args[1:]...), " ")
}

// PID is the process's ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Exited is closed once the process has ended and its output is complete.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Output is everything printed so far.
func (p *Process) Output() string {
	output, _ := p.snapshot()
	return output
}

func (p *Process) snapshot() (output string, more <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.output), p.printed
}

// Await waits until the process has printed text.
func (p *Process) Await(text string) *Process {
	p.t.Helper()
	return p.AwaitCount(text, 1)
}

// AwaitCount waits until the process has printed text n times in all.
func (p *Process) AwaitCount(text string, n int) *Process {
	p.t.Helper()
	deadline := time.After(Patience)
	for ended := false; ; {
		output, more := p.snapshot()
		count := strings.Count(output, text)
		if count >= n {
			return p
		}
		if ended {
			p.t.Fatalf("%s printed %q %d times, not %d", p, text, count, n)
		}
		select {
		case <-more:
		case <-p.exited:
			ended = true
		case <-deadline:
			ended = true
		}
	}
}

// Wait returns the exit code, or minus the number of the signal that killed the process.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.t.Fatalf("%s is still running", p)
	}
	status := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return -int(status.Signal())
	}
	return status.ExitStatus()
}

// Succeed waits for exit code 0, and returns the output.
func (p *Process) Succeed() string {
	p.t.Helper()
	if code := p.Wait(); code != 0 {
		p.t.Fatalf("%s exited with %d", p, code)
	}
	return p.Output()
}

// Signal signals the process alone, as kill does. Its children may then
// outlive it, until the test ends.
func (p *Process) Signal(sig syscall.Signal) {
	p.t.Helper()
	p.spared.Store(true)
	must(p.t, p.cmd.Process.Signal(sig))
}

// SignalGroup signals the process and its children, as Ctrl-C on a terminal does.
func (p *Process) SignalGroup(sig syscall.Signal) {
	if !p.released.Load() {
		_ = syscall.Kill(-p.group, sig)
	}
}

// Kill kills the process and its children, and waits for it to end.
func (p *Process) Kill() {
	p.release()
	<-p.exited
}

func tail(s string, n int) string { return s[max(0, len(s)-n):] }

// output runs a tool to its end. An error includes what it printed.
func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w\n%s%s", cmd, err, tail(string(out), 4000), exit.Stderr)
	}
	return string(out), err
}
