package executor

import (
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/test/rostest"
)

// example is one of the missions at the end of docs/tutorial.md, with its pretend robot.
type example struct {
	*rostest.World
	t     *testing.T
	name  string
	robot *rostest.Process
}

func eachExample(t *testing.T, name, speed string, test func(*testing.T, example)) {
	t.Parallel()
	rostest.Each(t, rostest.ROS(), func(t *testing.T, w *rostest.World) {
		w.Require("nav2_msgs")
		w.Use(rostest.Repo(t, "examples", "pick_and_deliver"))
		robot := w.Python(rostest.Repo(t, "examples", name, "robot.py"), "--ros-args", "-p", "speed:="+speed)
		test(t, example{w, t, name, robot.Await("ready")})
	})
}

// run starts the tutorial's command for the example, with any more arguments.
func (e example) run(more ...string) *rostest.Process {
	command := regexp.MustCompile(`(?m)^python3 ` + e.name + `/robot.py\nbt_executor (.*)$`).FindStringSubmatch(read(e.t, "docs", "tutorial.md"))
	require.NotNil(e.t, command)
	cmd := e.ExecutorCommand(slices.Concat(strings.Fields(command[1]), more, []string{"--ros-args", "-p", "server_wait_timeout:=60"})...)
	cmd.Dir = rostest.Repo(e.t, "examples")
	return e.StartCommand(cmd)
}

// events returns the robot's reports that match a pattern.
func (e example) events(pattern string) []string {
	return regexp.MustCompile(`(?m)(?:`+pattern+`)$`).FindAllString(e.robot.Output(), -1)
}

func TestRobotsAreNeverInTheDoorTogether(t *testing.T) {
	eachExample(t, "shared_door", "5.0", func(t *testing.T, e example) {
		e.run().Succeed()
		e.robot.Await("/r1/navigate_to_pose reached 3;2").Await("/r2/navigate_to_pose reached -3;-2")
		assert.NotContains(t, e.robot.Output(), "met in the door")

		r1, r2 := []string{"moving to 1;0.5", "reached 1;0.5"}, []string{"moving to -1;-0.5", "reached -1;-0.5"}
		crossings := e.events(strings.Join(slices.Concat(r1, r2), "|"))
		assert.Contains(t, [][]string{slices.Concat(r1, r2), slices.Concat(r2, r1)}, crossings)
	})
}

func TestTheRoundResumesAfterDocking(t *testing.T) {
	eachExample(t, "dock_and_resume", "10.0", func(t *testing.T, e example) {
		e.run().Succeed()
		e.robot.Await("reached -8;-3")
		const dock = "reached 0;0"
		reached := e.events("reached .*")
		assert.Contains(t, reached[1:], dock)
		assert.Equal(t, []string{"reached 3;0", "reached 8;8", "reached -8;8", "reached -8;-3"},
			slices.DeleteFunc(reached, func(event string) bool { return event == dock }), "each stop is made once")
		assert.NotRegexp(t, `moving to \S+,moving to`, strings.Join(e.events("(moving to|stopped at|reached) .*"), ","), "one goal at a time")
	})
}

func TestArmAndBaseMoveAndStopTogether(t *testing.T) {
	eachExample(t, "arm_and_base", "0.001", func(t *testing.T, e example) {
		dir := rostest.Repo(t, "examples", e.name)
		launch := e.StartROS2("launch", "bt_executor", "executor.launch.py",
			"behavior_trees:="+dir, "manifests:="+dir+"/nodes.yaml", "tree:=ArmAndBase", "payload:={height: 0.7}")
		e.robot.Await("arm moving to 0.7").Await("navigate_to_pose moving to 3;0")
		launch.Signal(syscall.SIGINT)
		launch.Succeed()
		e.robot.Await("arm stopped").Await("navigate_to_pose stopped")

		outOfReach := e.run("--set", "height=-1")
		assert.Equal(t, 1, outOfReach.Wait())
		assert.Contains(t, outOfReach.Output(), `MoveArm "raise": /arm aborted the goal`)
		e.ROS2Until("successful", "param", "set", "/robot", "speed", "10.0")
		assert.Len(t, e.events("navigate_to_pose stopped .*"), len(e.events("navigate_to_pose moving .*")), "the base does not drive on")

		e.run().Succeed()
		e.robot.Await("navigate_to_pose reached 0;0")
		want := []string{"holding the item", "arm reached 0", "navigate_to_pose moving to 0;0"}
		assert.Equal(t, want, e.events(strings.Join(want, "|")))
	})
}
