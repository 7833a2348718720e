package executor

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/test/rostest"
)

func read(t *testing.T, elem ...string) string {
	text, err := os.ReadFile(rostest.Repo(t, elem...))
	require.NoError(t, err)
	return string(text)
}

func TestDocsShowTheExamplesAsTheyAre(t *testing.T) {
	assert.Contains(t, read(t, "docs", "tutorial.md"), read(t, "examples", "pick_and_deliver", "pick_and_deliver.xml"))
	assert.Contains(t, read(t, "docs", "ros-interface.md"), read(t, "examples", "own_nodes", "main.go"))
}

// TestTutorial follows docs/tutorial.md.
func TestTutorial(t *testing.T) {
	t.Parallel()
	tutorial := read(t, "docs", "tutorial.md")
	rostest.Each(t, rostest.ROS(), func(t *testing.T, w *rostest.World) {
		// ros2 starts a command that the tutorial gives, with its quoted last argument.
		ros2 := func(words string, quoted ...string) *rostest.Process {
			t.Helper()
			line := "ros2 " + words
			for _, argument := range quoted {
				line += " '" + argument + "'"
			}
			require.Contains(t, tutorial, line+"\n")
			return w.StartROS2(append(strings.Fields(words), quoted...)...)
		}
		deliver := func(item string) *rostest.Process {
			return ros2("action send_goal -f /bt_executor/execute_tree "+executeTree, `{target_tree: PickAndDeliver, payload: "item: `+item+`"}`)
		}
		call := func(service string) {
			assert.Contains(t, ros2("service call /bt_executor/"+service+" std_srvs/srv/Trigger").Succeed(), "success=True")
		}
		setRobot := func(name, value string) { w.ROS2Until("successful", "param", "set", "/robot", name, value) }

		example := rostest.Repo(t, "examples", "pick_and_deliver")
		w.Use(example)
		robot := w.Python(example+"/robot.py", "--ros-args", "-p", "speed:=0.0").Await("ready")
		node := w.Executor("--ros-args", "-p", "behavior_trees:="+example).Await("ready for goals")

		mission := deliver("bolts").Await("- to_shelf")
		robot.Await("driving to shelf")
		call("pause")
		robot.Await("stopped at")
		mission.Await("state: paused")
		setRobot("speed", "20.0")
		call("resume")
		result := mission.Succeed()
		assert.Contains(t, result, `{"dropped_at":2,"item":"bolts","mass":1.5}`)
		assert.Contains(t, result, "SUCCEEDED")
		assert.Equal(t, 2, strings.Count(robot.Await("released").Output(), "driving to shelf"))

		call("reload_trees")
		run := w.Executor("run", example+"/pick_and_deliver.xml", "--set", "item=007")
		assert.Equal(t, 1, run.Wait())
		robot.Await("no 007 in stock")

		assert.Regexp(t, `(?s)failed_node: pick.*ABORTED`, deliver("gold").Succeed())

		setRobot("speed", "0.0")
		mission = deliver("bolts").Await("Goal accepted")
		// ros2 cancels only a goal whose status it has heard, which may come after the first feedback.
		mission.AwaitCount("- to_packing", strings.Count(mission.Output(), "- to_packing")+2)
		robot.AwaitCount("driving to packing", 2)
		mission.SignalGroup(syscall.SIGINT)
		robot.AwaitCount("stopped at", 2)
		node.Await("STOPPED: the goal was cancelled")

		mission = deliver("paint").Await("- to_packing")
		robot.AwaitCount("driving to packing", 3)
		setRobot("charge", "0.1")
		assert.Regexp(t, `(?s)failed_node: battery_ok.*ABORTED`, mission.Succeed())
		robot.AwaitCount("stopped at", 3)

		setRobot("charge", "0.9")
		mission = deliver("paint").Await("- to_packing")
		robot.AwaitCount("driving to packing", 4)
		node.Signal(syscall.SIGINT)
		node.Succeed()
		robot.AwaitCount("stopped at", 4)
		assert.Regexp(t, `(?s)the node is shutting down.*ABORTED`, mission.Succeed())
	})
}
