package nav2_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/memory"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/nav2/nav2test"
	"bt_executor/rosbridge/transport"
)

func server(t *testing.T, w *world, name, actionType string, execute func(*action.ServerGoal)) *actiontest.Robot {
	return actiontest.NewRobot(t, w.Graph, name, actiontest.Behavior{Type: "nav2_msgs/action/" + actionType, Execute: execute})
}

func TestGoalsHoldWhatThePortsSay(t *testing.T) {
	const pose = "{header: {frame_id: map}, pose: {position: {x: 1, y: 2}}}"
	for _, c := range []struct{ xml, server, goal string }{
		{`<Spin spin_dist="2" disable_collision_checks="true"/>`, "spin", "{target_yaw: 2, time_allowance: 10, disable_collision_checks: true}"},
		{`<BackUp backup_dist="0.5"/>`, "backup", "{target: {x: 0.5}, speed: 0.025, time_allowance: 10}"},
		{`<DriveOnHeading speed="0.5" time_allowance="1.5"/>`, "drive_on_heading", "{target: {x: 0.15}, speed: 0.5, time_allowance: 1.5}"},
		{`<Wait wait_duration="-2.5"/>`, "wait", "{time: 2.5}"},
		{`<AssistedTeleop/>`, "assisted_teleop", "{time_allowance: 10}"},
		{`<NavigateToPose goal="0;map;1;2;0;0;0;0;1" behavior_tree="a.xml"/>`, "navigate_to_pose", "{pose: " + pose + ", behavior_tree: a.xml}"},
		{`<NavigateThroughPoses goals="1;2;0"/>`, "navigate_through_poses", "{poses: {header: {frame_id: map}, goals: [" + pose + "]}}"},
		{`<FollowWaypoints goals="1;2;0" number_of_loops="2"/>`, "follow_waypoints", "{number_of_loops: 2, poses: [" + pose + "]}"},
		{`<ComputePathToPose goal="1;2;0" start="{unset}" planner_id="{unset2}"/>`, "compute_path_to_pose", "{goal: " + pose + "}"},
		{`<ComputePathToPose goal="1;2;0" start="1;2;0"/>`, "compute_path_to_pose", "{goal: " + pose + ", start: " + pose + ", use_start: true}"},
		{`<ComputePathToPose goal="1;2;0" start="1;2;0" use_start="false"/>`, "compute_path_to_pose", "{goal: " + pose + "}"},
		{`<ComputeRoute start_id="1" goal_id="2" goal="1;2;0" use_start="true"/>`, "compute_route", "{start_id: 1, goal_id: 2}"},
		{`<ComputeAndTrackRoute goal_id="2" goal="1;2;0" start="1;2;0" use_poses="true"/>`, "compute_and_track_route", "{goal: " + pose + ", use_poses: true}"},
		{`<SmoothPath smoother_id="s"/>`, "smooth_path", "{smoother_id: s, max_smoothing_duration: 3}"},
		{`<DockRobot dock_id="d" dock_type="t"/>`, "dock_robot", "{dock_id: d}"},
		{`<DockRobot use_dock_id="false" dock_id="d" dock_pose="1;2;0"/>`, "dock_robot", "{use_dock_id: false, dock_pose: " + pose + "}"},
		{`<UndockRobot dock_type="t"/>`, "undock_robot", "{dock_type: t, max_undocking_time: 30}"},
		{`<FollowObject max_duration="2"/>`, "follow_object", "{pose_topic: dynamic_pose, max_duration: 2}"},
	} {
		nav2test.Run(t, msgs.Lyrical, func(t *testing.T, w *world) {
			id := strings.Trim(strings.Fields(c.xml)[0], "</>")
			robot := server(t, w, c.server, id, func(g *action.ServerGoal) { g.Succeed(nil) })
			succeed(t, w, c.xml)
			got := robot.Goals()[0].Goal()
			want, err := got.Type().From(c.goal)
			require.NoError(t, err)
			assert.Equal(t, want.String(), got.String(), c.xml)
		})
	}
}

func TestErrorPortsNeverKeepAnOldCode(t *testing.T) {
	for name, c := range map[string]struct {
		behavior actiontest.Behavior
		status   mission.Status
		code     int
		text     string
	}{
		"succeeded":            {actiontest.Behavior{Execute: func(g *action.ServerGoal) { g.Succeed(nil) }}, mission.Success, 0, ""},
		"aborted":              {actiontest.Behavior{Execute: func(g *action.ServerGoal) { g.Abort("{error_code: 208, error_msg: walled in}") }}, mission.Failure, 208, "walled in"},
		"rejected":             {actiontest.Behavior{Reject: true}, mission.Failure, 1, "rejected"},
		"cancelled by another": {actiontest.Behavior{Execute: func(g *action.ServerGoal) { g.Canceled(nil) }}, mission.Failure, 0, "cancel"},
		"absent":               {actiontest.Behavior{}, mission.Failure, 207, "compute_path_to_pose"},
	} {
		t.Run(name, func(t *testing.T) {
			nav2test.Run(t, msgs.Kilted, func(t *testing.T, w *world) {
				if c.behavior.Type = "nav2_msgs/action/ComputePathToPose"; name != "absent" {
					actiontest.NewRobot(t, w.Graph, "compute_path_to_pose", c.behavior)
				}
				o := run(t, w, `<ComputePathToPose goal="1;1;0" path="{path}" error_code_id="{code}" error_msg="{text}"/>`,
					"code", 999, "text", "old", "path", line(3))
				assert.Equal(t, c.status, o.Status)
				assert.EqualValues(t, c.code, o.Blackboard["code"].Any())
				assert.Contains(t, o.Blackboard["text"].Str(), c.text)
				assert.NotEqual(t, "old", o.Blackboard["text"].Str())
				assert.Empty(t, xs(t, o.Blackboard["path"].Any()))
			})
		})
	}
}

func TestAbortsThatChangeLittle(t *testing.T) {
	nav2test.Run(t, msgs.Jazzy, func(t *testing.T, w *world) {
		abort := func(g *action.ServerGoal) { g.Abort(nil) }
		server(t, w, "smooth_path", "SmoothPath", abort)
		server(t, w, "assisted_teleop", "AssistedTeleop", abort)
		o := run(t, w, `<SmoothPath unsmoothed_path="{path}" smoothed_path="{path}"/>`, "path", line(3))
		assert.Len(t, xs(t, o.Blackboard["path"].Any()), 3)
		assert.True(t, succeed(t, w, "<AssistedTeleop/>").Blackboard["number_recoveries"].IsEmpty())
		o = run(t, w, `<AssistedTeleop is_recovery="true"/>`)
		assert.Equal(t, mission.Failure, o.Status)
		assert.EqualValues(t, 1, o.Blackboard["number_recoveries"].Any())
	})
}

func TestAMissingGoalIsNotSentAsTheOrigin(t *testing.T) {
	nav2test.Each(t, func(t *testing.T, w *world) {
		robot := server(t, w, "navigate_to_pose", "NavigateToPose", nil)
		o := run(t, w, `<NavigateToPose goal="{shelf}"/>`)
		assert.Equal(t, mission.Failure, o.Status)
		assert.Contains(t, o.Reason, "shelf")
		assert.Empty(t, robot.Goals())
	})
}

func TestASlowOrLateServerIsNoFailure(t *testing.T) {
	nav2test.Run(t, msgs.Humble, func(t *testing.T, w *world) {
		w.Network.SetFaults(actiontest.Fates{actiontest.Ack: {Delay: time.Second}}.Decide)
		m := start(t, w, `<Spin server_timeout="20"/>`)
		w.Advance(3 * time.Second)
		robot := server(t, w, "spin", "Spin", nil)
		w.Advance(2 * time.Second)
		robot.Goals()[0].Succeed(nil)
		assert.Equal(t, mission.Success, finish(t, m).Status)

		o := run(t, w, `<Timeout msec="100"><Spin/></Timeout>`)
		assert.Empty(t, o.Unconfirmed)
		assert.Len(t, robot.Goals(), 2)
		assert.Zero(t, robot.Moving(), "a goal halted before its acknowledgement is cancelled")
	})
}

func TestFollowPathFollowsItsInputs(t *testing.T) {
	nav2test.Run(t, msgs.Lyrical, func(t *testing.T, w *world) {
		robot := server(t, w, "follow_path", "FollowPath", nil)
		m := start(t, w, `<FollowPath path="{path}" controller_id="{id}" tracking_feedback="{tracking}"/>`, "path", line(2), "id", "a")
		set(t, w, m, "path", line(2))
		set(t, w, m, "path", "{}")
		require.Len(t, robot.Goals(), 1, "neither an equal path nor an empty one is sent")
		set(t, w, m, "id", "b")
		w.Advance(time.Second)
		set(t, w, m, "path", line(3))
		w.Advance(time.Second)
		goals := robot.Goals()
		require.Len(t, goals, 3)
		assert.Equal(t, "b 1", field(t, goals[1].Goal(), "controller_id")+" "+field(t, goals[1].Goal(), "path.poses[-1].pose.position.x"))
		assert.Equal(t, 3, robot.Moving(), "the server is left to pre-empt")
		goals[0].Abort(nil)
		goals[1].Abort(nil)
		goals[2].Feedback("{tracking_feedback: {speed: 1}}")
		w.Advance(time.Second)
		goals[2].Succeed(nil)
		o := finish(t, m)
		assert.Equal(t, mission.Success, o.Status)
		assert.Equal(t, "0", field(t, o.Blackboard["tracking"].Any(), "speed"))
	})
}

func TestCancelNode(t *testing.T) {
	nav2test.Each(t, func(t *testing.T, w *world) {
		robot := server(t, w, "spin", "Spin", nil)
		other := start(t, w, "<Spin/>")
		succeed(t, w, `<Parallel><Spin/><Sequence><Sleep msec="100"/><CancelSpin/></Sequence></Parallel>`)
		w.Advance(0)
		assert.Zero(t, robot.Moving())
		assert.Equal(t, mission.Failure, finish(t, other).Status, "another tree's cancel is not success")
		assert.Equal(t, mission.Failure, run(t, w, "<CancelWait/>").Status, "it has no server")
	})
}

// delayReplies makes every service of that name slow.
func delayReplies(w *world, service string, d time.Duration) {
	w.Network.SetFaults(func(p memory.Packet) memory.Fate {
		if p.Kind == memory.Response && strings.HasSuffix(p.Name, service) {
			return memory.Fate{Delay: d}
		}
		return memory.Fate{}
	})
}

func TestAServiceGuardDoesNotRestartWhatItGuards(t *testing.T) {
	nav2test.Each(t, func(t *testing.T, w *world) {
		w.Simulate()
		delayReplies(w, "is_path_valid", 50*time.Millisecond)
		guard := map[bool]string{false: "IsPathValid", true: "ValidatePath"}[w.Types.Distro() == msgs.Lyrical]
		succeed(t, w, "<ReactiveSequence><"+guard+` path="{path}"/><FollowPath path="{path}"/></ReactiveSequence>`, "path", line(4))
		assert.Len(t, w.Received("follow_path"), 1)
		assert.Greater(t, len(w.Received("is_path_valid")), 5)
	})
}

func TestAServiceGuardIsAskedOnceAPeriod(t *testing.T) {
	nav2test.Run(t, msgs.Jazzy, func(t *testing.T, w *world) {
		w.Simulate()
		start(t, w, `<KeepRunningUntilFailure><IsPathValid path="{path}"/></KeepRunningUntilFailure>`, "path", line(4))
		w.Advance(10 * bt.DefaultPeriod)
		assert.InDelta(t, 11, len(w.Received("is_path_valid")), 2)
	})
}

func TestAStopDoesNotWaitForAService(t *testing.T) {
	nav2test.Run(t, msgs.Jazzy, func(t *testing.T, w *world) {
		robot := w.Simulate()
		m := start(t, w, `<ReactiveFallback><Inverter><IsPathValid path="{path}"/></Inverter><FollowPath path="{path}"/></ReactiveFallback>`, "path", line(4))
		w.Advance(100 * time.Millisecond)
		delayReplies(w, "is_path_valid", time.Hour)
		w.Advance(100 * time.Millisecond)
		require.Equal(t, []string{"follow_path"}, robot.State().Goals)
		m.Stop(assert.AnError)
		w.Advance(0)
		assert.Empty(t, robot.State().Goals)
	})
}

func TestCostmapServices(t *testing.T) {
	nav2test.Run(t, msgs.Lyrical, func(t *testing.T, w *world) {
		w.Simulate()
		const wall = "4.3;0;0"
		succeed(t, w, `<CheckPoseOccupancy pose="`+wall+`"/>`)
		assert.Equal(t, mission.Failure, run(t, w, `<CheckPoseOccupancy pose="1;0;0"/>`).Status)

		o := run(t, w, `<ValidatePath path="3;0;0|`+wall+`|6;0;0" collision_poses="{hit}"/>`)
		assert.Equal(t, mission.Failure, o.Status)
		assert.Equal(t, []float64{4.3}, xs(t, o.Blackboard["hit"].Any()))

		const remove = `<RemoveInCollisionGoals input_goals="{goals}" output_goals="{goals}" input_waypoint_statuses="{s}" output_waypoint_statuses="{s}"/>`
		o = succeed(t, w, remove, "goals", "1;0;0|"+wall, "s", "0;0;0;map;1;0;0;0;0;0;1;0;-|0;1;0;map;4.3;0;0;0;0;0;1;0;-")
		assert.Equal(t, []float64{1}, xs(t, o.Blackboard["goals"].Any()))
		statuses := o.Blackboard["s"].Any().(*msgs.List)
		assert.Equal(t, "0 2", field(t, statuses.Index(0), "waypoint_status")+" "+field(t, statuses.Index(1), "waypoint_status"))
		assert.Equal(t, mission.Failure, run(t, w, remove).Status)

		_, err := rosbridge.Serve(w.Node("costmap"), "clear", "nav2_msgs/srv/ClearCostmapAroundPose", func(r struct{ Plugins []string }) any {
			return map[string]any{"success": len(r.Plugins) == 2}
		})
		require.NoError(t, err)
		o = succeed(t, w, `<ClearCostmapAroundPose service_name="clear" pose="1;0;0" plugins="a;b"/>`)
		assert.EqualValues(t, 1, o.Blackboard["number_recoveries"].Any())
		assert.Equal(t, mission.Failure, run(t, w, `<ClearCostmapAroundPose service_name="clear"/>`).Status)
	})
}

func TestALongPathCostsNothingWhileItIsUnchanged(t *testing.T) {
	nav2test.Run(t, msgs.Lyrical, func(t *testing.T, w *world) {
		server(t, w, "follow_path", "FollowPath", nil)
		placer(t, w)(5000)
		tree := build(t, w, `<ReactiveSequence>
			<Inverter><PathExpiringTimer seconds="99" path="{path}"/></Inverter>
			<Inverter><IsGoalNearby path="{path}"/></Inverter>
			<PathLongerOnApproach path="{path}"><AlwaysFailure/></PathLongerOnApproach>
			<TruncatePath input_path="{path}" output_path="{short}"/>
			<TruncatePathLocal input_path="{short}" output_path="{ahead}" distance_forward="-1"/>
			<FollowPath path="{ahead}"/>
		</ReactiveSequence>`, "path", line(10_000))
		tick := func() {
			if status, err := tree.Tick(); status != bt.Running {
				t.Fatal(status, err)
			}
		}
		tick()
		w.Advance(0)
		assert.Zero(t, testing.AllocsPerRun(100, tick))
		require.NoError(t, tree.Close())
		w.Advance(0)
	})
}

func TestATreeThatOnlyWaitsRestsAndMissesNothing(t *testing.T) {
	nav2test.Run(t, msgs.Jazzy, func(t *testing.T, w *world) {
		w.Simulate()
		choose := publisher(t, w, "controller_selector", "std_msgs/msg/String", transport.QoS{})
		for guard, most := range map[string]int{"": 20, "<AlwaysSuccess/>": 300} {
			before := len(w.Received("compute_path_to_pose"))
			tree := build(t, w, `<RecoveryNode><PipelineSequence>`+guard+`
				<ControllerSelector selected_controller="{id}" default_controller="a"/>
				<RateController hz="1"><ComputePathToPose goal="{goal}" path="{path}"/></RateController>
				<FollowPath path="{path}" controller_id="{id}"/>
			</PipelineSequence><AlwaysFailure/></RecoveryNode>`, "goal", "-9;9;0")
			m := w.Runner.Start(t.Context(), tree, mission.Options{RestPeriod: time.Hour})
			w.Advance(2500 * time.Millisecond)
			assert.Len(t, w.Received("compute_path_to_pose")[before:], 3)
			choose("data: b" + strconv.Itoa(most))
			goals := w.Received("follow_path")
			assert.Equal(t, "b"+strconv.Itoa(most), field(t, goals[len(goals)-1], "controller_id"))
			m.Stop(assert.AnError)
			m.Wait()
			assert.InDelta(t, most, tree.Ticks(), float64(most)*0.6)
		}
	})
}
