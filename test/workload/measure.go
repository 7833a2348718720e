package workload

import (
	"errors"
	"math"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"bt_executor/bt"
	"bt_executor/bt/btxml"
)

// Result is what tickbench and btcpp-bench print.
type Result struct {
	Tree      string    `json:"tree"`
	Nodes     int       `json:"nodes"`
	Status    bt.Status `json:"status"`
	LeafCalls int64     `json:"leaf_calls_per_tick"`
	TickNanos float64   `json:"ns_per_tick"`
	LoadMicro float64   `json:"load_us"`
	Allocs    float64   `json:"allocs_per_tick"`
}

// Load reads and builds the tree in a file.
func Load(path string, registry *bt.Registry) (*bt.Tree, error) {
	doc, problems := btxml.Load(path, btxml.Options{})
	if err := problems.Err(); err != nil {
		return nil, err
	}
	tree, problems := bt.Build(doc, "", bt.Options{Registry: registry})
	return tree, problems.Err()
}

// CPUTime returns the time used by the whole process, which includes the garbage collector.
func CPUTime() time.Duration {
	var t unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &t); err != nil {
		panic(err)
	}
	return time.Duration(t.Nano())
}

const shortestRound = 25 * time.Millisecond

// Measure returns the best CPU time of a load and of a tick in some rounds.
func Measure(path string, rounds int) (Result, error) {
	result := Result{Tree: strings.TrimSuffix(filepath.Base(path), ".xml"), TickNanos: math.Inf(1), LoadMicro: math.Inf(1)}
	var calls int64
	var tree *bt.Tree
	for range rounds {
		registry := Registry(&calls)
		start := CPUTime()
		var err error
		if tree, err = Load(path, registry); err != nil {
			return result, err
		}
		result.LoadMicro = min(result.LoadMicro, math.Round(float64(CPUTime()-start)/1e3))
	}
	_, err := tree.Tick()
	calls = 0
	status, again := tree.Tick()
	result.Nodes, result.Status, result.LeafCalls, err = len(tree.Nodes()), status, calls, errors.Join(err, again)

	batch := func(ticks int) time.Duration {
		start := CPUTime()
		for i := 0; i < ticks && err == nil; i++ {
			_, err = tree.Tick()
		}
		return CPUTime() - start
	}
	ticks := 1
	for batch(ticks) < shortestRound && err == nil {
		ticks *= 2
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range rounds {
		result.TickNanos = min(result.TickNanos, math.Round(float64(batch(ticks))/float64(ticks)))
	}
	runtime.ReadMemStats(&after)
	result.Allocs = math.Round(100*float64(after.Mallocs-before.Mallocs)/float64(rounds*ticks)) / 100
	return result, errors.Join(err, tree.Close())
}
