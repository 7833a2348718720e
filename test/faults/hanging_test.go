package faults

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bt_executor/rosbridge/action"
	at "bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/memory"
)

// Faults after which the tree hangs.

// rclcpp#2241, navigation2#1745
func TestFault09ADeadServerFailsAndASlowOneDoesNot(t *testing.T) {
	for _, respawn := range []bool{false, true} {
		onStage(t, func(t *testing.T, s *stage) {
			s.params = []string{"-p", "tick_frequency:=0.1"}
			a := s.robot("a", at.Behavior{})
			m := s.run(move("a", 0))
			s.Advance(time.Hour)
			assert.Nil(t, m.Outcome())

			a.Link.Kill()
			wait, reason := memory.Lease+time.Second, "the server of /a died"
			if respawn {
				s.robot("a", at.Behavior{})
				wait, reason = 100*ms, "the server of /a restarted"
			}
			r := s.ends(m, wait, "FAILURE")
			assert.Contains(t, r.Reason, reason)
			assert.Empty(t, r.UnconfirmedStops)
		})
	}
}

// rclcpp#2451
func TestFault10AFloodOfFeedbackStarvesNothing(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.robot("a", at.Behavior{Execute: func(g *action.ServerGoal) {
			for i := range 10_000 {
				g.Feedback(struct{ Sequence []int }{[]int{i}})
			}
			succeed(g)
		}})
		r := s.ends(s.run(move("a", 0, `feedback.sequence="{last}"`)), 0, "SUCCESS")
		assert.JSONEq(t, `{"last": [9999]}`, r.Blackboard)
	})
}

// rclcpp#1757, navigation2#2340
func TestFault11AResultThatNeverComes(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		s.robot("a", at.Behavior{Execute: succeed})
		lose := at.Fates{at.Result.Of("/a"): {Lost: true}}
		s.faults(lose)
		m := s.run(move("a", 0, `result.sequence="{got}"`))
		s.faults(nil)
		assert.JSONEq(t, `{"got": [42]}`, s.ends(m, 100*ms, "SUCCESS").Blackboard, "it is asked for again")
	})
	onStage(t, func(t *testing.T, s *stage) {
		s.robot("a", at.Behavior{Execute: succeed})
		s.faults(at.Fates{at.Result.Of("/a"): {Lost: true}})
		s.ends(s.run(move("a", 0)), action.DefaultAckTimeout, "SUCCESS")
	})
}

// rclcpp#2101, navigation2#3765
func TestFault12AnExpiredResult(t *testing.T) {
	for status, fate := range map[string]memory.Fate{"SUCCESS": {}, "FAILURE": {Lost: true}} {
		onStage(t, func(t *testing.T, s *stage) {
			s.robot("a", at.Behavior{Execute: succeed, Retention: 1})
			s.faults(at.Fates{at.ResultRequest.Of("/a"): {Delay: ms}, at.Status.Of("/a"): fate})
			s.ends(s.run(move("a", 0)), 100*ms, status)
		})
	}
}

// rmw_fastrtps#842, navigation2#6163
func TestFault13TheAcknowledgementIsDropped(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		a := s.robot("a", at.Behavior{})
		s.faults(at.Fates{at.Ack.Of("/a"): {Lost: true}})
		m := s.run(move("a", 0))
		s.Advance(2 * action.DefaultAckTimeout)
		succeed(a.Goals()[0])
		s.ends(m, 0, "SUCCESS")
		assert.Len(t, a.Goals(), 1)
	})
}

// BehaviorTree.CPP#1117
func TestFault14AHaltDoesNotBlockTheTree(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		a, b := s.robot("a", at.Behavior{StopTime: 3 * time.Second}), s.robot("b", at.Behavior{})
		s.run(in(`ParallelAll max_failures="2"`, in(`Timeout msec="100"`, move("a", 0)), in(`Delay delay_msec="101"`, move("b", 0))))
		s.Advance(101 * ms)
		assert.Equal(t, action.StatusCanceling, a.Goals()[0].Status())
		assert.Equal(t, 1, b.Moving())
	})
}

// BehaviorTree.CPP#395, #888
func TestFault15AnEndlessInstantLoopRestsAndStops(t *testing.T) {
	for _, loop := range []string{
		in(`Repeat num_cycles="-1"`, `<AlwaysSuccess/>`),
		in(`RetryUntilSuccessful num_attempts="-1"`, in("Inverter", `<AlwaysSuccess/>`)),
	} {
		onStage(t, func(t *testing.T, s *stage) {
			a := s.robot("a", at.Behavior{})
			m := s.run(in("Parallel", loop, move("a", 0)))
			s.Advance(20 * ms) // fake time passes only if the loop rests
			m.Cancel()
			s.ends(m, 10*ms, "STOPPED")
			assert.Equal(t, action.StatusCanceled, a.Goals()[0].Status())
		})
	}
}

// navigation2#3027, #4568
func TestFault16AnAbsentServer(t *testing.T) {
	onStage(t, func(t *testing.T, s *stage) {
		m := s.run(in("Sequence", move("late", 0), move("absent", 0)))
		s.Advance(action.DefaultServerWait - time.Second)
		s.robot("late", at.Behavior{Execute: succeed})
		r := s.ends(m, action.DefaultServerWait, "FAILURE")
		assert.Equal(t, fmt.Sprintf("no server for /absent appeared within %v", action.DefaultServerWait), r.Reason)
	})
}
