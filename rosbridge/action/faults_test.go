package action_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/action"
	at "bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/memory"
)

func TestACancelThatArrivesBeforeItsGoalIsRepeated(t *testing.T) {
	for name, faults := range map[string]at.Fates{
		"slow goal":                    {at.GoalRequest: late(3 * time.Second)},
		"slow goal, no ack":            {at.GoalRequest: late(3 * time.Second), at.Ack: lost},
		"slow goal, no ack, no status": {at.GoalRequest: late(3 * time.Second), at.Ack: lost, at.Status: lost},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			robot := r.robot(at.Behavior{})
			bystander := r.sendFrom(r.newOwner("other", action.Options{}))
			r.faults(faults)
			g := r.send()
			g.Cancel()
			r.Advance(4 * time.Second)
			r.outcome(g, action.Canceled)
			assert.Equal(t, 1, robot.Moving())
			assert.Nil(t, bystander.Outcome())
		})
	}
}

func TestALateAcceptanceIsCancelledAtOnce(t *testing.T) {
	r := newRig(t)
	robot := r.robot(at.Behavior{})
	const delay = time.Minute + 123*time.Millisecond
	r.faults(at.Fates{at.GoalRequest: late(delay)})
	g := r.send()
	r.Advance(action.DefaultAckTimeout - 1)
	assert.Nil(t, g.Outcome())
	r.Advance(1)
	assert.Equal(t, "/move did not acknowledge the goal within 10s", r.outcome(g, action.NoAck).Reason)
	assert.Equal(t, []*action.Goal{g}, r.owner.Stopping())

	r.Advance(delay - action.DefaultAckTimeout)
	require.Len(t, robot.Goals(), 1)
	assert.Equal(t, action.StatusCanceled, robot.Goals()[0].Status())
	assert.Empty(t, r.owner.Stopping())
}

func TestAGoalThatNeverArrivedIsNotSentAgainAndIsLetGoInTheEnd(t *testing.T) {
	r := newRig(t)
	r.robot(at.Behavior{})
	sent := r.count(at.GoalRequest, at.Fates{at.GoalRequest: lost})
	g := r.send()
	r.Advance(time.Hour)
	r.outcome(g, action.NoAck)
	assert.Equal(t, 1, *sent)
	assert.Empty(t, r.owner.Stopping())
}

func TestDrainSaysWhyAStopIsUnconfirmed(t *testing.T) {
	for why, c := range map[string]struct {
		behavior at.Behavior
		faults   at.Fates
		quit     bool
	}{
		"the server refused the cancel request":                        {behavior: at.Behavior{RefuseCancel: true}},
		"the server accepted the cancel request and is still stopping": {behavior: at.Behavior{StopTime: time.Hour}},
		"the server did not answer the cancel request":                 {faults: at.Fates{at.CancelRequest: lost}},
		"the server never acknowledged it":                             {faults: at.Fates{at.GoalRequest: lost}},
		"the server has gone":                                          {quit: true},
	} {
		r := newRig(t)
		robot := r.robot(c.behavior)
		r.faults(c.faults)
		g := r.send()
		wait := action.DefaultStopTimeout
		if c.quit {
			require.NoError(t, robot.Link.Close())
			wait = time.Second
		}
		unconfirmed, took := r.drain(r.owner)
		assert.Equal(t, []action.Unconfirmed{{Action: "/move", ID: g.ID(), Why: why}}, unconfirmed)
		assert.Equal(t, wait, took, why)
	}
}

func TestCancelsGoOutTogether(t *testing.T) {
	r := newRig(t)
	robot := r.robot(at.Behavior{StopTime: 50 * time.Millisecond})
	for range 20 {
		r.send()
	}
	unconfirmed, took := r.drain(r.owner)
	assert.Empty(t, unconfirmed)
	assert.Equal(t, 50*time.Millisecond, took)
	assert.Zero(t, robot.Moving())
}

func TestLostCancelsAreRepeatedBeyondTheDrain(t *testing.T) {
	r := newRig(t)
	robot := r.robot(at.Behavior{})
	for range 30 {
		r.send()
	}
	r.faults(at.Fates{at.CancelRequest: lost})
	unconfirmed, _ := r.drain(r.owner)
	assert.Len(t, unconfirmed, 30)
	r.faults(nil)
	r.Advance(2 * time.Second)
	assert.Zero(t, robot.Moving())
}

func TestADeadServerFailsItsGoals(t *testing.T) {
	r := newRig(t)
	robot := r.robot(at.Behavior{})
	g := r.send()
	robot.Link.Kill()
	r.Advance(memory.Lease + time.Second)
	assert.Equal(t, "the server of /move died or was cut off before the goal ended", r.outcome(g, action.ServerLost).Reason)
	unconfirmed, took := r.drain(r.owner)
	assert.Empty(t, unconfirmed, "the outcome has said it all")
	assert.Zero(t, took)

	r.robot(at.Behavior{})
	r.Advance(time.Second)
	assert.Empty(t, r.owner.Stopping(), "a new server settles the matter")
}

func TestARespawnIsNoticedWhileTheOldServerIsStillOnTheGraph(t *testing.T) {
	for name, faults := range map[string]at.Fates{"accepted": nil, "unacknowledged": {at.GoalRequest: lost}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			old := r.robot(at.Behavior{})
			r.faults(faults)
			g := r.send()
			old.Link.Kill()
			r.faults(at.Fates{at.Result: lost}) // the reply path is matched late
			respawned := r.robot(at.Behavior{})
			r.Advance(100 * time.Millisecond)
			r.faults(nil)
			r.Advance(500 * time.Millisecond)
			assert.Equal(t, "the server of /move restarted and does not know the goal", r.outcome(g, action.ServerRestarted).Reason)

			next := r.send()
			r.Advance(time.Minute)
			assert.Nil(t, next.Outcome(), "the old server's expiry is nothing to the new one's goal")
			assert.Len(t, respawned.Goals(), 1)
		})
	}
}

func TestAGoalIsStoppedWhenASecondServerDeniesIt(t *testing.T) {
	r := newRig(t)
	first := r.robot(at.Behavior{})
	g := r.send()
	r.robot(at.Behavior{})
	r.Advance(time.Second)
	r.outcome(g, action.ServerRestarted)
	assert.Zero(t, first.Moving())
}

func TestAShortPartitionDoesNoHarm(t *testing.T) {
	for _, cut := range []time.Duration{time.Second, memory.Lease + 500*time.Millisecond} {
		r := newRig(t)
		robot := r.robot(at.Behavior{})
		g := r.send()
		robot.Link.Disconnect()
		succeedAtOnce(robot.Goals()[0])
		r.Advance(cut)
		robot.Link.Reconnect()
		r.Advance(100 * time.Millisecond)
		assert.NotNil(t, r.outcome(g, action.Succeeded).Result)
	}
}

func TestAGoalBehindALongPartitionIsCancelledWhenItHeals(t *testing.T) {
	r := newRig(t)
	robot := r.robot(at.Behavior{})
	g := r.send()
	robot.Link.Disconnect()
	r.Advance(time.Hour)
	r.outcome(g, action.ServerLost)
	require.Equal(t, 1, robot.Moving())
	robot.Link.Reconnect()
	r.Advance(0)
	assert.Zero(t, robot.Moving())
	assert.Equal(t, action.Ended, g.State())
}

func TestAResultThatNeverComesIsAskedForAndThenDoneWithout(t *testing.T) {
	r := newRig(t)
	r.robot(at.Behavior{Execute: succeedAtOnce})
	asked := r.count(at.ResultRequest, at.Fates{at.Result: lost})
	g := r.send()
	assert.Equal(t, action.Ended, g.State())
	r.Advance(action.DefaultAckTimeout)
	o := r.outcome(g, action.Succeeded)
	assert.Nil(t, o.Result)
	assert.Equal(t, "/move completed the goal, but never sent its result", o.Reason)
	assert.Greater(t, *asked, 3)
}

func TestAnExpiredResultFallsBackOnTheLastStatus(t *testing.T) {
	abort := func(g *action.ServerGoal) { g.Abort(nil) }
	for kind, status := range map[action.Kind]memory.Fate{action.Aborted: {}, action.Forgotten: lost} {
		r := newRig(t)
		r.robot(at.Behavior{Execute: abort, Retention: 1})
		r.faults(at.Fates{at.ResultRequest: late(time.Millisecond), at.Status: status})
		g := r.send()
		r.Advance(100 * time.Millisecond)
		assert.Nil(t, r.outcome(g, kind).Result)
	}
}

func TestAnEndThatWasMissedAltogetherIsFoundOut(t *testing.T) {
	r := newRig(t)
	robot := r.robot(at.Behavior{})
	g := r.send()
	r.Advance(time.Hour)
	r.faults(at.Fates{at.Status: lost, at.Result: lost})
	succeedAtOnce(robot.Goals()[0])
	r.faults(nil)
	r.Advance(time.Minute)
	r.outcome(g, action.Succeeded)
}

func TestAServerThatComesBackGetsNoNewGoalUntilTheOldOneHasStopped(t *testing.T) {
	r := newRig(t)
	robot := r.robot(at.Behavior{StopTime: time.Second})
	r.send()
	robot.Link.Disconnect()
	r.Advance(time.Minute)
	retry := r.send()
	robot.Link.Reconnect()
	r.Advance(time.Second - 1)
	assert.Equal(t, action.Queued, retry.State())
	r.Advance(1)
	assert.Equal(t, action.Running, retry.State())
	assert.Equal(t, 1, robot.Moving())
}

func TestADrainOutlastsALongLineOfCancelsOnlyWhileTheServerAnswers(t *testing.T) {
	for fate, wantUnconfirmed := range map[memory.Fate]int{late(300 * time.Millisecond): 0, lost: 400} {
		r := newRig(t)
		robot := r.robot(at.Behavior{})
		for range 400 {
			r.send()
		}
		r.faults(at.Fates{at.CancelRequest: fate})
		start, calls := r.Clock.Now(), 0
		r.owner.Drain(func(unconfirmed []action.Unconfirmed) {
			calls++
			assert.Len(t, unconfirmed, wantUnconfirmed)
			assert.Equal(t, wantUnconfirmed, robot.Moving())
			assert.Equal(t, fate == lost, r.Clock.Now().Sub(start) == action.DefaultStopTimeout)
		})
		r.Advance(time.Minute)
		assert.Equal(t, 1, calls)
	}
}
