// Package nav2stack runs Nav2's real servers and a simulated base in a test's
// world, with either bt_navigator or bt_executor as their navigator.
//
// The robot starts at (1, 1) in a room of 5 m by 5 m, in which a wall runs from
// (2.5, 0) to (2.5, 2.5).
package nav2stack

import (
	"bytes"
	"net/rpc"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bt_executor/rosbridge/geom"
	"bt_executor/test/nav2stack/probe"
	"bt_executor/test/rostest"
)

// Navigator is one of the two programs that can be bt_navigator.
type Navigator string

// The navigators.
const (
	Stock Navigator = "bt_navigator"
	Ours  Navigator = "bt_executor"
)

// servers are the packages and programs that a navigator needs.
var servers = [][2]string{
	{"nav2_map_server", "map_server"}, {"nav2_planner", "planner_server"},
	{"nav2_controller", "controller_server"}, {"nav2_behaviors", "behavior_server"},
}

// Stack is Nav2 without its navigator.
type Stack struct {
	t      rostest.T
	world  *rostest.World
	probe  *rpc.Client
	params string
}

// Targets lists the installations that the stack's parameters suit.
func Targets() []rostest.Target {
	return slices.DeleteFunc(rostest.ROS(), func(t rostest.Target) bool { return t.Distro != "humble" })
}

// Start starts the servers behind the probe's relay, and waits until they are
// active. It skips the test if Nav2 is not installed.
func Start(t rostest.T, w *rostest.World) *Stack {
	t.Helper()
	w.Require("nav2_navfn_planner", "nav2_regulated_pure_pursuit_controller")
	s := withRobot(t, w)
	call[probe.None](s, "Relay", true)
	var args []string
	for _, relay := range probe.Relayed() {
		args = append(args, "-r", relay.Service+":="+relay.Behind())
	}
	s.startServers(servers, args...)
	return s
}

// StartRoom starts only the robot and the map, for a launch file to bring the rest.
func StartRoom(t rostest.T, w *rostest.World) *Stack {
	t.Helper()
	s := withRobot(t, w)
	s.startServers(servers[:1])
	return s
}

func withRobot(t rostest.T, w *rostest.World) *Stack {
	t.Helper()
	w.Require("nav2_bt_navigator", "nav2_lifecycle_manager")
	w.Install()
	s := &Stack{t: t, world: w, params: rostest.Repo(t, "test", "nav2stack", "params.yaml")}
	socket := filepath.Join(t.TempDir(), "s")
	w.Start(w.GoBuild("./test/nav2stack/cmd/probe"), socket).Await("ready")
	var err error
	if s.probe, err = rpc.Dial("unix", socket); err != nil {
		t.Fatalf("%v", err)
	}
	t.Cleanup(func() { s.probe.Close() })
	return s
}

func (s *Stack) startServers(servers [][2]string, args ...string) {
	args = append(args, "-p", "yaml_filename:="+s.writeMap())
	var names []string
	for _, server := range servers {
		s.world.Require(server[0])
		s.start(server[0], server[1], args...).Await("lifecycle node launched")
		names = append(names, server[1])
	}
	s.Manage(names...)
}

func (s *Stack) writeMap() string {
	const cells = 100
	pixels := bytes.Repeat([]byte{254}, cells*cells)
	for y := range cells {
		for x := range cells {
			if x == 0 || y == 0 || x == cells-1 || y == cells-1 || (x >= 48 && x < 52 && y < 50) {
				pixels[(cells-1-y)*cells+x] = 0
			}
		}
	}
	image := s.world.File("map.pgm", "P5 100 100 255\n"+string(pixels))
	return s.world.File("map.yaml", "{image: "+image+
		", resolution: 0.05, origin: [0, 0, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.196}")
}

func (s *Stack) command(pkg, program string, args ...string) *exec.Cmd {
	path := filepath.Join(s.world.Prefix(), "lib", pkg, program)
	return s.world.Command(path, append([]string{"--ros-args", "--params-file", s.params}, args...)...)
}

func (s *Stack) start(pkg, program string, args ...string) *rostest.Process {
	return s.world.StartCommand(s.command(pkg, program, args...))
}

// Manage starts a stock lifecycle manager, named "manage_" and the first node,
// and waits until it has activated the nodes and bonded with them.
func (s *Stack) Manage(nodes ...string) *rostest.Process {
	return s.start("nav2_lifecycle_manager", "lifecycle_manager", "-r", "__node:=manage_"+nodes[0],
		"-p", "autostart:=true", "-p", "node_names:=["+strings.Join(nodes, ",")+"]").Await("Managed nodes are active")
}

// StartNavigator starts a navigator, unconfigured, with further ROS arguments. The
// time is that of its start, after any build.
func (s *Stack) StartNavigator(n Navigator, args ...string) (*rostest.Process, time.Time) {
	cmd := s.command("nav2_bt_navigator", "bt_navigator", args...)
	if n == Ours {
		cmd = s.world.ExecutorCommand(append([]string{"navigator"}, cmd.Args[1:]...)...)
	}
	began := time.Now()
	return s.world.StartCommand(cmd), began
}

func call[Result any](s *Stack, method string, argument any) Result {
	s.t.Helper()
	var result Result
	if err := s.probe.Call("Probe."+method, argument, &result); err != nil {
		s.t.Fatalf("%s: %v", method, err)
	}
	return result
}

// At returns a pose on the map.
func At(x, y, yaw float64) geom.PoseStamped {
	return geom.PoseStamped{Header: geom.Header{FrameID: "map"}, Pose: geom.Planar(x, y, yaw)}
}

// Reset puts the robot at a pose and forgets the events so far.
func (s *Stack) Reset(at geom.PoseStamped) { call[probe.None](s, "Reset", at.Pose) }

// Send sends a goal, through the poses if there are several, and returns its number.
func (s *Stack) Send(poses ...geom.PoseStamped) int {
	return call[int](s, "Send", probe.Goal{Pose: poses[0], Poses: poses})
}

// SendWith sends a goal that names one of the trees that Nav2 installs.
func (s *Stack) SendWith(tree string, pose geom.PoseStamped) int {
	path := filepath.Join(s.world.Prefix(), "share", "nav2_bt_navigator", "behavior_trees", tree+".xml")
	return call[int](s, "Send", probe.Goal{Pose: pose, BehaviorTree: path})
}

// Publish sends a goal on the topic goal_pose.
func (s *Stack) Publish(pose geom.PoseStamped) { call[probe.None](s, "Publish", pose) }

// Cancel asks for a goal to be cancelled.
func (s *Stack) Cancel(goal int) { call[probe.None](s, "Cancel", goal) }

// Wait waits for the end of a goal.
func (s *Stack) Wait(goal int) probe.Ending { return call[probe.Ending](s, "Wait", goal) }

// Await waits for an event of that name, and returns all events since Reset.
func (s *Stack) Await(name string) []probe.Event { return call[[]probe.Event](s, "Await", name) }

// Activate configures and activates a navigator with no manager. It returns when
// the navigator was active, or the zero time if a transition failed.
func (s *Stack) Activate() time.Time { return call[time.Time](s, "Activate", true) }

// ResetNavigator has the navigator's manager deactivate it and clean it up.
func (s *Stack) ResetNavigator() { call[probe.None](s, "Command", uint8(3)) }

// RestartNavigator has the manager configure and activate it again.
func (s *Stack) RestartNavigator() { call[probe.None](s, "Command", uint8(0)) }

// AwaitGone waits until no navigator is on the graph.
func (s *Stack) AwaitGone() { call[probe.None](s, "AwaitGone", true) }

// Linger lets a goal that was just relayed be acknowledged, since bt_navigator
// does not cancel one that has not been.
func (s *Stack) Linger() { time.Sleep(300 * time.Millisecond) }
