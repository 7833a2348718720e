package history_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/history"
)

// played returns the history of a root with two leaves. Each step takes a second,
// and is a UID, the initial of a status (K for SKIPPED) and perhaps a reason.
func played(budget int, steps string) *history.History {
	outline := &monitor.Outline{Tree: "Main", Nodes: []monitor.Node{
		{Type: "Sequence", Place: "a.xml:1:1"}, {Parent: 1, Type: "Check"}, {Parent: 1, Type: "Drive", Name: "to\x1b[2J\ndock"},
	}}
	h := history.New(outline, time.Unix(0, 0).UTC(), budget)
	for i, step := range strings.Fields(steps) {
		h.Add(monitor.Transition{
			At: time.Duration(i+1) * time.Second, UID: int32(step[0] - '0'), Status: bt.Status(strings.IndexByte("IRSFK", step[1])), Reason: step[2:],
		})
	}
	return h
}

const twoRuns = "1R 2S 3R 3Fblocked 2I 3I 1F 1I 1R 2K 3R 3I 1I"

func TestStatesAtEachStep(t *testing.T) {
	h := played(history.Everything, twoRuns)
	var forwards []string
	for at := time.Duration(0); at < h.Length(); {
		next := h.Next(at)
		assert.Equal(t, at, h.Previous(next))
		at, forwards = next, append(forwards, h.States(next))
	}
	assert.Equal(t, strings.Fields("R.. RS. RSR RSF FSF Rsf RKf RKR RKH HKH"), forwards)
	assert.Empty(t, h.Reason(3, 3*time.Second))
	assert.Equal(t, "blocked", h.Reason(3, 4*time.Second))
}

func TestTimeline(t *testing.T) {
	h := played(history.Everything, twoRuns+" 1R")
	row := func(uid int, from, to time.Duration, columns int) string {
		return h.Timeline(uid, history.Window{From: from * time.Second, To: to * time.Second, Columns: columns}, 15*time.Second)
	}
	assert.Equal(t, ".Fffffff.HhhhhRr..", row(1, 0, 18, 18))
	assert.Equal(t, "..S.......K.......", row(2, 0, 18, 18))
	assert.Equal(t, "Fff", row(1, 2, 5, 3), "within a run")
	assert.Equal(t, "F", row(3, 0, 18, 1), "a failure wins a shared column")
}

func TestResultWithoutAnEnding(t *testing.T) {
	for steps, want := range map[string]monitor.Ending{
		"":                         {Status: "UNFINISHED"},
		"1R 2F":                    {Status: "UNFINISHED"},
		"1R 2F 3S 1S 1I":           {Status: "SUCCESS"},
		"1R 3R 3I 1I":              {Status: "STOPPED"},
		"1R 2Fa 3Fb 1F 1I":         {Status: "FAILURE", UID: 3, Reason: "b"},
		"1R 2Fa 1Flate":            {Status: "FAILURE", UID: 1, Reason: "late"},
		"1R 2Fa 2I 2F 1F":          {Status: "FAILURE", UID: 2},
		"1R 2Fa 3S 1S 1I 1R 3S 1F": {Status: "FAILURE", UID: 1},
	} {
		got := played(0, steps).Result()
		got.At = 0
		assert.Equal(t, want, got, steps)
	}
}

func TestBusyNodeForgetsOnlyItsOwnPast(t *testing.T) {
	h := played(30, "1R 3R 3S "+strings.Repeat("2F 2I ", 1000))
	assert.Equal(t, "R.S", h.States(10*time.Second))
	assert.Equal(t, "RFS", h.States(h.Length()))
	assert.Equal(t, 1000, h.Tally(2, h.Length()).Failures)
}

func TestClockThatStepsBackKeepsTheOrder(t *testing.T) {
	h := played(history.Everything, "1R 2R")
	h.Add(monitor.Transition{At: 0, UID: 2, Status: bt.Success})
	assert.Equal(t, "RS.", h.States(h.Length()))
	assert.Equal(t, time.Nanosecond, h.Tally(2, h.Length()).Running)
}

func TestSummary(t *testing.T) {
	var out strings.Builder
	require.NoError(t, played(0, "1R 3R 3F 3I 3R 3R 3Fblocked\x07 3I 1F 1I").WriteSummary(&out))
	assert.Equal(t, `Tree Main, started 1970-01-01 00:00:00 UTC, 10.000 s long; nodes: 3, transitions: 10

     RUNNING      LONGEST   SUCCESS   FAILURE    HALTED  NODE
     8.000 s      8.000 s         -         1         -  Sequence
     3.000 s      2.000 s         -         2         -    Drive "to\x1b[2J\ndock"
Nodes that never ran: 1

 LAST FAILED        TIMES  NODE
     7.000 s            2  Drive "to\x1b[2J\ndock": blocked`+" "+`

FAILURE after 10.000 s: blocked`+" "+`
  Sequence  a.xml:1:1
    Drive "to\x1b[2J\ndock"
`, out.String())
}
