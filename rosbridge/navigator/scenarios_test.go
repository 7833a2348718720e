package navigator_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/nav2"
	"bt_executor/rosbridge/sim"
)

const clearLocal = "local_costmap/clear_entirely_local_costmap"

var behaviors = []string{"spin", "wait", "backup"}

// onDefaultTrees runs a scenario on both default trees of every distribution.
func onDefaultTrees(t *testing.T, scenario func(r *rig, action string)) {
	for _, distro := range msgs.Distros() {
		for _, name := range []string{toPose, through} {
			t.Run(distro.String()+"/"+name, func(t *testing.T) {
				active(t, distro, stockTrees(t, distro), func(r *rig) { scenario(r, name) })
			})
		}
	}
}

func statuses(end report) (list []uint8) {
	for _, s := range end.WaypointStatuses {
		list = append(list, s.WaypointStatus)
	}
	return list
}

func (r *rig) reportsWaypoints(name string) bool {
	return name == through && r.Types.Distro() >= msgs.Kilted
}

func TestClearRoad(t *testing.T) {
	onDefaultTrees(t, func(r *rig, name string) {
		goal := r.send(name, at(0, 3), at(0, 8))
		r.Advance(time.Second)
		f := r.feedback(goal)
		assert.InDelta(r.t, 2, f.CurrentPose.Pose.Position.Y, 0.3)
		assert.InDelta(r.t, 6, f.DistanceRemaining, 0.3)
		assert.InDelta(r.t, 3, f.EstimatedTimeRemaining.Seconds(), 0.3)
		assert.InDelta(r.t, 1, f.NavigationTime.Seconds(), 0.06)

		end := r.arrives(goal, at(0, 8))
		assert.Zero(r.t, end.ErrorCode)
		assert.Zero(r.t, end.NumberOfRecoveries)
		if name == through {
			assert.Equal(r.t, []int{2, 1}, []int{f.NumberOfPosesRemaining, end.NumberOfPosesRemaining})
		}
		if r.reportsWaypoints(name) {
			assert.Equal(r.t, []uint8{nav2.Completed, nav2.Completed}, statuses(end))
		}
	})
}

func TestBlockedPathAndRecovery(t *testing.T) {
	onDefaultTrees(t, func(r *rig, name string) {
		r.robot.Block(4)
		end := r.arrives(r.send(name, at(0, 2), at(0, 4)), at(0, 4))
		assert.Equal(r.t, []string{clearLocal, clearLocal, clearLocal, "spin"}, r.Calls(append(behaviors, clearLocal)...))
		assert.Equal(r.t, 5, end.NumberOfRecoveries)
		assert.Zero(r.t, end.ErrorCode)
	})
}

func TestUnreachableGoal(t *testing.T) {
	onDefaultTrees(t, func(r *rig, name string) {
		end := r.wait(r.send(name, at(0, 2), at(-9, -9)))
		assert.Equal(r.t, action.Aborted, end.Kind)
		want := []string{"spin", "wait", "backup", "spin"}
		if r.Types.Distro() == msgs.Lyrical {
			want = want[:3] // its RoundRobin does not wrap
		}
		assert.Equal(r.t, want, r.Calls(behaviors...))
		if r.Types.Distro() > msgs.Humble {
			assert.Equal(r.t, map[string]int{toPose: 208, through: 308}[name], end.ErrorCode)
			assert.Contains(r.t, end.ErrorMsg, "blocked")
		}
		if r.reportsWaypoints(name) {
			assert.Equal(r.t, []uint8{nav2.Failed, nav2.Failed}, statuses(end))
		}

		end = r.arrives(r.send(name, at(0, 2)), at(0, 2))
		assert.Zero(r.t, end.ErrorCode, "nothing is left of the last goal")
		assert.Zero(r.t, end.NumberOfRecoveries)
	})
}

func TestNewGoalMidWay(t *testing.T) {
	onDefaultTrees(t, func(r *rig, name string) {
		first := r.send(name, at(0, 9))
		r.Advance(1500 * time.Millisecond)
		second := r.send(name, at(-3, 2))
		assert.Equal(r.t, action.Aborted, r.wait(first).Kind)
		r.Advance(100 * time.Millisecond)
		assert.Equal(r.t, []string{"follow_path"}, r.robot.State().Goals, "the robot does not stop")
		assert.Less(r.t, r.feedback(second).NavigationTime, 200*time.Millisecond)
		r.arrives(second, at(-3, 2))
		assert.Empty(r.t, r.Calls(behaviors...))
	})
}

func TestNewGoalJustBeforeTheOldOneIsReached(t *testing.T) {
	onDefaultTrees(t, func(r *rig, name string) {
		r.send(name, at(0, 1))
		r.Advance(400 * time.Millisecond)
		r.arrives(r.send(name, at(-3, 2)), at(-3, 2))
	})
}

func TestNewGoalInterruptsARecovery(t *testing.T) {
	onDefaultTrees(t, func(r *rig, name string) {
		r.robot.Block(sim.Forever)
		r.send(name, at(0, 4))
		r.until(func() bool { return slices.Contains(r.robot.State().Goals, "wait") })
		r.robot.Block(0)
		goal := r.send(name, at(0, -4))
		r.Advance(200 * time.Millisecond)
		assert.Equal(r.t, []string{"follow_path"}, r.robot.State().Goals)
		assert.Zero(r.t, r.arrives(goal, at(0, -4)).ErrorCode)
	})
}

func TestCancel(t *testing.T) {
	onDefaultTrees(t, func(r *rig, name string) {
		goal := r.send(name, at(0, 9))
		r.Advance(1005 * time.Millisecond)
		goal.Cancel()
		r.Advance(0)
		assert.Empty(r.t, r.robot.State().Goals, "no tick is waited for")
		assert.Equal(r.t, action.Canceled, r.wait(goal).Kind)
		assert.Less(r.t, r.Position().Distance(geom.Point{Y: 2}), 0.3)
	})
}
