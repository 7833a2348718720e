// Goals times the executor's action goals beside BehaviorTree.ROS2 and a bare
// rclcpp client, all against one rclcpp server that stamps what it receives.
//
//	go run ./test/bench/goals [-target humble-fastdds] [-only PATTERN] [-soak]
package main

import (
	"flag"
	"fmt"
	"log"
	"regexp"
	"slices"

	"bt_executor/test/rostest"
)

func main() {
	name := flag.String("target", "humble-cyclone", "distribution and middleware")
	only := flag.String("only", "", "run only the rows that match this regular expression")
	soak := flag.Bool("soak", false, "instead, send 100,000 goals and watch memory, threads and goroutines")
	flag.Parse()
	log.SetFlags(0)
	pattern, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	targets := rostest.All()
	i := slices.IndexFunc(targets, func(t rostest.Target) bool { return t.String() == *name })
	if i < 0 {
		log.Fatalf("%s is not installed; these are: %v", *name, targets)
	}
	err = rostest.Run(func(t rostest.T) {
		b := newBench(t, targets[i])
		if *soak {
			b.soak()
		} else {
			b.table(pattern)
		}
	})
	if err != nil {
		log.Fatal(err)
	}
}

func (b *bench) table(only *regexp.Regexp) {
	fmt.Printf("Action goals on %v, stamped in an rclcpp server.\n\n", b.world.Target)
	fmt.Println("| | bt_executor | BehaviorTree.ROS2 | bare rclcpp client |\n|---|---|---|---|")
	for _, row := range []struct {
		title    string
		measure  func(client) string
		handOver bool
	}{
		{"One goal's end to the next goal's arrival, p50 (p99)", b.handOver, true},
		{"A sibling's result to the cancel, p50", func(c client) string { return b.lastCancel(c, 1, 0, 40) }, false},
		{"Last of 20 cancels, goals taking 50 ms to stop, p50", func(c client) string { return b.lastCancel(c, 20, 50, 5) }, false},
		{"1,000 goals at once on one action", func(c client) string { return b.atOnce(c, 1000, 1) }, false},
		{"100 robots from one tree", func(c client) string { return b.atOnce(c, 100, 100) }, false},
		{"CPU and memory with one goal running", func(c client) string { return b.running(c, 1) }, false},
		{"CPU and memory with one goal under a reactive guard on a 10 Hz topic", func(c client) string { return b.guarded(c, c.safe) }, false},
		{"CPU and memory with one goal under a reactive script, polled at 100 Hz", func(c client) string { return b.guarded(c, `<ScriptCondition code="true"/>`) }, false},
		{"CPU and memory with 200 goals running on 200 actions", func(c client) string { return b.running(c, 200) }, false},
	} {
		if !only.MatchString(row.title) {
			continue
		}
		ours, peer, bare := row.measure(b.executor()), "not installed", ""
		if c, ok := b.peer(); ok {
			peer = row.measure(c)
		}
		if row.handOver {
			bare = row.measure(b.bare())
			if c, ok := b.peer("--ros-args", "-p", "tick_frequency:=1000"); ok {
				peer += "; at 1000 Hz " + row.measure(c)
			}
		}
		fmt.Printf("| %s | %s | %s | %s |\n", row.title, ours, peer, bare)
	}
}
