package faults

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/action"
	at "bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/memory"
)

// Faults after which the robot keeps moving.

// navigation2#6426, BehaviorTree.ROS2#53
func TestFault01HaltBeforeTheAcknowledgement(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		a := s.robot("a", at.Behavior{})
		bystanders, err := s.operator.Owner().Client("/a", at.Fibonacci)
		require.NoError(t, err)
		bystanders.NewGoal(nil, action.GoalOptions{}).Send()
		s.faults(at.Fates{at.GoalRequest.Of("/a"): {Delay: 2 * time.Second}})

		m := s.run(in(`Parallel success_count="1"`, move("a", 0), `<Sleep msec="1"/>`))
		assert.Empty(t, s.ends(m, 2*time.Second, "SUCCESS").UnconfirmedStops)
		require.Len(t, a.Goals(), 2)
		assert.Equal(t, action.StatusExecuting, a.Goals()[0].Status())
		assert.Equal(t, action.StatusCanceled, a.Goals()[1].Status())
	})
}

// navigation2#4659
func TestFault02LateAcknowledgement(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		a := s.robot("a", at.Behavior{StopTime: time.Second})
		movingAtRecovery := -1
		s.robot("recover", at.Behavior{Execute: func(g *action.ServerGoal) { movingAtRecovery = a.Moving(); succeed(g) }})
		s.faults(at.Fates{at.GoalRequest.Of("/a"): {Delay: 12 * time.Second}})
		s.ends(s.run(in("Fallback", move("a", 0), move("recover", 0))), 13*time.Second, "SUCCESS")
		assert.Len(t, a.Goals(), 1)
		assert.Zero(t, movingAtRecovery)
	})
}

// navigation2#6370
func TestFault03CancellationOutlivesTheTree(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		a := s.robot("a", at.Behavior{})
		s.faults(at.Fates{at.CancelRequest: {Lost: true}})
		r := s.ends(s.run(in(`Timeout msec="100"`, move("a", 0))), 6*time.Second, "FAILURE")
		require.Len(t, r.UnconfirmedStops, 1)
		assert.Contains(t, r.UnconfirmedStops[0], "/a: ")
		s.faults(nil)
		s.Advance(time.Second)
		assert.Zero(t, a.Moving())
	})
}

// BehaviorTree.CPP#1031
func TestFault04ReactiveBranchesDoNotOverlap(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		patrol, dock := s.robot("patrol", at.Behavior{StopTime: time.Second}), s.robot("dock", at.Behavior{})
		s.boot(in("Parallel",
			in("ReactiveFallback", in("Sequence", `<ScriptCondition code="low"/>`, move("dock", 0)), move("patrol", 0)),
			`<Sleep msec="100" _onSuccess="low := true"/>`))
		s.execute("T0", "{low: false}")
		s.Advance(time.Second)
		assert.Equal(t, action.StatusCanceling, patrol.Goals()[0].Status())
		assert.Empty(t, dock.Goals())
		s.Advance(200 * ms)
		assert.Equal(t, []int{0, 1}, []int{patrol.Moving(), dock.Moving()})
	})
}

// py_trees_ros#119, navigation2#883
func TestFault05ShutdownWaitsForTheStop(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		a := s.robot("a", at.Behavior{StopTime: 2 * time.Second})
		m := s.run(move("a", 0))
		s.executor.Close()
		assert.Zero(t, a.Moving())
		assert.Empty(t, s.ends(m, 0, "STOPPED").UnconfirmedStops)
	})
}

// BehaviorTree.ROS2#105
func TestFault06APanicHaltsTheTreeAndNamesItsNode(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		a := s.robot("a", at.Behavior{})
		r := s.ends(s.run(in("Parallel", move("a", 0), in(`Delay delay_msec="50"`, `<Crash/>`))), 50*ms, "ERROR")
		assert.Contains(t, r.FailedNode, "Crash")
		assert.Contains(t, r.FailedAt, "trees.xml:2:")
		assert.Contains(t, r.Reason, "boom")
		assert.Equal(t, action.StatusCanceled, a.Goals()[0].Status())
	})
}

// BehaviorTree.CPP#686
func TestFault07AStopIsFinal(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		a := s.robot("a", at.Behavior{})
		m := s.run(in(`RetryUntilSuccessful num_attempts="-1"`, move("a", 0)))
		m.Cancel()
		s.ends(m, 10*time.Second, "STOPPED")
		assert.Len(t, a.Goals(), 1)
		assert.Zero(t, a.Moving())
	})
}

// rclcpp#2241
func TestFault08AKilledExecutorsSuccessorStopsTheRobot(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		a, b := s.robot("a", at.Behavior{StopTime: time.Second}), s.robot("b", at.Behavior{})
		s.run(move("a", 0))
		s.link.Kill()
		require.NoError(t, s.owner.Close())
		s.Advance(2 * memory.Lease)
		require.Equal(t, 1, a.Moving())

		s.run(move("b", 0))
		assert.Empty(t, b.Goals(), "the new mission waits for the old goal")
		s.Advance(time.Second)
		assert.Equal(t, []int{0, 1}, []int{a.Moving(), b.Moving()})
	})
}
