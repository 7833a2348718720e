package faults

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/action"
	at "bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/memory"
)

// Faults that give a wrong answer or a crash.

// BehaviorTree.ROS2#18, #129
func TestFault17ACancelRacesWithCompletion(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		a := s.robot("a", at.Behavior{})
		m := s.run(move("a", 0))
		s.faults(at.Fates{at.Result.Of("/a"): {Delay: 5 * ms}, at.Status.Of("/a"): {Delay: 5 * ms}})
		succeed(a.Goals()[0])
		m.Cancel()
		r := s.ends(m, 5*ms, "STOPPED")
		assert.Equal(t, action.Canceled, r.kind)
		assert.Empty(t, r.UnconfirmedStops)
	})
}

// BehaviorTree.ROS2#134
func TestFault18ASecondHaltDoesNothing(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.robot("a", at.Behavior{StopTime: time.Second})
		var cancels atomic.Int32
		s.Network.SetFaults(func(p memory.Packet) memory.Fate {
			if at.CancelRequest.Of("/a").Is(p) {
				cancels.Add(1)
			}
			return memory.Fate{}
		})
		m := s.run(in(`Timeout msec="20"`, in("Fallback", in(`Timeout msec="10"`, move("a", 0)), `<Sleep msec="100"/>`)))
		s.Advance(15 * ms)
		m.Cancel()
		s.executor.Close()
		s.Advance(time.Minute)
		assert.Equal(t, int32(1), cancels.Load())
	})
}

// BehaviorTree.ROS2#115, rclcpp#2265
func TestFault19NothingReachesAHaltedNode(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		a := s.robot("a", at.Behavior{RefuseCancel: true})
		m := s.run(in("Fallback", in(`Timeout msec="10"`, move("a", 0, `result="{result}" feedback="{feedback}"`)), `<Sleep msec="100"/>`))
		s.Advance(50 * ms)
		a.Goals()[0].Feedback(nil)
		succeed(a.Goals()[0])
		assert.JSONEq(t, `{}`, s.ends(m, 60*ms, "SUCCESS").Blackboard)
	})
}

// rclcpp#1679
func TestFault20FeedbackOvertakesTheAcknowledgement(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.robot("a", at.Behavior{Execute: func(g *action.ServerGoal) { g.Feedback("{sequence: [7]}") }})
		s.faults(at.Fates{at.Ack.Of("/a"): {Delay: time.Second}, at.Status.Of("/a"): {Delay: time.Second}})
		m := s.run(in(`Timeout msec="50"`, move("a", 0, `feedback.sequence="{early}"`)))
		assert.JSONEq(t, `{"early": [7]}`, s.ends(m, 50*ms, "FAILURE").Blackboard)
	})
}

// navigation2#1652. The warning for siblings on one server is tested in bt/check.
func TestFault21AReplacedGoalsEndIsNotTheNewGoals(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		a := s.robot("a", at.Behavior{RefuseCancel: true})
		m := s.run(in(`RetryUntilSuccessful num_attempts="2"`, in(`Timeout msec="6000"`, move("a", 0))))
		s.Advance(6*time.Second + action.DefaultStopTimeout)
		require.Len(t, a.Goals(), 2)
		a.Goals()[0].Abort(nil)
		s.Advance(100 * ms)
		assert.Nil(t, m.Outcome())
		succeed(a.Goals()[1])
		s.ends(m, 0, "SUCCESS")
	})
}

// navigation2#2376
func TestFault22ARejectionIsAFailureToRecoverFrom(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.robot("a", at.Behavior{Reject: true})
		s.robot("b", at.Behavior{})
		s.faults(at.Fates{at.Ack.Of("/b"): {Lost: true}, at.Status.Of("/b"): {Lost: true}})
		m := s.run(in("Fallback", move("a", 0, `error="{why}" error_kind="{first}"`), move("b", 0, `error_kind="{second}"`), `<AlwaysSuccess/>`))
		r := s.ends(m, action.DefaultAckTimeout+time.Second, "SUCCESS")
		assert.JSONEq(t, `{"why": "/a rejected the goal", "first": "rejected", "second": "no_ack"}`, r.Blackboard)
	})
}

// navigation2#3156
func TestFault23NothingLeaksIntoTheNextRun(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.robot("a", at.Behavior{Reject: true})
		s.boot(move("a", 0, `error="{why}" _skipIf="skip"`))
		assert.Contains(t, s.ends(s.execute("T0", "{skip: false}"), 0, "FAILURE").Blackboard, "rejected")
		assert.JSONEq(t, `{"skip": true}`, s.ends(s.execute("T0", "{skip: true}"), 0, "SKIPPED").Blackboard)
	})
}

// navigation2#1971
func TestFault24APreemptingGoalRunsItsOwnTree(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		a, b := s.robot("a", at.Behavior{StopTime: time.Second}), s.robot("b", at.Behavior{})
		s.params = []string{"-p", "second_goal:=preempt"}
		s.boot(move("a", 0), move("b", 0))
		first := s.execute("T0", "")
		second := s.execute("T1", "")
		assert.Empty(t, b.Goals())
		s.ends(first, time.Second, "STOPPED")
		assert.Equal(t, []int{0, 1}, []int{a.Moving(), b.Moving()})
		second.Cancel()
		assert.Equal(t, action.Canceled, s.ends(second, 0, "STOPPED").kind)
	})
}

// BehaviorTree.CPP#57, #1180. With the race detector, this would catch a halt made from a timer.
func TestFault25DeadlinesResultsAndTeardownAtOneInstant(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		a := s.robot("a", at.Behavior{Execute: func(g *action.ServerGoal) { time.AfterFunc(5*ms, func() { succeed(g) }) }})
		timed := in(`Timeout msec="5"`, move("a", 0, `result="{result}"`))
		s.boot(in(`Repeat num_cycles="-1"`, in("ForceSuccess", in("Parallel", timed, timed, timed))))
		for range 20 {
			m := s.execute("T0", "")
			time.AfterFunc(15*ms, m.Cancel)
			assert.Empty(t, s.ends(m, 15*ms, "STOPPED").UnconfirmedStops)
			assert.Zero(t, a.Moving())
		}
	})
}
