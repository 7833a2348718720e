package nav2stack_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"bt_executor/test/nav2stack"
	"bt_executor/test/rostest"
)

// The waypoint follower is itself a client of the navigator.
const errand = `<root BTCPP_format="4"><BehaviorTree ID="Errand"><Sequence>
	<ComputePathToPose goal="2;3.6;0" path="{path}" planner_id="GridBased"/>
	<SmoothPath unsmoothed_path="{path}" smoothed_path="{smooth}"/>
	<IsPathValid path="{smooth}"/>
	<FollowWaypoints goals="1.5;3.6;0 | 2;3.6;0" missed_waypoints="{missed}"/>
	<ScriptCondition code="missed.length == 0"/>
	<GoalReached goal="2;3.6;0"/>
	<Parallel><Wait wait_duration="60"/><Delay delay_msec="1000"><CancelWait/></Delay></Parallel>
</Sequence></BehaviorTree></root>`

// TestLaunchFile brings up all of Nav2, with its own parameter file.
func TestLaunchFile(t *testing.T) {
	rostest.Each(t, nav2stack.Targets(), func(t *testing.T, w *rostest.World) {
		t.Parallel()
		w.Require("nav2_bringup", "nav2_waypoint_follower", "nav2_smoother", "nav2_velocity_smoother", "dwb_core")
		s := nav2stack.StartRoom(t, w)
		s.Reset(at(1, 3.6, 0))
		launch := w.StartROS2("launch", "bt_executor", "nav2.launch.py").Await("Managed nodes are active")
		w.Executor("run", w.File("errand.xml", errand), "--ros-args", "-p", "goal_reached_tol:=0.4").Succeed()

		launch.SignalGroup(syscall.SIGINT)
		launch.Await("shutting down: interrupted by SIGINT")
		assert.Contains(t, launch.Output(), `[bt_navigator]: navigating to (2.00, 3.60)`)
		assert.NotContains(t, launch.Output(), "is ignored")
	})
}

func TestOtherShippedTrees(t *testing.T) {
	rostest.Each(t, nav2stack.Targets(), func(t *testing.T, w *rostest.World) {
		t.Parallel()
		s := nav2stack.Start(t, w)
		s.StartNavigator(nav2stack.Ours)
		s.Manage("bt_navigator")
		for _, tree := range []string{
			"nav_to_pose_with_consistent_replanning_and_if_path_becomes_invalid",
			"navigate_to_pose_w_replanning_goal_patience_and_recovery",
			"navigate_w_recovery_and_replanning_only_if_path_becomes_invalid",
			"navigate_w_replanning_distance", "navigate_w_replanning_only_if_goal_is_updated",
			"navigate_w_replanning_only_if_path_becomes_invalid", "navigate_w_replanning_speed", "navigate_w_replanning_time",
		} {
			s.Reset(at(1, 3.6, 0))
			assert.Zero(t, arrives(t, s, s.SendWith(tree, at(2, 3.6, 0)), 2, 3.6).Feedback.NumberOfRecoveries, tree)
		}
	})
}

// TestWithTheSimulator needs no Nav2, and so runs on every transport.
func TestWithTheSimulator(t *testing.T) {
	rostest.Each(t, append(rostest.ROS(), rostest.Bare), func(t *testing.T, w *rostest.World) {
		t.Parallel()
		if !w.Standalone {
			w.Require("nav2_msgs", "bond")
		}
		tree := func(name, root string) string {
			return w.File(name, `<root BTCPP_format="4"><BehaviorTree ID="Main">`+root+`</BehaviorTree></root>`)
		}
		drive := tree("drive.xml", `<Sequence><ComputePathToPose goal="{goal}" path="{path}"/><FollowPath path="{path}"/></Sequence>`)
		w.Executor("sim", "--no-navigator", "--sim-robots=").Await("simulating")
		w.Executor("navigator", "--ros-args", "-p", "autostart_node:=true",
			"-p", "default_nav_to_pose_bt_xml:="+drive, "-p", "default_nav_through_poses_bt_xml:="+drive)
		w.Executor("run", tree("client.xml", `<RetryUntilSuccessful num_attempts="20"><Delay delay_msec="500">
			<Sequence><NavigateToPose goal="1;1;0"/><Delay delay_msec="300"><GoalReached goal="1;1;0"/></Delay></Sequence>
		</Delay></RetryUntilSuccessful>`)).Succeed()
	})
}
