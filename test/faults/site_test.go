package faults

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bt_executor/test/rostest"
)

// Orders for a robot process; a positive one is milliseconds.
const (
	endless = 0
	reject  = -1
	abort   = -2
)

const refuse = -1 // as a robot's stop time

// site is a network of real processes, whose robots are of one make.
type site struct {
	*rostest.World
	t    *testing.T
	make string // go, rclpy or rclcpp
}

// onEverySite runs a test with no ROS 2, and with each installed distribution,
// middleware and client library.
func onEverySite(t *testing.T, test func(*testing.T, site)) {
	run := func(target rostest.Target, make string) {
		t.Run(target.String()+"-"+make, func(t *testing.T) {
			t.Parallel()
			test(t, site{rostest.New(t, target), t, make})
		})
	}
	run(rostest.Bare, "go")
	for _, target := range rostest.ROS() {
		run(target, "rclpy")
		run(target, "rclcpp")
	}
	for _, target := range rostest.Standalone() {
		run(target, "rclcpp")
	}
}

func bareSite(t *testing.T) site {
	t.Parallel()
	return site{rostest.New(t, rostest.Bare), t, "go"}
}

// on returns the site as seen from another host, or with another environment.
func (s site) on(w *rostest.World) site { return site{w, s.t, s.make} }

func (s site) robot(ackMS, stopMS int, actions ...string) *rostest.Process {
	args := append([]string{strconv.Itoa(ackMS), strconv.Itoa(stopMS)}, actions...)
	switch s.make {
	case "rclpy":
		return s.Python("testdata/robot.py", args...).Await("ready")
	case "rclcpp":
		return s.Start(s.compile("robot"), args...).Await("ready")
	}
	return s.Start(s.GoBuild("./test/faults/robot"), args...).Await("ready")
}

func (s site) compile(program string) string {
	return s.Compile("testdata/"+program+".cpp", "rclcpp", "rclcpp_action", "example_interfaces")
}

// arguments run a tree under a node name, with waits that outlast a loaded machine.
func (s site) arguments(node, tree string, params ...string) []string {
	args := []string{"run", s.File(node+".xml", document(tree)), "--ros-args", "-r", "__node:=" + node}
	for _, p := range append([]string{"server_wait_timeout:=60.0", "goal_ack_timeout:=60.0", "stop_timeout:=60.0"}, params...) {
		args = append(args, "-p", p)
	}
	return args
}

func (s site) run(node, tree string, params ...string) *rostest.Process {
	return s.Executor(s.arguments(node, tree, params...)...)
}

func (s site) exits(p *rostest.Process, code int, says string) {
	s.t.Helper()
	require.Equal(s.t, code, p.Wait(), p.Output())
	require.Contains(s.t, p.Output(), says)
}

// story returns what a robot has printed about these actions, as in "received a, started a".
func story(robot *rostest.Process, actions ...string) string {
	var events []string
	for line := range strings.Lines(robot.Output()) {
		var event, action string
		if _, err := fmt.Sscanln(line, &event, &action); err == nil && slices.Contains(actions, action) {
			events = append(events, event+" "+action)
		}
	}
	return strings.Join(events, ", ")
}
