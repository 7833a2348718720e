package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/btlog"
	"bt_executor/bt/monitor/web"
	"bt_executor/test/rostest"
	"bt_executor/test/watchpeer"
	"bt_executor/test/workload"
)

const (
	rounds = 3
	// nodeTicks, divided by the size of a tree, is how often it is ticked in a round.
	nodeTicks = 200_000
)

// cost is that of a round: on the ticking thread's clock, and in CPU time of the whole process.
type cost struct{ wall, cpu time.Duration }

func best(round func() cost) cost {
	least := cost{math.MaxInt64, math.MaxInt64}
	for range rounds {
		c := round()
		least = cost{min(least.wall, c.wall), min(least.cpu, c.cpu)}
	}
	return least
}

func ticks(t rostest.T) {
	peer, err := watchpeer.Build()
	if errors.Is(err, watchpeer.ErrAbsent) {
		fmt.Printf("%v, so there is no comparison.\n\n", err)
	} else {
		must(t, err)
	}
	fmt.Printf("### A tick, µs\n\nBest of %d rounds. \"On\" is recording and the view; BehaviorTree.CPP has its FileLogger2. ", rounds)
	fmt.Print("CPU time is that of the whole process, writing included. \"Off\" runs no monitoring code.\n\n")
	fmt.Println("| Tree | Transitions a tick | Off | On | BehaviorTree.CPP | Faster by | On, CPU | BehaviorTree.CPP, CPU | Faster by |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, w := range workload.Standard() {
		file := save(t, w.XML)
		count := nodeTicks / len(load(t, file).Nodes())
		micros := func(d time.Duration) float64 { return float64(d) / 1e3 / float64(count) }
		off := best(func() cost { return tick(t, load(t, file), count, func() {}) })
		var log string
		on := best(func() cost {
			log = filepath.Join(t.TempDir(), "ours.btlog")
			return watched(t, load(t, file), count, log)
		})
		recorded, err := btlog.ReadFile(log, 0)
		must(t, err)
		wall, cpu := "– | –", "– | –"
		if peer != "" {
			theirs := best(func() cost { return peerRound(t, peer, file, count) })
			wall = fmt.Sprintf("%.1f | %.1f×", micros(theirs.wall), micros(theirs.wall)/micros(on.wall))
			cpu = fmt.Sprintf("%.1f | %.1f×", micros(theirs.cpu), micros(theirs.cpu)/micros(on.cpu))
		}
		fmt.Printf("| %s | %d | %.2f | %.2f | %s | %.2f | %s |\n", w.Name, recorded.Transitions()/count, micros(off.wall), micros(on.wall), wall, micros(on.cpu), cpu)
	}
}

func save(t rostest.T, xml string) string {
	file := filepath.Join(t.TempDir(), "tree.xml")
	must(t, os.WriteFile(file, []byte(xml), 0o600))
	return file
}

func load(t rostest.T, file string) *bt.Tree {
	tree, err := workload.Load(file, workload.Registry(new(int64)))
	must(t, err)
	return tree
}

// tick counts finish in the CPU time only.
func tick(t rostest.T, tree *bt.Tree, count int, finish func()) cost {
	cpu, start := workload.CPUTime(), time.Now()
	for range count {
		_, err := tree.Tick()
		must(t, err)
	}
	wall := time.Since(start)
	finish()
	return cost{wall, workload.CPUTime() - cpu}
}

// settle is how long the goroutines of the view and the recorder are given to start and to finish.
const settle = 50 * time.Millisecond

func watched(t rostest.T, tree *bt.Tree, count int, log string) cost {
	server, err := web.Listen(monitor.Loopback(0), nil)
	must(t, err)
	defer server.Close()
	end := server.Watch(tree)
	var failure error // a gap in the log is one
	recorder := btlog.Record(tree, func() (btlog.Files, error) { return btlog.Create(log) }, func(err error) { failure = err })
	time.Sleep(settle)
	return tick(t, tree, count, func() {
		end(monitor.Ending{})
		recorder.End(monitor.Ending{})
		<-recorder.Done()
		must(t, failure)
		time.Sleep(settle)
	})
}

func peerRound(t rostest.T, peer, file string, count int) (c cost) {
	output, err := exec.Command(peer, "time", file, filepath.Join(t.TempDir(), "theirs.btlog"), fmt.Sprint(count)).Output()
	must(t, err)
	_, err = fmt.Sscan(string(output), &c.wall, &c.cpu)
	must(t, err)
	return c
}
