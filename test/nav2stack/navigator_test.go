package nav2stack_test

import (
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/test/nav2stack"
	"bt_executor/test/nav2stack/probe"
	"bt_executor/test/rostest"
)

var at = nav2stack.At

// requests returns what the servers received, in order.
func requests(events []probe.Event) []string {
	var list []string
	for _, e := range events {
		if e.Name != "goal" && e.Name != "cancel" && e.Name != "log" {
			list = append(list, strings.TrimSpace(e.Name+" "+e.Text))
		}
	}
	return list
}

// distinct drops the requests that repeat an earlier one, since the number of
// replannings depends on how long the drive took.
func distinct(list []string) []string {
	var first []string
	for _, request := range list {
		if !slices.Contains(first, request) {
			first = append(first, request)
		}
	}
	return first
}

func arrives(t *testing.T, s *nav2stack.Stack, goal int, x, y float64) probe.Ending {
	t.Helper()
	end := s.Wait(goal)
	require.Equal(t, "succeeded", end.Outcome)
	assert.Less(t, end.Robot.Distance(at(x, y, 0).Pose.Position), 0.35)
	assert.Less(t, end.Robot.Distance(end.Feedback.CurrentPose.Pose.Position), 0.2)
	assert.Less(t, end.Feedback.DistanceRemaining, 0.5)
	assert.Positive(t, end.Feedback.NavigationTime)
	return end
}

// scenarios check what a client sees, and return the requests that must be the
// same whichever navigator made them.
var scenarios = []struct {
	name string
	run  func(*testing.T, *nav2stack.Stack) []string
}{
	{"round a wall", func(t *testing.T, s *nav2stack.Stack) []string {
		s.Reset(at(1.6, 2, 1.57))
		arrives(t, s, s.Send(at(3.4, 2, -1.57)), 3.4, 2)
		events := s.Await("log")
		assert.True(t, slices.ContainsFunc(events, func(e probe.Event) bool { return e.Text == "FollowPath IDLE RUNNING" }))
		sent := requests(events)
		assert.Greater(t, len(sent), 4, "it replans on the way")
		return distinct(sent)
	}},
	{"through poses", func(t *testing.T, s *nav2stack.Stack) []string {
		s.Reset(at(0.8, 3.6, 0))
		end := arrives(t, s, s.Send(at(2.3, 3.6, 0), at(4.2, 3.6, 0)), 4.2, 3.6)
		assert.Equal(t, 1, end.Feedback.NumberOfPosesRemaining)
		return distinct(requests(s.Await("follow_path")))
	}},
	{"pre-empted", func(t *testing.T, s *nav2stack.Stack) []string {
		s.Reset(at(1, 3.6, 0))
		first := s.Send(at(4.2, 3.6, 0))
		s.Await("follow_path")
		second := s.Send(at(2.8, 4, 0))
		assert.Equal(t, "aborted", s.Wait(first).Outcome)
		arrives(t, s, second, 2.8, 4)
		return distinct(requests(s.Await("follow_path")))
	}},
	{"cancelled", func(t *testing.T, s *nav2stack.Stack) []string {
		s.Reset(at(1, 3.6, 0))
		goal := s.Send(at(4.2, 3.6, 0))
		s.Await("follow_path")
		s.Linger()
		s.Cancel(goal)
		assert.Equal(t, "canceled", s.Wait(goal).Outcome)
		return distinct(requests(s.Await("cancel_follow_path")))
	}},
	{"off the map", func(t *testing.T, s *nav2stack.Stack) []string {
		s.Reset(at(2.5, 3.8, 0))
		end := s.Wait(s.Send(at(50, 50, 0)))
		assert.Equal(t, "aborted", end.Outcome)
		assert.GreaterOrEqual(t, end.Feedback.NumberOfRecoveries, 14)
		return requests(s.Await("backup"))
	}},
	{"from goal_pose", func(_ *testing.T, s *nav2stack.Stack) []string {
		s.Reset(at(1, 3.6, 0))
		s.Publish(at(4.2, 3.6, 0))
		return distinct(requests(s.Await("follow_path")))
	}},
}

// TestSendsWhatBtNavigatorSends runs each scenario under both navigators, with
// Nav2's own servers, lifecycle manager and default trees.
func TestSendsWhatBtNavigatorSends(t *testing.T) {
	rostest.Each(t, nav2stack.Targets(), func(t *testing.T, w *rostest.World) {
		t.Parallel()
		s := nav2stack.Start(t, w)
		stock := map[string][]string{}
		for _, navigator := range []nav2stack.Navigator{nav2stack.Stock, nav2stack.Ours} {
			process, _ := s.StartNavigator(navigator)
			manager := s.Manage("bt_navigator")
			for _, scenario := range scenarios {
				sent := scenario.run(t, s)
				if navigator == nav2stack.Stock {
					stock[scenario.name] = sent
					continue
				}
				assert.Equal(t, stock[scenario.name], sent, scenario.name)
			}
			assert.NotContains(t, manager.Output(), "CRITICAL FAILURE", "the bond held")
			s.Linger()
			s.ResetNavigator()
			if navigator == nav2stack.Ours {
				s.Await("cancel_follow_path")
				s.RestartNavigator()
				s.Reset(at(1, 3.6, 0))
				s.Send(at(4.2, 3.6, 0))
				s.Await("follow_path")
			}
			process.Signal(syscall.SIGINT)
			if code := process.Wait(); navigator == nav2stack.Ours {
				assert.Zero(t, code)
				s.Await("cancel_follow_path")
			}
			manager.Kill()
			s.AwaitGone()
		}
	})
}
