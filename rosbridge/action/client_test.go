package action_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/action"
	at "bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/memory"
)

func TestAGoalRunsGivesFeedbackAndSucceeds(t *testing.T) {
	r := newRig(t)
	robot := r.robot(at.Behavior{})
	g := r.send()
	served := robot.Goals()[0]
	assert.Equal(t, g.ID(), served.ID())
	assert.Equal(t, "{order: 7}", served.Goal().String())
	assert.Equal(t, action.Running, g.State())
	assert.Nil(t, g.Feedback())

	served.Feedback("{sequence: [1]}")
	r.Advance(24 * time.Hour)
	assert.Nil(t, g.Outcome(), "nothing limits how long a goal runs")
	assert.Equal(t, "{sequence: [1]}", g.Feedback().String())
	assert.Same(t, g.Feedback(), g.Feedback())

	served.Succeed("{sequence: [1, 2]}")
	r.Advance(0)
	o := r.outcome(g, action.Succeeded)
	assert.Equal(t, "{sequence: [1, 2]}", o.Result.String())
	assert.Empty(t, o.Reason)
	assert.Equal(t, action.Ended, g.State())
}

func TestFailuresNameTheActionAndTheCause(t *testing.T) {
	for reason, c := range map[string]struct {
		behavior at.Behavior
		kind     action.Kind
	}{
		"/move rejected the goal": {at.Behavior{Reject: true}, action.Rejected},
		"/move aborted the goal":  {at.Behavior{Execute: func(g *action.ServerGoal) { g.Abort(nil) }}, action.Aborted},
		"/move canceled the goal on someone else's request": {
			at.Behavior{Execute: func(g *action.ServerGoal) { g.Canceled(nil) }}, action.Canceled},
		"/move is served as nav2_msgs/action/Spin, not as " + at.Fibonacci: {at.Behavior{Type: "nav2_msgs/action/Spin"}, action.NoServer},
	} {
		r := newRig(t)
		r.robot(c.behavior)
		g := r.send()
		r.Advance(action.DefaultServerWait)
		assert.Equal(t, reason, r.outcome(g, c.kind).Reason)
	}
}

func TestAGoalOfTheWrongTypeIsNotSent(t *testing.T) {
	r := newRig(t)
	robot := r.robot(at.Behavior{})
	c := r.client(r.owner)
	g := c.NewGoal(c.Type().Result.Default(), action.GoalOptions{})
	g.Send()
	r.Advance(0)
	r.outcome(g, action.SendFailed)
	assert.Empty(t, robot.Goals())
}

func TestClientsAreSharedByResolvedName(t *testing.T) {
	r := newRig(t)
	o := action.NewOwner(r.Node("remapped", "-r", "go:=/move"), action.Options{})
	c, err := o.Client("go", "example_interfaces/Fibonacci")
	require.NoError(t, err)
	assert.Same(t, r.client(o), c)
	assert.False(t, c.Ready())
	r.robot(at.Behavior{})
	assert.True(t, c.Ready())
}

func TestAThousandGoalsGetThroughQueuesOfTen(t *testing.T) {
	r := newRig(t)
	robot := r.robot(at.Behavior{Retention: 1})
	r.faults(at.Fates{at.Status: lost}) // so that only the first result request can tell
	var goals []*action.Goal
	for range 1000 {
		goals = append(goals, r.sendFrom(r.owner))
	}
	r.Advance(0)
	require.Equal(t, 1000, robot.Moving())

	for _, g := range robot.Goals()[:500] {
		succeedAtOnce(g)
	}
	r.Advance(0)
	for _, g := range goals[:500] {
		require.NotNil(t, r.outcome(g, action.Succeeded).Result)
	}
	unconfirmed, took := r.drain(r.owner)
	assert.Empty(t, unconfirmed)
	assert.Zero(t, took, "no cancel was dropped and repeated")
	assert.Zero(t, robot.Moving())
}

func TestACancelOvertakesQueuedGoals(t *testing.T) {
	r := newRig(t)
	robot := r.robot(at.Behavior{})
	first := r.send()
	r.faults(at.Fates{at.GoalRequest: late(time.Millisecond), at.CancelRequest: late(time.Millisecond)})
	for range 100 {
		r.sendFrom(r.owner)
	}
	first.Cancel()
	r.Advance(time.Millisecond)
	r.outcome(first, action.Canceled)
	assert.Less(t, len(robot.Goals()), 10)
}

func TestQueuedGoalsOutwaitASlowServerButNotAStuckOne(t *testing.T) {
	for delay, want := range map[time.Duration]action.Kind{3 * time.Second: action.Succeeded, time.Hour: action.NoServer} {
		r := newRig(t)
		r.robot(at.Behavior{Execute: succeedAtOnce})
		r.faults(at.Fates{at.GoalRequest: late(delay), at.ResultRequest: late(delay), at.CancelRequest: late(delay)})
		var last *action.Goal
		for range 50 {
			last = r.sendFrom(r.owner)
		}
		r.Advance(40 * time.Second)
		r.outcome(last, want)
	}
}

func TestRunningGoalsCostAlmostNoTraffic(t *testing.T) {
	r := newRig(t)
	r.robot(at.Behavior{})
	r.send()
	packets := 0
	r.Network.SetFaults(func(memory.Packet) memory.Fate { packets++; return memory.Fate{} })
	r.Advance(9 * time.Second)
	assert.Zero(t, packets)
	r.Advance(time.Hour)
	assert.Less(t, packets, 90, "about one a minute")
}

// Each part is delivered, lost for a while, late or repeated, in every combination.
func TestAnyOrderTwiceOrNever(t *testing.T) {
	parts := []at.Part{at.Ack, at.Status, at.Feedback, at.Result}
	fates := []memory.Fate{{}, lost, late(30 * time.Millisecond), {Repeat: 70 * time.Millisecond}}
	for combination := range 256 {
		t.Run(fmt.Sprint(combination), func(t *testing.T) {
			r := newRig(t)
			robot := r.robot(at.Behavior{Execute: func(g *action.ServerGoal) {
				g.Feedback(nil)
				r.Clock.AfterFunc(10*time.Millisecond, func() { succeedAtOnce(g) })
			}})
			faults := at.Fates{}
			for i, part := range parts {
				faults[part] = fates[combination>>(2*i)&3]
			}
			sent := r.count(at.GoalRequest, faults)
			g := r.send()
			r.Advance(500 * time.Millisecond)
			delete(faults, at.Result)
			r.Advance(time.Minute)
			assert.NotNil(t, r.outcome(g, action.Succeeded).Result)
			assert.Equal(t, 1, *sent)
			assert.Len(t, robot.Goals(), 1)
		})
	}
}

func TestCancelOlderHitsEveryonesOlderGoalsOnly(t *testing.T) {
	r := newRig(t)
	r.robot(at.Behavior{})
	theirs := r.sendFrom(r.newOwner("other", action.Options{}))
	r.Advance(time.Second)
	stamp := r.Clock.Now()
	r.Advance(time.Second)
	newer := r.send()

	r.faults(at.Fates{at.CancelRequest: lost})
	var answers []error
	r.client(r.owner).CancelOlder(stamp, action.GoalOptions{}, func(err error) { answers = append(answers, err) })
	r.faults(nil)
	r.Advance(time.Minute)
	assert.Equal(t, []error{nil}, answers)
	r.outcome(theirs, action.Canceled)

	r.client(r.owner).CancelOlder(time.Unix(0, 0), action.GoalOptions{}, func(error) {})
	r.Advance(time.Minute)
	assert.Nil(t, newer.Outcome(), "a zero stamp must not mean all goals")
}

func TestCancelOlderReportsAnAbsentOrSilentServer(t *testing.T) {
	r := newRig(t)
	var answer error
	sweep := func() (stop func()) {
		return r.client(r.owner).CancelOlder(r.Clock.Now(), action.GoalOptions{}, func(err error) { answer = err })
	}
	sweep()()
	r.Advance(time.Minute)
	require.NoError(t, answer, "it was stopped")
	sweep()
	r.Advance(time.Minute)
	require.EqualError(t, answer, "no server for /move appeared within 5s")
	r.robot(at.Behavior{})
	r.faults(at.Fates{at.CancelReply: lost})
	sweep()
	r.Advance(time.Minute)
	require.EqualError(t, answer, "/move did not answer the cancel request within 10s")
}

func TestClosingTheOwnerConcludesEveryGoal(t *testing.T) {
	r := newRig(t)
	r.robot(at.Behavior{})
	running := r.send()
	c := r.client(r.owner)
	require.NoError(t, r.owner.Close())
	r.outcome(running, action.ServerLost)
	after := c.NewGoal(nil, action.GoalOptions{})
	after.Send()
	r.outcome(after, action.Withdrawn)
	_, err := r.owner.Client("move", at.Fibonacci)
	assert.Error(t, err)
}

func TestResultRequestsKeepFlowingWhenAnswersComeOneByOne(t *testing.T) {
	r := newRig(t)
	r.robot(at.Behavior{Execute: succeedAtOnce})
	asked := r.count(at.ResultRequest, at.Fates{at.ResultRequest: late(time.Millisecond), at.Status: lost})
	var last *action.Goal
	for range 100 {
		last = r.sendFrom(r.owner)
	}
	r.Advance(time.Second)
	r.outcome(last, action.Succeeded)
	assert.Less(t, *asked, 130)
}

func TestTheWaitForAServerOutlastsTheDiscoveryOfAFleet(t *testing.T) {
	r := newRig(t)
	var goals []*action.Goal
	for i := range 4 {
		c, err := r.owner.Client(fmt.Sprint("robot", i), at.Fibonacci)
		require.NoError(t, err)
		goals = append(goals, c.NewGoal(nil, action.GoalOptions{}))
		goals[i].Send()
	}
	for i := range 3 {
		r.Advance(4 * time.Second)
		at.NewRobot(t, r.Graph, fmt.Sprint("robot", i), at.Behavior{Execute: succeedAtOnce})
		r.Advance(0)
		r.outcome(goals[i], action.Succeeded)
	}
	r.Advance(action.DefaultServerWait)
	r.outcome(goals[3], action.NoServer)
}
