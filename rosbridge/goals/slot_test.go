package goals_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/rosbridge/action"
	at "bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/goals"
)

func (r *rig) pause() {
	require.NoError(r.t, r.tree.Pause())
	r.run(0)
}

func (r *rig) resume() {
	require.NoError(r.t, r.tree.Resume())
	r.run(0)
}

func (r *rig) details() map[string]any {
	all := map[string]any{}
	for _, d := range r.tree.Root().Details() {
		all[d.Name] = d.Value
	}
	return all
}

// follow starts a node whose goal is replaced by [rig.replace].
func (r *rig) follow() {
	r.load(`<Move order="{order}"/>`)
	r.replace(1)
}

func (r *rig) replace(order int) {
	r.set("order", order)
	r.tick()
}

func TestPauseStopsTheGoalAndResumeSendsItAnew(t *testing.T) {
	r := newRig(t)
	a := r.robot("a", at.Behavior{StopTime: time.Second})
	r.start(`<Move order="4"/>`)
	r.pause()
	stopped := false
	goals.Of(r.tree).Wait(func(u []action.Unconfirmed) { stopped = len(u) == 0 })
	assert.Equal(t, "paused", r.details()["state"])
	r.resume()
	r.pause()
	r.resume()
	assert.Len(t, a.Goals(), 1, "the old goal is still stopping")
	assert.Equal(t, "waiting for halted goals to stop", r.details()["state"])

	r.run(time.Second)
	assert.True(t, stopped)
	assert.Equal(t, []int64{4, 4}, orders(a))
	assert.NotEqual(t, a.Goals()[0].ID(), a.Goals()[1].ID())
	a.Goals()[1].Succeed(nil)
	r.run(0)
	assert.Equal(t, bt.Success, r.status)
}

func TestAGoalThatFinishesAsItIsPausedIsNotDoneTwice(t *testing.T) {
	for name, steps := range map[string]string{"just before": "sdpr", "on the wire": "spr", "during": "psr", "after the resume": "prs", "paused again": "prpsr"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			a := r.robot("a", at.Behavior{StopTime: time.Second})
			r.start(`<Move/>`)
			do := map[rune]func(){'s': func() { a.Goals()[0].Succeed(nil) }, 'd': func() { r.Advance(0) }, 'p': r.pause, 'r': r.resume}
			for _, step := range steps {
				do[step]()
			}
			r.run(time.Minute)
			assert.Equal(t, bt.Success, r.status)
			assert.Len(t, a.Goals(), 1)
		})
	}
}

func TestAHaltDuringAPauseSendsNothingMore(t *testing.T) {
	r := newRig(t)
	a := r.robot("a", at.Behavior{})
	r.start(`<Move/>`)
	r.pause()
	assert.Empty(t, r.stop())
	r.resume()
	assert.Len(t, a.Goals(), 1)
	assert.Zero(t, a.Moving())
}

func TestAReplacementWaitsForAcceptanceAndOnlyTheNewestGoes(t *testing.T) {
	r := newRig(t)
	a := r.robot("a", at.Behavior{})
	r.faults(at.Fates{at.GoalRequest: {Delay: time.Second}})
	r.follow()
	r.replace(2)
	r.replace(3)
	r.run(time.Second)
	r.tick()
	r.run(time.Second)
	assert.Equal(t, []int64{1, 3}, orders(a))
	assert.Equal(t, 2, a.Moving(), "a replaced goal is the server's to end")
	assert.Empty(t, r.stop())
	assert.Zero(t, a.Moving())
}

func TestAReplacedGoalIsCancelledIfItsReplacementFails(t *testing.T) {
	r := newRig(t)
	a := r.robot("a", at.Behavior{})
	r.follow()
	r.replace(2)
	a.Goals()[1].Abort(nil)
	r.run(0)
	assert.Equal(t, "/a aborted the goal", r.failure())
	assert.Zero(t, a.Moving())
}

func TestResumeSendsTheNewestReplacement(t *testing.T) {
	r := newRig(t)
	a := r.robot("a", at.Behavior{})
	r.follow()
	r.faults(at.Fates{at.GoalRequest: {Delay: time.Second}})
	r.replace(2)
	r.replace(3)
	r.pause()
	r.run(time.Minute)
	assert.Zero(t, a.Moving())
	r.resume()
	r.run(time.Second)
	assert.Equal(t, []int64{1, 2, 3}, orders(a))
}

func TestDetailsFollowTheGoal(t *testing.T) {
	r := newRig(t)
	r.start(`<Move order="2"/>`)
	assert.Equal(t, "waiting for the server", r.details()["state"])
	a := r.robot("a", at.Behavior{Execute: func(g *action.ServerGoal) { g.Feedback("{sequence: [8]}") }})
	r.run(0)
	details := r.details()
	assert.Equal(t, "/a", details["server"])
	assert.Equal(t, "executing", details["state"])
	assert.Equal(t, a.Goals()[0].ID().String(), details["uuid"])
	assert.NotNil(t, details["feedback"])
	a.Goals()[0].Abort(nil)
	r.run(0)
	assert.Equal(t, "aborted", r.details()["state"])
}
