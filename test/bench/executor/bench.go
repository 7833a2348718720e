package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"bt_executor/test/rostest"
)

type bench struct {
	t     rostest.T
	world *rostest.World
	robot string // drivers/robot.cpp
}

func newBench(t rostest.T, target rostest.Target) *bench {
	b := &bench{t: t, world: rostest.New(t, target)}
	b.robot = b.compile("robot", "btcpp_ros2_interfaces", "example_interfaces", "tf2_msgs")
	b.world.ExecutorCommand() // build it now, not while it is being timed
	return b
}

func (b *bench) compile(driver string, packages ...string) string {
	file := rostest.Repo(b.t, "test", "bench", "executor", "drivers", driver+".cpp")
	return b.world.Compile(file, append(packages, "rclcpp", "rclcpp_action", "sensor_msgs", "std_msgs", "std_srvs")...)
}

// server is a program that serves BehaviorTree.ROS2's ExecuteTree action.
type server struct {
	leaves map[string]string
	start  func(file string) *rostest.Process
}

func (b *bench) executor() server {
	return server{
		leaves: map[string]string{
			"ping": `<RosService type="std_srvs/srv/Trigger" service_name="ping" success="response.success"/>`,
			"fast": `<RosTopicCondition type="std_msgs/msg/Float64" topic_name="fast" test="message.data > 0"/>`,
			"big":  `<RosTopicCondition type="sensor_msgs/msg/Image" topic_name="big" test="message.width > 0"/>`,
			"tf":   `<RosLookupTransform pose="{pose}"/>`,
		},
		start: func(file string) *rostest.Process {
			return b.world.Executor("--ros-args", "-p", "behavior_trees:="+file)
		},
	}
}

func (b *bench) peer() (server, bool) {
	if _, err := os.Stat(filepath.Join(b.world.Prefix(), "share", "behaviortree_ros2")); err != nil {
		return server{}, false
	}
	program := b.compile("peer", "behaviortree_ros2", "tf2_ros")
	return server{
		leaves: map[string]string{
			"ping": `<Ping service_name="ping"/>`, "fast": `<Fast topic_name="fast"/>`, "big": `<Big topic_name="big"/>`, "tf": `<Locate/>`,
		},
		start: func(file string) *rostest.Process { return b.world.Start(program, file) },
	}, true
}

func (b *bench) tree(body string) string {
	return b.world.File("tree.xml", `<root BTCPP_format="4"><BehaviorTree ID="Main">`+body+`</BehaviorTree></root>`)
}

// stamps returns the numbers that follow a word in a driver's output.
func stamps(output, word string) []time.Duration {
	var all []time.Duration
	for line := range strings.Lines(output) {
		var n time.Duration
		if _, err := fmt.Sscanf(line, word+" %d", &n); err == nil {
			all = append(all, n)
		}
	}
	return all
}

func percentile(times []time.Duration, p int) string {
	return fmt.Sprintf("%.2f ms", slices.Sorted(slices.Values(times))[len(times)*p/100].Seconds()*1000)
}

// ask runs the tree count times, after one run to warm up.
func (b *bench) ask(count int) []time.Duration {
	return stamps(b.world.Start(b.robot, "ask", "Main", strconv.Itoa(count+1)).Succeed(), "took")[1:]
}

func (b *bench) throughROS2(args ...string) *rostest.Process {
	return b.world.StartROS2(append([]string{"run", "bt_executor", "bt_executor"}, args...)...)
}

func (b *bench) firstGoal(start func(args ...string) *rostest.Process) string {
	robot := b.world.Start(b.robot, "serve").Await("ready")
	defer robot.Kill()
	file := b.tree(`<RosAction type="example_interfaces/action/Fibonacci" action_name="drive" goal.order="1"/>`)
	times := make([]time.Duration, 7)
	for i := range times {
		began := time.Duration(time.Now().UnixNano())
		start("run", file).Succeed()
		times[i] = stamps(robot.AwaitCount("goal ", i+1).Output(), "goal")[i] - began
	}
	return percentile(times, 50)
}

func (b *bench) roundTrip(s server, nodes, count int) string {
	body := "<AlwaysSuccess/>"
	if nodes > 1 {
		body = "<Sequence>" + strings.Repeat(body, nodes-1) + "</Sequence>"
	}
	defer s.start(b.tree(body)).Kill()
	times := b.ask(count)
	return fmt.Sprintf("%s (%s)", percentile(times, 50), percentile(times, 99))
}

func (b *bench) serviceCall(s server) string {
	const calls = 200
	defer b.world.Start(b.robot, "serve").Await("ready").Kill()
	defer s.start(b.tree(fmt.Sprintf(`<Repeat num_cycles="%d">%s</Repeat>`, calls, s.leaves["ping"]))).Kill()
	return percentile([]time.Duration{b.ask(1)[0] / calls}, 0)
}

// listening ticks a leaf for some seconds while the robot publishes. The leaf must succeed at the end.
func (b *bench) listening(s server, topic string) string {
	defer b.world.Start(b.robot, topic).Await("ready").Kill()
	leaf := s.leaves[topic]
	node := s.start(b.tree(`<Sequence><ReactiveSequence><ForceSuccess>` + leaf + `</ForceSuccess><Sleep msec="4000"/></ReactiveSequence>` +
		`<RetryUntilSuccessful num_attempts="1000">` + leaf + `</RetryUntilSuccessful></Sequence>`))
	defer node.Kill()
	client := b.world.Start(b.robot, "ask", "Main", "1").Await("asking")
	time.Sleep(time.Second)
	before, began := node.Usage(), time.Now()
	time.Sleep(2500 * time.Millisecond)
	after, elapsed := node.Usage(), time.Since(began)
	client.Succeed()
	return fmt.Sprintf("%.1f%%, %d MB", 100*(after.CPU-before.CPU).Seconds()/elapsed.Seconds(), after.Megabytes)
}
