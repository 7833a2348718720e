package rostest

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Usage is a process's use of the machine.
type Usage struct {
	CPU                time.Duration // since it started
	Megabytes, Threads int
}

// Usage reads the process's use of the machine. The scheduler's own account of
// each thread is exact, where the usual one counts in hundredths of a second.
func (p *Process) Usage() Usage {
	dir := fmt.Sprintf("/proc/%d", p.PID())
	threads, _ := filepath.Glob(dir + "/task/*/schedstat")
	u := Usage{Threads: len(threads)}
	for _, file := range threads {
		var cpu time.Duration
		if scan(file, &cpu) == nil { // the thread may have ended
			u.CPU += cpu
		}
	}
	var size, resident int
	if err := scan(dir+"/statm", &size, &resident); err != nil || u.Threads == 0 {
		p.t.Fatalf("cannot read the usage of %v: %v\n%s", p, err, p.Output())
	}
	u.Megabytes = resident * os.Getpagesize() >> 20
	return u
}

func scan(file string, into ...any) error {
	text, err := os.ReadFile(file)
	if err == nil {
		_, err = fmt.Sscan(string(text), into...)
	}
	return err
}
