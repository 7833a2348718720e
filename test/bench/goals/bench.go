package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"bt_executor/test/rostest"
)

// Orders with a meaning to drivers/server.cpp; others are microseconds.
const (
	endless      = 0
	randomLength = -1
)

type bench struct {
	t     rostest.T
	world *rostest.World
}

func newBench(t rostest.T, target rostest.Target) *bench {
	return &bench{t: t, world: rostest.New(t, target)}
}

func (b *bench) compile(driver string, packages ...string) string {
	file := rostest.Repo(b.t, "test", "bench", "goals", "drivers", driver+".cpp")
	return b.world.Compile(file, append(packages, "rclcpp", "rclcpp_action", "example_interfaces")...)
}

// client is a program that sends goals.
type client struct {
	leaf  string // a format for the action's number and the order
	safe  string // a condition on the server's topic
	start func(body string) *rostest.Process
}

func (c client) goal(action, order int) string { return fmt.Sprintf(c.leaf, action, order) }

// goals returns count leaves, spread over the actions numbered from first.
func (c client) goals(count, first, actions, order int) string {
	var leaves strings.Builder
	for i := range count {
		leaves.WriteString(c.goal(first+i%actions, order))
	}
	return leaves.String()
}

func (b *bench) tree(body string) string {
	return b.world.File("tree.xml", `<root BTCPP_format="4"><BehaviorTree ID="Main">`+body+`</BehaviorTree></root>`)
}

func (b *bench) executor() client {
	b.world.ExecutorCommand() // build it now, not while a server is being timed
	return client{
		leaf:  `<RosAction type="example_interfaces/action/Fibonacci" action_name="/a%d" goal.order="%d"/>`,
		safe:  `<RosTopicCondition type="example_interfaces/msg/Bool" topic_name="/safe" test="message.data" max_age_msec="500"/>`,
		start: func(body string) *rostest.Process { return b.world.Executor("run", b.tree(body)) },
	}
}

func (b *bench) peer(args ...string) (client, bool) {
	if _, err := os.Stat(filepath.Join(b.world.Prefix(), "share", "behaviortree_ros2")); err != nil {
		return client{}, false
	}
	program := b.compile("peer", "behaviortree_ros2")
	return client{
		leaf: `<Fibonacci action_name="/a%d" order="%d"/>`,
		safe: `<Safe topic_name="/safe"/>`,
		start: func(body string) *rostest.Process {
			return b.world.Start(program, append([]string{b.tree(body)}, args...)...)
		},
	}, true
}

// bare runs the hand-over scenario, whatever tree it is given.
func (b *bench) bare() client {
	program := b.compile("bare")
	return client{start: func(string) *rostest.Process {
		return b.world.Start(program, strconv.Itoa(handOvers), strconv.Itoa(randomLength))
	}}
}

type serverOptions struct {
	actions, stopMS int
	retention       time.Duration
	announceEvery   int
	safeHz          int
}

func (b *bench) server(o serverOptions) *rostest.Process {
	var args []string
	for _, n := range []int{o.actions, o.stopMS, int(o.retention.Milliseconds()), o.announceEvery, o.safeHz} {
		args = append(args, strconv.Itoa(n))
	}
	return b.world.Start(b.compile("server"), args...).Await("ready")
}

type event struct {
	name string
	at   time.Duration
}

// events stops a server and returns what it stamped.
func events(server *rostest.Process) []event {
	server.Signal(syscall.SIGINT)
	server.Wait()
	var all []event
	for line := range strings.Lines(server.Output()) {
		var e event
		if _, err := fmt.Sscan(line, &e.name, &e.at); err == nil && e.name != "received" {
			all = append(all, e)
		}
	}
	return all
}
