package executor_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/action"
)

// withPolicy starts an executor that is running the tree First.
func withPolicy(t *testing.T, params []string, test func(t *testing.T, w *world, first *action.Goal)) {
	inWorld(t, sluggish, func(t *testing.T, w *world) {
		w.write("t.xml", "First", drive, "Second", `<Sequence><Script code="second := 2"/>`+drive+`</Sequence>`)
		w.start(params...)
		test(t, w, w.execute("First", ""))
	})
}

func TestSecondGoalIsRejectedByDefault(t *testing.T) {
	withPolicy(t, nil, func(t *testing.T, w *world, first *action.Goal) {
		w.ended(w.execute("Second", ""), action.Rejected)
		assert.True(t, w.logged("see the parameter second_goal"))
		w.arrive()
		w.ended(first, action.Succeeded)
		w.execute("Second", "")
		assert.Equal(t, 1, w.robot.Moving())
	})
}

func TestPreemptRunsTheNewTreeOnceTheOldHasStopped(t *testing.T) {
	withPolicy(t, []string{"second_goal:=preempt"}, func(t *testing.T, w *world, first *action.Goal) {
		w.ended(w.execute("Misspelt", ""), action.Aborted)
		assert.Equal(t, action.StatusExecuting, w.robot.Goals()[0].Status(), "a bad goal pre-empts nothing")

		overtaken, last := w.execute("First", ""), w.execute("Second", "")
		assert.Len(t, w.robot.Goals(), 1)
		w.Advance(time.Second)
		assert.Equal(t, "pre-empted by a new goal", w.ended(first, action.Aborted).Reason)
		w.ended(overtaken, action.Aborted)
		assert.Len(t, w.robot.Goals(), 2)
		w.arrive()
		assert.Equal(t, `{"second":2}`, w.ended(last, action.Succeeded).Blackboard)
	})
}

func TestQueueRunsInOrderAndAnswersCancels(t *testing.T) {
	withPolicy(t, []string{"second_goal:=queue"}, func(t *testing.T, w *world, first *action.Goal) {
		second, third, fourth := w.execute("Second", ""), w.execute("First", ""), w.execute("First", "")
		assert.Equal(t, "{state: queued, running_nodes: []}", unquoted(third.Feedback()))
		second.Cancel()
		w.ended(second, action.Canceled)
		for _, goal := range []*action.Goal{first, third, fourth} {
			require.Equal(t, 1, w.robot.Moving())
			w.arrive()
			w.ended(goal, action.Succeeded)
		}
	})
}

func TestStopEmptiesTheQueue(t *testing.T) {
	withPolicy(t, []string{"second_goal:=queue"}, func(t *testing.T, w *world, _ *action.Goal) {
		second := w.execute("Second", "")
		assert.Equal(t, "missions stopped: 2", w.trigger("stop").Message)
		assert.Equal(t, "STOPPED", w.ended(second, action.Aborted).Status)
		assert.Len(t, w.robot.Goals(), 1)
	})
}

func TestAlongsideCanBeSetAtRunTime(t *testing.T) {
	withPolicy(t, nil, func(t *testing.T, w *world, first *action.Goal) {
		w.Call("/bt_executor/set_parameters", "rcl_interfaces/srv/SetParameters",
			"{parameters: [{name: second_goal, value: {type: 4, string_value: alongside}}]}")
		second := w.execute("Second", "")
		assert.Equal(t, 2, w.robot.Moving())
		first.Cancel()
		w.Advance(time.Second)
		w.ended(first, action.Canceled)
		w.arrive()
		w.ended(second, action.Succeeded)
	})
}

func TestPauseHoldsLaterMissionsUntilNoneIsLeft(t *testing.T) {
	withPolicy(t, []string{"second_goal:=preempt"}, func(t *testing.T, w *world, _ *action.Goal) {
		require.True(t, w.trigger("pause").Success)
		second := w.execute("Second", "")
		w.Advance(time.Minute)
		assert.Zero(t, w.robot.Moving())
		assert.Contains(t, second.Feedback().String(), "paused")

		second.Cancel()
		w.ended(second, action.Canceled)
		w.execute("First", "")
		assert.Equal(t, 1, w.robot.Moving())
	})
}

func TestRandomOperatorNeverGetsTwoMotionsOrAnUnansweredGoal(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		policy := []string{"reject", "preempt", "queue"}[seed%3]
		withPolicy(t, []string{"second_goal:=" + policy}, func(t *testing.T, w *world, first *action.Goal) {
			goals := []*action.Goal{first}
			for range 30 {
				switch random.IntN(8) {
				case 0, 1:
					goals = append(goals, w.execute([]string{"First", "Second", "Absent"}[random.IntN(3)], ""))
				case 2:
					goals[random.IntN(len(goals))].Cancel()
				case 3:
					w.arrive()
				case 4:
					w.trigger("resume")
				case 5:
					w.trigger([]string{"pause", "stop"}[random.IntN(2)])
					require.Zero(t, w.robot.Moving(), "seed %d", seed)
				default:
					w.Advance(time.Duration(random.IntN(700)) * time.Millisecond)
				}
				require.LessOrEqual(t, w.robot.Moving(), 1, "seed %d", seed)
			}
			w.executor.Close()
			w.Advance(0)
			require.Zero(t, w.robot.Moving(), "seed %d", seed)
			for _, goal := range goals {
				require.NotNil(t, goal.Outcome(), "seed %d", seed)
			}
		})
	}
}
