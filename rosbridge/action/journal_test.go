package action_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/action"
	at "bt_executor/rosbridge/action/actiontest"
)

// Owner.Close without a drain stands in for SIGKILL: it cancels nothing and frees the file's lock.

type journalRig struct {
	*rig
	dir string
}

func newJournalRig(t *testing.T) journalRig {
	return journalRig{newRig(t), filepath.Join(t.TempDir(), "goals")}
}

func (r journalRig) start(name string) *action.Owner {
	return r.newOwner(name, action.Options{JournalDir: r.dir})
}

// crash runs an executor that is killed with a goal under way.
func (r journalRig) crash(name string) {
	o := r.start(name)
	r.sendFrom(o)
	r.Advance(0)
	require.NoError(r.t, o.Close())
}

func (r journalRig) files() []string {
	files, err := filepath.Glob(filepath.Join(r.dir, "*"))
	require.NoError(r.t, err)
	return files
}

func TestASuccessorCancelsItsPredecessorsGoalsAndNoOneElses(t *testing.T) {
	r := newJournalRig(t)
	robot := r.robot(at.Behavior{})
	twin := r.start("arm")
	r.sendFrom(twin)
	r.crash("base")
	t.Setenv("ROS_DOMAIN_ID", "77")
	r.crash("arm")
	t.Setenv("ROS_DOMAIN_ID", "0")
	r.crash("arm")
	require.Equal(t, 4, robot.Moving())

	unconfirmed, _ := r.drain(r.start("arm"))
	assert.Empty(t, unconfirmed)
	assert.Equal(t, 3, robot.Moving())
	assert.Equal(t, action.StatusCanceled, robot.Goals()[3].Status())
}

func TestACleanRunLeavesNoFileAndASmallOneMeanwhile(t *testing.T) {
	r := newJournalRig(t)
	r.robot(at.Behavior{Execute: succeedAtOnce})
	o := r.start("arm")
	for range 100 {
		r.sendFrom(o)
		r.Advance(0)
	}
	info, err := os.Stat(r.files()[0])
	require.NoError(t, err)
	assert.LessOrEqual(t, info.Size(), int64(512))
	require.NoError(t, o.Close())
	assert.Empty(t, r.files())
}

func TestAPredecessorsGoalIsCancelledHoweverLateItIsAccepted(t *testing.T) {
	r := newJournalRig(t)
	robot := r.robot(at.Behavior{})
	r.faults(at.Fates{at.GoalRequest: late(30 * time.Second)})
	r.crash("arm")
	r.start("arm")
	r.Advance(30 * time.Second)
	require.Len(t, robot.Goals(), 1)
	assert.Zero(t, robot.Moving())
}

func TestAGoalIsHandedOnUntilItsServerIsBack(t *testing.T) {
	r := newJournalRig(t)
	robot := r.robot(at.Behavior{})
	r.crash("arm")
	robot.Link.Disconnect()
	r.Advance(time.Minute)
	for _, wait := range []time.Duration{action.DefaultServerWait, 0} {
		o := r.start("arm")
		unconfirmed, took := r.drain(o)
		assert.Empty(t, unconfirmed)
		assert.Equal(t, wait, took, "only the first successor waits for discovery")
		require.NoError(t, o.Close())
	}
	r.start("arm")
	robot.Link.Reconnect()
	r.Advance(0)
	assert.Zero(t, robot.Moving())
}

func TestAGoalWhoseServerNeverReturnsIsDroppedAfterADay(t *testing.T) {
	r := newJournalRig(t)
	robot := r.robot(at.Behavior{})
	o := r.start("arm")
	r.sendFrom(o)
	robot.Link.Kill()
	r.Advance(time.Minute)
	require.NoError(t, o.Close())
	require.Len(t, r.files(), 1)
	r.Advance(25 * time.Hour)
	require.NoError(t, r.start("arm").Close())
	assert.Empty(t, r.files())
}

func TestADamagedJournalCancelsOnlyWhatItClearlyNames(t *testing.T) {
	r := newJournalRig(t)
	robot := r.robot(at.Behavior{})
	r.send()
	r.crash("arm")
	data, err := os.ReadFile(r.files()[0])
	require.NoError(t, err)
	everyone := strings.Replace(string(data), robot.Goals()[1].ID().String(), action.ID{}.String(), 1)
	require.NoError(t, os.WriteFile(r.files()[0], []byte(everyone+strings.Repeat("\x00\xff", 256)+string(data)+"cut sho"), 0o600))
	r.start("arm")
	r.Advance(time.Second)
	assert.Equal(t, action.StatusExecuting, robot.Goals()[0].Status())
	assert.Equal(t, action.StatusCanceled, robot.Goals()[1].Status())
}

func TestAnUnwritableJournalIsOneWarning(t *testing.T) {
	r := newJournalRig(t)
	require.NoError(t, os.WriteFile(r.dir, nil, 0o600))
	r.robot(at.Behavior{Execute: succeedAtOnce})
	g := r.sendFrom(r.start("arm"))
	r.Advance(0)
	r.outcome(g, action.Succeeded)
	assert.Equal(t, 1, r.Logs.FilterMessageSnippet("cannot keep the goal journal").Len())
}

func TestAPredecessorsGoalIsWaitedForUntilDiscoveryHasHadItsChance(t *testing.T) {
	r := newJournalRig(t)
	robot := r.robot(at.Behavior{})
	r.crash("arm")
	robot.Link.Disconnect()
	r.Advance(time.Minute)

	o := r.start("arm")
	inherited := o.Stopping()[0]
	_, err := o.Client("other", at.Fibonacci)
	require.NoError(t, err)
	r.Advance(3 * time.Second)
	assert.Positive(t, inherited.Patience(), "no server at all has been found yet")

	at.NewRobot(t, r.Graph, "other", at.Behavior{})
	r.Advance(time.Second)
	assert.Zero(t, inherited.Patience())
}
