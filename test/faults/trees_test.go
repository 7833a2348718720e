// Package faults holds the executor to the guarantees of docs/guarantees.md.
//
// The numbered tests replay faults reported against other executors, each on
// the whole node with a fake clock. The process tests do the main ones with real
// processes, against servers in Go, rclpy and rclcpp.
package faults

import (
	"fmt"
	"strings"
)

// move is a goal for a robot. robot/main.go says what the order means to a real process.
func move(robot string, order int, ports ...string) string {
	return fmt.Sprintf(`<RosAction name="%s" type="example_interfaces/action/Fibonacci" action_name="/%[1]s" goal.order="%d" %s/>`,
		robot, order, strings.Join(ports, " "))
}

func in(tag string, children ...string) string {
	name, _, _ := strings.Cut(tag, " ")
	return "<" + tag + ">" + strings.Join(children, "") + "</" + name + ">"
}

// document names its trees T0, T1 and so on, and puts each on a line of its own.
func document(trees ...string) string {
	var lines []string
	for i, tree := range trees {
		lines = append(lines, "\n"+in(fmt.Sprintf(`BehaviorTree ID="T%d"`, i), tree))
	}
	return in(`root BTCPP_format="4"`, lines...)
}
