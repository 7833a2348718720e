package sim_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/nodetest"
	"bt_executor/rosbridge/sim"
	"bt_executor/rosbridge/tf"
	"bt_executor/rosbridge/transport"
)

type world struct {
	*nodetest.Graph
	*sim.Sim
	t     *testing.T
	owner *action.Owner
}

func start(t *testing.T, d msgs.Distro) world {
	g := nodetest.New(t)
	g.Types = msgs.Builtin(d)
	s, err := sim.Start(g.Node("sim"), sim.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return world{g, s, t, action.NewOwner(g.Node("client"), action.Options{})}
}

func (w world) send(name, actionType string, goal any) *action.Goal {
	client, err := w.owner.Client(name, "nav2_msgs/action/"+actionType)
	require.NoError(w.t, err)
	message, err := client.Type().Goal.From(goal)
	require.NoError(w.t, err)
	g := client.NewGoal(message, action.GoalOptions{})
	g.Send()
	return g
}

func (w world) goTo(robot string, x, y float64) *action.Goal {
	return w.send(robot+"/navigate_to_pose", "NavigateToPose", map[string]any{"pose": geom.PoseStamped{Pose: geom.Planar(x, y, 1)}})
}

func (w world) finish(g *action.Goal) *action.Outcome {
	for i := 0; g.Outcome() == nil; i++ {
		require.Less(w.t, i, 600, "the goal never ended")
		w.Advance(100 * time.Millisecond)
	}
	return g.Outcome()
}

func field(t *testing.T, m *msgs.Message, path string) any {
	v, err := m.Get(path)
	require.NoError(t, err)
	return v
}

func TestNavigatesRoundAWallWithMovingFeedback(t *testing.T) {
	for _, d := range msgs.Distros() {
		w := start(t, d)
		g := w.goTo("/r1", 7, 0)
		w.Advance(time.Second)
		first := field(t, g.Feedback(), "distance_remaining")
		w.Advance(time.Second)
		assert.InDelta(t, 2, first.(float64)-field(t, g.Feedback(), "distance_remaining").(float64), 0.11)
		assert.Less(t, field(t, g.Feedback(), "current_pose.pose.position.y"), -2.0, "the wall is in the way")
		assert.Equal(t, action.Succeeded, w.finish(g).Kind)
		assert.InDelta(t, 0, w.Robot("r1").State().Pose.Position.Distance(geom.Point{X: 7}), 1e-9)
		assert.Equal(t, geom.Planar(0, -2, 0), w.Robot("r2").State().Pose, "the others stay put")
	}
}

func TestRejectsAbortsAndCancels(t *testing.T) {
	w := start(t, msgs.Jazzy)
	assert.Equal(t, action.Rejected, w.finish(w.goTo("/r1", 100, 0)).Kind)
	assert.Equal(t, action.Rejected, w.finish(w.goTo("/r1", math.NaN(), 0)).Kind)

	sealed := w.finish(w.goTo("/r1", -9, -9))
	assert.Equal(t, action.Aborted, sealed.Kind)
	assert.Equal(t, "every way to the goal is blocked", field(t, sealed.Result, "error_msg"))

	g := w.goTo("/r2", -8, -2)
	w.Advance(time.Second)
	w.AddWall(sim.Box{MinX: -5, MinY: -3, MaxX: -4, MaxY: -1})
	assert.Equal(t, action.Aborted, w.finish(g).Kind)

	g = w.goTo("/r3", -8, 3)
	w.Advance(time.Second)
	g.Cancel()
	assert.Equal(t, action.Canceled, w.finish(g).Kind)
	stopped := w.Robot("r3").State()
	w.Advance(time.Second)
	assert.Equal(t, stopped, w.Robot("r3").State())
}

func TestANewGoalPreemptsTheOld(t *testing.T) {
	w := start(t, msgs.Humble)
	old := w.goTo("", 3, 3)
	w.Advance(time.Second)
	assert.Equal(t, action.Succeeded, w.finish(w.goTo("", -3, 0)).Kind)
	assert.Equal(t, action.Aborted, old.Outcome().Kind)
}

func TestARecoveryFreesABlockedRobot(t *testing.T) {
	w := start(t, msgs.Kilted)
	w.Robot("").Block(2)
	plan := w.finish(w.send("compute_path_through_poses", "ComputePathThroughPoses",
		"{goals: {goals: [{pose: {position: {x: 1}}}, {pose: {position: {x: 1, y: 1}}}]}}"))
	follow := map[string]any{"path": field(t, plan.Result, "path")}

	assert.EqualValues(t, 105, field(t, w.finish(w.send("follow_path", "FollowPath", follow)).Result, "error_code"))
	w.Call("local_costmap/clear_entirely_local_costmap", "nav2_msgs/srv/ClearEntireCostmap", nil)
	assert.Equal(t, action.Succeeded, w.finish(w.send("spin", "Spin", "{target_yaw: -1.5}")).Kind)
	assert.InDelta(t, -1.5, w.Robot("").State().Pose.Orientation.Yaw(), 1e-6)
	assert.Equal(t, action.Succeeded, w.finish(w.send("follow_path", "FollowPath", follow)).Kind)

	slow := w.finish(w.send("backup", "BackUp", "{target: {x: 1}, speed: 0.1, time_allowance: {sec: 1}}"))
	assert.EqualValues(t, 711, field(t, slow.Result, "error_code"))
}

func TestPublishesTransforms(t *testing.T) {
	w := start(t, msgs.Jazzy)
	listener, err := tf.Listen(w.Node("listener"))
	require.NoError(t, err)
	w.finish(w.goTo("", 2, 1))
	got, err := listener.Lookup("map", "base_link", time.Time{})
	require.NoError(t, err)
	assert.InDelta(t, 0, got.Pose.Position.Distance(geom.Point{X: 2, Y: 1}), 1e-9)
}

func TestEveryPlannedPathIsValid(t *testing.T) {
	w := start(t, msgs.Lyrical)
	rapid.Check(t, func(r *rapid.T) {
		at := func(name string) geom.PoseStamped {
			return geom.PoseStamped{Pose: geom.Planar(float64(rapid.IntRange(-6, 9).Draw(r, name+"x")), float64(rapid.IntRange(-9, 9).Draw(r, name+"y")), 0)}
		}
		plan := w.finish(w.send("compute_path_to_pose", "ComputePathToPose", map[string]any{"start": at("s"), "goal": at("g"), "use_start": true}))
		require.Equal(r, action.Succeeded, plan.Kind)
		valid := w.Call("is_path_valid", "nav2_msgs/srv/IsPathValid", map[string]any{"path": field(t, plan.Result, "path")})
		require.Equal(r, true, field(t, valid, "is_valid"))
	})
}

func TestTheBatteryDrainsWithDistanceAndChargesAtTheStart(t *testing.T) {
	w := start(t, msgs.Jazzy)
	type state struct {
		Percentage        float64
		PowerSupplyStatus uint8
	}
	var last state
	_, err := rosbridge.Subscribe(w.Node("listener"), "battery_status", "sensor_msgs/msg/BatteryState", transport.QoS{Depth: 1}, func(s state) { last = s })
	require.NoError(t, err)

	w.finish(w.goTo("", 0, 5))
	assert.InDelta(t, 0.9, last.Percentage, 0.01)
	assert.EqualValues(t, 2, last.PowerSupplyStatus)
	w.finish(w.goTo("", 0, 0))
	w.Advance(3 * time.Second)
	assert.Equal(t, state{1, 1}, last)
}
