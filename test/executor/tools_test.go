// Package executor tests the long-running node with ROS 2's own tools and clients.
package executor

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"bt_executor/test/rostest"
)

const trees = `<root BTCPP_format="4">
  <BehaviorTree ID="Quick"><Script code="twice := 2 * n"/></BehaviorTree>
  <BehaviorTree ID="Fails"><AlwaysFailure name="no"/></BehaviorTree>
  <BehaviorTree ID="Rests"><Sleep msec="3600000"/></BehaviorTree>
  <BehaviorTree ID="Echo"><ScriptCondition code="payload == 'any text'"/></BehaviorTree>
</root>`

const executeTree = "bt_executor/action/ExecuteTree"

func TestROSTools(t *testing.T) {
	t.Parallel()
	rostest.Each(t, rostest.ROS(), func(t *testing.T, w *rostest.World) {
		const name = "/r1/boss"
		node := w.Executor("--ros-args", "-r", "__ns:=/r1", "-r", "__node:=boss", "-r", "~/execute_tree:=missions",
			"--params-file", rostest.Repo(t, "config", "params.yaml"), "-p", "behavior_trees:=["+w.File("trees.xml", trees)+"]")
		node.Await("ready for goals on /r1/missions")
		assert.NotContains(t, node.Output(), "WARN", "config/params.yaml names only real parameters")
		has := func(output string, wants ...string) {
			t.Helper()
			for _, want := range wants {
				assert.Contains(t, output, want)
			}
		}

		has(w.ROS2Until("/r1/missions: "+executeTree, "node", "info", name), name+"/pause", "/diagnostics", "/rosout")
		has(w.ROS2Until("tick_frequency", "param", "list", name), "use_sim_time", "behavior_trees")
		w.ROS2Until("successful", "param", "set", name, "tick_frequency", "50")
		w.ROS2Until("Double value is: 50.0", "param", "get", name, "tick_frequency")
		w.ROS2Until(`did you mean "queue"?`, "param", "set", name, "second_goal", "qeue")
		has(w.ROS2Until("Type: double", "param", "describe", name, "stop_timeout"), "Read only: true", "Max value: 3600.0")
		dump := w.ROS2Until("tick_frequency: 50.0", "param", "dump", name)

		has(w.ROS2("action", "send_goal", "/r1/missions", executeTree, `{target_tree: Quick, payload: "{n: 21}"}`), "SUCCEEDED", `"twice":42`)
		has(w.ROS2("action", "send_goal", "/r1/missions", executeTree, "{target_tree: Fails}"), "ABORTED", "failed_node: 'no'", "trees.xml:3:")
		has(w.ROS2("service", "call", name+"/list_trees", "bt_executor/srv/ListTrees"), "['Echo', 'Fails', 'Quick', 'Rests']")
		w.StartROS2("topic", "echo", "/rosout", "rcl_interfaces/msg/Log", "--qos-durability", "transient_local", "--qos-reliability", "reliable", "--qos-depth", "100").
			Await("name: r1.boss").Await("tree Fails ended").Kill()
		w.StartROS2("topic", "echo", "/diagnostics", "diagnostic_msgs/msg/DiagnosticArray").Await("message: idle").Kill()

		rests := w.StartROS2("action", "send_goal", "/r1/missions", executeTree, "{target_tree: Rests}")
		node.Await("tree Rests started")
		w.ROS2Until("successful", "lifecycle", "set", name, "deactivate")
		has(rests.Succeed(), "ABORTED", "the node was deactivated")
		w.ROS2Until("inactive [2]", "lifecycle", "get", name)
		w.ROS2Until("- activate [3]", "lifecycle", "list", name)
		node.Signal(syscall.SIGTERM)
		node.Succeed()

		again := w.Executor("--ros-args", "-r", "__ns:=/r1", "-r", "__node:=boss", "--params-file", w.File("dump.yaml", dump))
		assert.NotContains(t, again.Await("trees loaded: 4").Await("ready for goals").Output(), "WARN", "a dump loads again")
	})
}

func TestSimTime(t *testing.T) {
	rostest.Each(t, rostest.ROS(), func(t *testing.T, w *rostest.World) {
		run := w.Executor("run", w.File("trees.xml", trees), "--tree", "Rests", "--ros-args", "-p", "use_sim_time:=true")
		clock := w.Python("testdata/clock.py")
		run.Await("/clock jumped back")
		assert.Contains(t, run.Succeed(), "SUCCESS (3600.0 s)")
		clock.Kill()
	})
}

func TestBehaviorTreeROS2Clients(t *testing.T) {
	rostest.Each(t, rostest.ROS(), func(t *testing.T, w *rostest.World) {
		w.Require("btcpp_ros2_interfaces")
		w.Executor("--ros-args", "-p", "behavior_trees:="+w.File("trees.xml", trees)).Await("ready for goals")
		output := w.Python("testdata/btros2_client.py", "Rests=cancel", "Echo=any text", "Quick={n: 1}", "Fails", "Absent").Succeed()
		// The numbers are the goal's status and the tree's.
		for _, line := range []string{
			"Rests 5 1 ",
			"Echo 4 2 Tree finished with status: SUCCESS\n",
			"Quick 4 2 Tree finished with status: SUCCESS\n",
			"Fails 6 3 Tree finished with status: FAILURE\n",
			"Absent 6 0 Behavior Tree exception:",
		} {
			assert.Contains(t, output, line)
		}
	})
}

// TestGetLoadedTrees uses a package of its own, since only newer versions of the real one have the service.
func TestGetLoadedTrees(t *testing.T) {
	t.Parallel()
	rostest.Each(t, rostest.ROS(), func(t *testing.T, w *rostest.World) {
		if w.Has("btcpp_ros2_interfaces") {
			t.Skip("skipped: this distribution has the real btcpp_ros2_interfaces")
		}
		w.Use("testdata/btcpp_ros2_interfaces")
		w.Executor("--ros-args", "-p", "behavior_trees:="+w.File("trees.xml", trees)).Await("ready for goals")
		assert.Contains(t, w.ROS2("service", "call", "/get_loaded_trees", "btcpp_ros2_interfaces/srv/GetTrees"),
			"tree_ids=['Echo', 'Fails', 'Quick', 'Rests']")
		assert.Contains(t, w.Python("testdata/btros2_client.py", "Echo=any text").Succeed(), "Echo 4 2 ")
	})
}
