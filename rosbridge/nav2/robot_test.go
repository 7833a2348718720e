package nav2_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bt_executor/bt"
	"bt_executor/msgs"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/nav2/nav2test"
	"bt_executor/rosbridge/transport"
)

// placer returns a function that puts base_link at some x on the map.
func placer(t *testing.T, w *world) func(x float64) {
	_, err := w.Env.TF()
	assert.NoError(t, err)
	publish, stamp := publisher(t, w, "/tf", "tf2_msgs/msg/TFMessage", transport.QoS{}), 0
	return func(x float64) {
		stamp++
		publish(fmt.Sprintf("{transforms: [{header: {stamp: {sec: %d}, frame_id: map}, child_frame_id: base_link, transform: {translation: {x: %g}}}]}", stamp, x))
	}
}

func odometer(t *testing.T, w *world) func(seconds, speed float64) {
	publish := publisher(t, w, "odom", "nav_msgs/msg/Odometry", transport.QoS{})
	return func(seconds, speed float64) {
		publish(fmt.Sprintf("{header: {stamp: %g}, twist: {twist: {linear: {x: %g}}}}", seconds, speed))
	}
}

func TestNodesThatLookForTheRobot(t *testing.T) {
	nav2test.Run(t, msgs.Lyrical, func(t *testing.T, w *world) {
		place := placer(t, w)
		place(3)
		for xml, want := range map[string]string{
			`<GoalReached goal="3.2;0;0"/>`:                                                      "S",
			`<GoalReached goal="3.3;0;0"/>`:                                                      "F",
			`<GoalReached goal="{unset}"/>`:                                                      "F",
			`<GoalReached goal="0;base_link;0.1;0;0;0;0;0;1"/>`:                                  "S",
			`<ArePosesNear ref_pose="4;0;0" target_pose="0;base_link;1;0;0;0;0;0;1"/>`:           "S",
			`<IsGoalNearby path="` + line(5) + `" proximity_threshold="1.5"/>`:                   "S",
			`<IsGoalNearby path="` + line(6) + `" proximity_threshold="1.5"/>`:                   "F",
			`<IsGoalNearby path="` + line(4) + `" max_robot_pose_search_dist="1.5"/>`:            "FFS",
			`<IsGoalNearby path="{unset}"/>`:                                                     "F",
			`<TransformAvailable child="base_link" parent="map"/>`:                               "S",
			`<TransformAvailable child="base_link" parent="moon"/>`:                              "F",
			`<GetCurrentPose current_pose="{pose}" robot_base_frame="trailer"/>`:                 "F",
			`<Sequence><GetCurrentPose current_pose="{p}"/><GoalReached goal="{p}"/></Sequence>`: "S",
		} {
			assert.Equal(t, want, ticks(harness(t, w, xml), len(want)), xml)
		}

		h := gated(t, w, "DistanceController", `distance="1"`)
		traveled := harness(t, w, `<DistanceTraveled distance="1"/>`).Tree.Root()
		var results []bt.Status
		for _, x := range []float64{3, 3.9, 4.1, 5, 5.2} {
			place(x)
			h.Tick()
			results = append(results, traveled.Tick())
		}
		assert.Equal(t, "AHoldAA", starts(h))
		assert.Equal(t, []bt.Status{bt.Failure, bt.Failure, bt.Success, bt.Failure, bt.Success}, results)
	})
}

func TestATransformIsAwaitedWithinTheTickAndAStopEndsTheWait(t *testing.T) {
	nav2test.Run(t, msgs.Jazzy, func(t *testing.T, w *world) {
		const xml = `<Fallback><GetCurrentPose current_pose="{pose}"/><Script code="went_on := true"/></Fallback>`
		m := start(t, w, xml)
		w.Advance(time.Second)
		m.Stop(assert.AnError)
		outcome := finish(t, m)
		assert.Equal(t, mission.Stopped, outcome.Status)
		assert.Equal(t, time.Second, outcome.Elapsed)
		assert.NotContains(t, outcome.Blackboard, "went_on")

		w.Advance(time.Minute)
		assert.Equal(t, 100*time.Millisecond, succeed(t, w, xml).Elapsed, "once discovery is over, transform_tolerance is the limit")

		m = start(t, w, xml)
		w.Advance(50 * time.Millisecond)
		placer(t, w)(2)
		assert.Equal(t, "2", field(t, finish(t, m).Blackboard["pose"].Any(), "pose.position.x"))
	})
}

func TestNodesThatReadOdometry(t *testing.T) {
	nav2test.Run(t, msgs.Lyrical, func(t *testing.T, w *world) {
		stuck, stopped := harness(t, w, "<IsStuck/>"), harness(t, w, `<CheckStopStatus duration_stopped="500"/>`)
		paced := gated(t, w, "SpeedController", `min_rate="1" max_rate="5" max_speed="1"`)
		report := odometer(t, w)
		report(1, 1)
		report(1.05, 1)
		assert.Equal(t, "FF", ticks(stuck, 1)+ticks(stopped, 1))
		paced.Run(1100 * time.Millisecond)
		assert.Equal(t, "AHoldAAAAA", starts(paced))

		report(1.1, 0)
		assert.Equal(t, "S", ticks(stuck, 1))
		assert.Equal(t, bt.Running, stopped.Run(400*time.Millisecond))
		assert.Equal(t, bt.Success, stopped.Run(200*time.Millisecond))
		report(2, 0)
		paced.Run(1500 * time.Millisecond)
		assert.Equal(t, "AA", starts(paced))
	})
}

func TestSelectorsKeepTheLastChoiceForLaterTrees(t *testing.T) {
	nav2test.Run(t, msgs.Jazzy, func(t *testing.T, w *world) {
		assert.Equal(t, "F", ticks(harness(t, w, `<SmootherSelector selected_smoother="{s}"/>`), 1))
		const xml = `<PlannerSelector selected_planner="{planner}" default_planner="GridBased"/>`
		assert.Equal(t, "GridBased", succeed(t, w, xml).Blackboard["planner"].Str())
		publisher(t, w, "planner_selector", "std_msgs/msg/String", transport.QoS{TransientLocal: true, Depth: 1})("data: Lattice")
		assert.Equal(t, "Lattice", succeed(t, w, xml).Blackboard["planner"].Str())
	})
}

func TestBatteryConditions(t *testing.T) {
	nav2test.Run(t, msgs.Humble, func(t *testing.T, w *world) {
		low, lowVolts := harness(t, w, `<IsBatteryLow min_battery="0.25"/>`), harness(t, w, `<IsBatteryLow min_battery="11" is_voltage="true"/>`)
		charging := harness(t, w, "<IsBatteryCharging/>")
		all := func() string { return ticks(low, 1) + ticks(lowVolts, 1) + ticks(charging, 1) }
		publish := publisher(t, w, "/battery_status", "sensor_msgs/msg/BatteryState", transport.QoS{})
		assert.Equal(t, "FFF", all())
		publish("{percentage: 0.25, voltage: 12, power_supply_status: 1}")
		assert.Equal(t, "SFS", all())
		publish("{percentage: 0.5, voltage: 10}")
		assert.Equal(t, "FSF", all())
	})
}

func TestGoalUpdater(t *testing.T) {
	nav2test.Each(t, func(t *testing.T, w *world) {
		h := harness(t, w, `<GoalUpdater input_goal="5000000000;map;1;0;0;0;0;0;1" output_goal="{goal}"><AlwaysSuccess/></GoalUpdater>`)
		publish := publisher(t, w, "goal_update", "geometry_msgs/msg/PoseStamped", transport.QoS{})
		after := func(seconds int) string {
			publish(fmt.Sprintf("{header: {stamp: {sec: %d}}, pose: {position: {x: 2}}}", seconds))
			h.Tick()
			return field(t, h.Get("goal"), "pose.position.x")
		}
		equal := map[bool]string{false: "1", true: "2"}[w.Types.Distro() >= msgs.Kilted]
		assert.Equal(t, []string{"1", "1", equal, "2"}, []string{after(0), after(4), after(5), after(6)})
	})
}

func TestPathAndGoalArithmetic(t *testing.T) {
	nav2test.Run(t, msgs.Lyrical, func(t *testing.T, w *world) {
		placer(t, w)(4.2)
		for xml, want := range map[string][]float64{
			`<TruncatePath input_path="{path}" output_path="{out}" distance="2.5"/>`:                                              {0, 1, 2, 3, 4},
			`<TruncatePath input_path="{path}" output_path="{out}" distance="99"/>`:                                               {0, 1},
			`<TruncatePath input_path="{unset}" output_path="{out}"/>`:                                                            nil,
			`<TruncatePathLocal input_path="{path}" output_path="{out}" distance_forward="1.5" distance_backward="2"/>`:           {2, 3, 4, 5},
			`<TruncatePathLocal input_path="{path}" output_path="{out}" distance_forward="-1" distance_backward="0"/>`:            {4, 5, 6, 7},
			`<TruncatePathLocal input_path="{path}" output_path="{out}" distance_forward="1" pose="1;0;0"/>`:                      {0, 1, 2},
			`<TruncatePathLocal input_path="{path}" output_path="{out}" distance_forward="0" max_robot_pose_search_dist="2"/>`:    {0, 1, 2},
			`<TruncatePathLocal input_path="4;0;3|5;0;0" output_path="{out}" distance_backward="0" angular_distance_weight="1"/>`: {5},
			`<ConcatenatePaths input_path1="9;0;0" input_path2="1;0;0|2;0;0" output_path="{out}"/>`:                               {9, 1, 2},
			`<RemovePassedGoals input_goals="4;0;0|4.5;0;0|6;0;0|4;0;0" output_goals="{out}"/>`:                                   {6, 4},
			`<RemovePassedGoals input_goals="4;0;0|4.5;0;0" output_goals="{out}"/>`:                                               {4.5},
			`<GetNextFewGoals input_goals="1;0;0|2;0;0|3;0;0" num_goals="2" output_goals="{out}"/>`:                               {1, 2},
			`<AppendGoalPoseToGoals input_goals="1;0;0" goal_pose="2;0;0" output_goals="{out}"/>`:                                 {1, 2},
			`<ExtractRouteNodesAsGoals route="{nodes: [{position: {x: 3}}, {position: {x: 1}}]}" goals="{out}"/>`:                 {3, 1},
		} {
			assert.Equal(t, want, xs(t, succeed(t, w, xml, "path", line(8)).Blackboard["out"].Any()), xml)
		}
		last := succeed(t, w, `<GetPoseFromPath path="{header: {frame_id: odom}, poses: [{}, {pose: {position: {x: 2}}}]}" index="-1" pose="{p}"/>`).Blackboard["p"].Any()
		assert.Equal(t, "odom 2", field(t, last, "header.frame_id")+" "+field(t, last, "pose.position.x"))
		for _, xml := range []string{
			`<GetPoseFromPath path="1;0;0" index="1"/>`, `<ConcatenatePaths/>`, `<GetNextFewGoals num_goals="1"/>`,
			`<ExtractRouteNodesAsGoals/>`, `<TruncatePathLocal input_path="{unset}"/>`,
		} {
			assert.Equal(t, mission.Failure, run(t, w, xml).Status, xml)
		}
	})
}
