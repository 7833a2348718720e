// Executor times starting up, missions on request, services, topics and
// transforms, beside BehaviorTree.ROS2, against rclcpp nodes.
//
//	go run ./test/bench/executor [-target humble-fastdds] [-only PATTERN]
package main

import (
	"fmt"
	"regexp"

	"bt_executor/test/rostest"
)

func main() {
	rostest.BenchMain(func(t rostest.T, target rostest.Target, only *regexp.Regexp) { newBench(t, target).table(only) })
}

func (b *bench) table(only *regexp.Regexp) {
	fmt.Printf("The node on %v, at 100 ticks a second.\n\n", b.world.Target)
	fmt.Println("| | bt_executor | BehaviorTree.ROS2 |\n|---|---|---|")
	for _, row := range []struct {
		title   string
		measure func() string
	}{
		{"Start to first goal, `run`, p50", func() string { return b.firstGoal(b.world.Executor) }},
		{"Start to first goal, `ros2 run`, p50", func() string { return b.firstGoal(b.throughROS2) }},
	} {
		if only.MatchString(row.title) {
			fmt.Printf("| %s | %s | no such command |\n", row.title, row.measure())
		}
	}
	for _, row := range []struct {
		title   string
		measure func(server) string
	}{
		{"ExecuteTree round trip, one node, p50 (p99)", func(s server) string { return b.roundTrip(s, 1, 500) }},
		{"ExecuteTree round trip, 10,000 nodes, p50 (p99)", func(s server) string { return b.roundTrip(s, 10_000, 20) }},
		{"A service node, each of 200 calls in a row", b.serviceCall},
		{"CPU and memory, a condition on a 1 kHz topic", func(s server) string { return b.listening(s, "fast") }},
		{"CPU and memory, a condition on 1 MB messages at 30 Hz", func(s server) string { return b.listening(s, "big") }},
		{"CPU and memory, a lookup each tick with TF at 1 kHz", func(s server) string { return b.listening(s, "tf") }},
	} {
		if !only.MatchString(row.title) {
			continue
		}
		ours, peer := row.measure(b.executor()), "not installed"
		if s, ok := b.peer(); ok {
			peer = row.measure(s)
		}
		fmt.Printf("| %s | %s | %s |\n", row.title, ours, peer)
	}
}
