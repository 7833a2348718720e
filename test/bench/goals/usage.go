package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"bt_executor/test/rostest"
)

type usage struct {
	cpu                time.Duration
	megabytes, threads int
}

// usage reads a process's use of the machine. The scheduler's own account of
// each thread is exact, where the usual one counts in hundredths of a second.
func (b *bench) usage(p *rostest.Process) usage {
	dir := fmt.Sprintf("/proc/%d", p.PID())
	threads, _ := filepath.Glob(dir + "/task/*/schedstat")
	u := usage{threads: len(threads)}
	for _, file := range threads {
		var cpu time.Duration
		if scan(file, &cpu) == nil { // the thread may have ended
			u.cpu += cpu
		}
	}
	var size, resident int
	if err := scan(dir+"/statm", &size, &resident); err != nil || u.threads == 0 {
		b.t.Fatalf("cannot read the usage of %v: %v\n%s", p, err, p.Output())
	}
	u.megabytes = resident * os.Getpagesize() >> 20
	return u
}

func scan(file string, into ...any) error {
	text, err := os.ReadFile(file)
	if err == nil {
		_, err = fmt.Sscan(string(text), into...)
	}
	return err
}
