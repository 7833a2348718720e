package goals_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/rosbridge/action"
	at "bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/goals"
	"bt_executor/rosbridge/memory"
)

const ms = time.Millisecond

func TestANewGoalWaitsForTheOneThatMadeWay(t *testing.T) {
	const halted = `<Timeout msec="100"><Move robot="a"/></Timeout>`
	for name, tree := range map[string]string{
		"fallback":          `<Fallback>` + halted + `<Move robot="b"/></Fallback>`,
		"within one branch": `<Parallel><Fallback>` + halted + `<Move robot="b"/></Fallback><Sleep msec="9000"/></Parallel>`,
		"after a parallel":  `<Sequence><Parallel success_count="1"><Sleep msec="100"/><Move robot="a"/></Parallel><Move robot="b"/></Sequence>`,
		"into a parallel":   `<Fallback>` + halted + `<Parallel><Move robot="b"/><Sleep msec="1"/></Parallel></Fallback>`,
		"the next run of a parallel": `<Sequence><Script code="again:=false"/><Repeat num_cycles="2"><Parallel success_count="1">
			<Sequence><Move robot="b" _skipIf="!again"/><Sleep msec="100" _post="again:=true"/></Sequence>
			<Move robot="a" _skipIf="again"/></Parallel></Repeat></Sequence>`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			a, b := r.robot("a", at.Behavior{StopTime: time.Second}), r.robot("b", at.Behavior{})
			r.start(tree)
			r.run(1099 * ms)
			assert.Equal(t, []int{1, 0}, []int{a.Moving(), b.Moving()})
			r.run(ms)
			assert.Equal(t, []int{0, 1}, []int{a.Moving(), b.Moving()})
		})
	}
}

func TestABranchAlongsideIsNotHeldUp(t *testing.T) {
	r := newRig(t)
	r.robot("a", at.Behavior{StopTime: time.Second})
	b := r.robot("b", at.Behavior{})
	r.start(`<ParallelAll max_failures="2">
		<Parallel><Timeout msec="100"><Move robot="a"/></Timeout></Parallel>
		<Sequence><Sleep msec="100"/><Parallel><Move robot="b"/></Parallel></Sequence></ParallelAll>`)
	r.run(100 * ms)
	assert.Equal(t, 1, b.Moving())
}

func TestTheWaitIsBoundedAndPaidOnce(t *testing.T) {
	r := newRig(t)
	r.robot("a", at.Behavior{RefuseCancel: true})
	b := r.robot("b", at.Behavior{Execute: func(g *action.ServerGoal) { g.Succeed(nil) }})
	r.start(`<Fallback><Timeout msec="100"><Move robot="a"/></Timeout><Repeat num_cycles="3"><Move robot="b"/></Repeat></Fallback>`)
	r.run(100*ms + action.DefaultStopTimeout - 1)
	assert.Empty(t, b.Goals())
	r.run(1)
	assert.Equal(t, bt.Success, r.status)
	assert.Equal(t, 1, r.Logs.FilterMessageSnippet("may still be running").Len())

	unconfirmed := r.stop()
	require.Len(t, unconfirmed, 1)
	assert.Equal(t, "/a", unconfirmed[0].Action)
}

func TestAGoalHaltedWhileItWaitsIsNeverSent(t *testing.T) {
	r := newRig(t)
	r.robot("a", at.Behavior{StopTime: time.Second})
	b, c := r.robot("b", at.Behavior{}), r.robot("c", at.Behavior{})
	r.start(`<Fallback><Timeout msec="100"><Move robot="a"/></Timeout><Timeout msec="100"><Move robot="b"/></Timeout><Move robot="c"/></Fallback>`)
	r.run(time.Second)
	assert.Empty(t, c.Goals(), "it waits in the place of the one it displaced")
	r.run(time.Minute)
	assert.Empty(t, b.Goals())
	assert.Equal(t, 1, c.Moving())
}

func TestTheNextTreeWaitsForTheLastOnesGoals(t *testing.T) {
	r := newRig(t)
	r.robot("a", at.Behavior{StopTime: time.Second})
	b := r.robot("b", at.Behavior{})
	r.start(`<Move robot="a"/>`)
	r.halt()
	r.start(`<Move robot="b"/>`)
	r.run(999 * ms)
	assert.Zero(t, b.Moving())
	r.run(ms)
	assert.Equal(t, 1, b.Moving())
}

func TestATreeAlongsideIsNotHeldUp(t *testing.T) {
	r := newRig(t)
	r.robot("a", at.Behavior{StopTime: time.Second})
	b := r.robot("b", at.Behavior{})
	r.start(`<Move robot="a"/>`)
	other := r.tree
	r.start(`<Repeat num_cycles="2"><Move robot="b"/></Repeat>`)
	require.NoError(t, other.Halt())
	b.Goals()[0].Succeed(nil)
	r.run(0)
	assert.Len(t, b.Goals(), 2)
}

func TestATicksCancelsLeaveBeforeItsGoalsEvenAcrossBranches(t *testing.T) {
	r := newRig(t)
	r.robot("a", at.Behavior{})
	r.robot("b", at.Behavior{})
	r.start(`<ParallelAll max_failures="2"><Sequence><Sleep msec="100"/><Move robot="b"/></Sequence>
		<Timeout msec="100"><Move robot="a"/></Timeout></ParallelAll>`)
	var requests []string
	r.Network.SetFaults(func(p memory.Packet) memory.Fate {
		if at.GoalRequest.Is(p) || at.CancelRequest.Is(p) {
			requests = append(requests, p.Name)
		}
		return memory.Fate{}
	})
	r.run(100 * ms)
	assert.Equal(t, []string{"/a/_action/cancel_goal", "/b/_action/send_goal"}, requests)
}

func TestANodeThatBreaksAsItStartsSendsNothing(t *testing.T) {
	r := newRig(t)
	a := r.robot("a", at.Behavior{})
	r.start(`<Parallel><Move/><Move fault="true"/></Parallel>`)
	require.Error(t, r.err)
	r.run(time.Minute)
	assert.Empty(t, a.Goals())
}

func TestOnlyACancelThatThisTreeAskedForIsSuccess(t *testing.T) {
	r := newRig(t)
	a, b := r.robot("a", at.Behavior{}), r.robot("b", at.Behavior{})
	client, err := r.owner.Client("a", at.Fibonacci)
	require.NoError(t, err)
	r.start(`<Parallel><Repeat num_cycles="2"><Move robot="a"/></Repeat><Move robot="b"/></Parallel>`)
	goals.Of(r.tree).CancelAction(client)
	r.run(0)
	require.Len(t, a.Goals(), 2)
	assert.Equal(t, 1, b.Moving())

	a.Goals()[1].Canceled(nil)
	r.run(0)
	assert.Equal(t, "/a canceled the goal on someone else's request", r.failure())
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	r := newRig(t)
	r.robot("a", at.Behavior{Execute: func(g *action.ServerGoal) { g.Feedback(nil) }})
	r.start(`<Parallel><Move/><Move/></Parallel>`)
	assert.Zero(t, testing.AllocsPerRun(100, func() { r.status, r.err = r.tree.Tick() }))
	assert.Equal(t, bt.Running, r.status)
}

func TestAWaitingGoalDoesNotSlipOutBehindADrainOrAClose(t *testing.T) {
	for _, end := range []func(*action.Owner){
		func(o *action.Owner) { o.Drain(func([]action.Unconfirmed) {}) },
		func(o *action.Owner) { _ = o.Close() },
	} {
		r := newRig(t)
		r.robot("a", at.Behavior{StopTime: time.Second})
		b := r.robot("b", at.Behavior{})
		r.start(`<Sequence><Move robot="b" _skipIf="true"/><Fallback><Timeout msec="100"><Move robot="a"/></Timeout><Move robot="b"/></Fallback></Sequence>`)
		r.run(100 * ms)
		end(r.owner)
		r.run(time.Minute)
		assert.Empty(t, b.Goals())
	}
}

func TestAFleetThatStartsOverWaitsAsOne(t *testing.T) {
	const fleet = 100
	r := newRig(t)
	var moves strings.Builder
	for i := range fleet {
		r.robot(fmt.Sprint("r", i), at.Behavior{StopTime: time.Duration(fleet-i) * ms})
		fmt.Fprintf(&moves, `<Move robot="r%d"/>`, i)
	}
	r.start(`<Parallel><Sleep msec="9000"/><RetryUntilSuccessful num_attempts="2">
		<Timeout msec="500"><Parallel>` + moves.String() + `</Parallel></Timeout></RetryUntilSuccessful></Parallel>`)
	r.run(500 * ms)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	r.run((fleet - 1) * ms)
	runtime.ReadMemStats(&after)
	assert.Less(t, after.Mallocs-before.Mallocs, uint64(fleet*fleet), "each new goal follows each halted one")
}
