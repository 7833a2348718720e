package executor_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/action/actiontest"
)

var (
	prompt   = actiontest.Behavior{}
	sluggish = actiontest.Behavior{StopTime: time.Second}
	stubborn = actiontest.Behavior{RefuseCancel: true}
)

func TestResultTellsHowTheTreeEnded(t *testing.T) {
	inWorld(t, prompt, func(t *testing.T, w *world) {
		w.write("t.xml",
			"Add", `<Script code="sum := a + b.x"/>`,
			"Drive", drive,
			"Panic", `<Parallel>`+drive+`<Sequence><Sleep msec="100"/><Crash/></Sequence></Parallel>`)
		w.start()

		r := w.ended(w.execute("Add", "{a: 1, b: {x: 2}}"), action.Succeeded)
		assert.Equal(t, `{"a":1,"b":{"x":2},"sum":3}`, r.Blackboard)

		goal := w.execute("Drive", "")
		assert.Equal(t, "{state: running, running_nodes: [drive]}", unquoted(goal.Feedback()))
		w.robot.Goals()[0].Abort(nil)
		r = w.ended(goal, action.Aborted)
		assert.Equal(t, []string{"FAILURE", "drive"}, []string{r.Status, r.FailedNode})
		assert.Contains(t, r.FailedAt, "t.xml:3:")
		assert.Contains(t, r.Reason, "/drive")

		goal = w.execute("Panic", "")
		w.Advance(100 * time.Millisecond)
		r = w.ended(goal, action.Aborted)
		assert.Equal(t, []string{"ERROR", "panic: boom"}, []string{r.Status, r.Reason})
		assert.Contains(t, r.FailedNode, "Crash")
		assert.Len(t, w.robot.Goals(), 2)
		assert.Zero(t, w.robot.Moving(), "a panic halts the whole tree")

		w.ended(w.execute("Add", "{a: 1, b: {x: 2}}"), action.Succeeded)
	})
}

func TestBadGoalsAreAbortedWithTheCause(t *testing.T) {
	inWorld(t, prompt, func(t *testing.T, w *world) {
		w.write("t.xml", "Rest", `<Sleep msec="{time}"/>`, "Other", `<AlwaysSuccess/>`)
		w.start()
		for _, c := range [][3]string{
			{"Rst", "", `did you mean "Rest"?`},
			{"", "", "could be Rest in"},
			{"Rest", "[1]", "must be a YAML map"},
			{"Rest", "{time:5}", "needs a space after the colon"},
			{"Rest", "{time: 1, time: 2}", "already defined"},
			{"Rest", "{time: soon}", "cannot set time"},
		} {
			r := w.ended(w.execute(c[0], c[1]), action.Aborted)
			assert.Equal(t, "ERROR", r.Status)
			assert.Contains(t, r.Reason, c[2])
		}
	})
}

func TestOnlyGlobalKeysOutlastARun(t *testing.T) {
	inWorld(t, prompt, func(t *testing.T, w *world) {
		w.write("t.xml", "Count", `<Script code="@runs += 1; seen := @runs"/>`)
		w.start()
		assert.Equal(t, `{"left_over":true,"seen":1}`, w.ended(w.execute("", `{"@runs": 0, left_over: true}`), action.Succeeded).Blackboard)
		assert.Equal(t, `{"seen":2}`, w.ended(w.execute("", ""), action.Succeeded).Blackboard)
	})
}

func TestCancelEndsTheGoalOnceTheRobotHasStopped(t *testing.T) {
	inWorld(t, sluggish, func(t *testing.T, w *world) {
		w.write("t.xml", "Main", `<RetryUntilSuccessful num_attempts="-1">`+drive+`</RetryUntilSuccessful>`)
		w.start()
		goal := w.execute("Main", "")
		goal.Cancel()
		w.Advance(time.Second - time.Millisecond)
		assert.Nil(t, goal.Outcome())
		w.Advance(time.Millisecond)
		assert.Equal(t, "STOPPED", w.ended(goal, action.Canceled).Status)
		w.Advance(time.Minute)
		assert.Len(t, w.robot.Goals(), 1, "a stop is final")
	})
}

func TestCancelThatRacesWithTheEndIsStillCanceled(t *testing.T) {
	inWorld(t, sluggish, func(t *testing.T, w *world) {
		w.write("t.xml", "Main", `<Timeout msec="100">`+drive+`</Timeout>`)
		w.start()
		goal := w.execute("Main", "")
		w.Advance(500 * time.Millisecond)
		goal.Cancel()
		w.Advance(time.Second)
		assert.Equal(t, "FAILURE", w.ended(goal, action.Canceled).Status)
	})
}

func TestUnconfirmedStopAbortsAndShowsInDiagnostics(t *testing.T) {
	inWorld(t, stubborn, func(t *testing.T, w *world) {
		w.write("t.xml", "Main", drive)
		w.start()
		type status struct {
			Level   int
			Message string
		}
		latest := make(chan status, 100)
		_, err := rosbridge.Subscribe(w.Node("monitor"), "/diagnostics", "diagnostic_msgs/msg/DiagnosticArray", reliable,
			func(m struct{ Status []status }) { latest <- m.Status[0] })
		require.NoError(t, err)
		diagnose := func() (s status) {
			for w.Advance(time.Second); len(latest) > 0; {
				s = <-latest
			}
			return s
		}

		goal := w.execute("Main", "")
		assert.Equal(t, status{0, "running"}, diagnose())
		goal.Cancel()
		w.Advance(action.DefaultStopTimeout)
		r := w.ended(goal, action.Aborted)
		require.Len(t, r.UnconfirmedStops, 1)
		assert.Contains(t, r.UnconfirmedStops[0], "/drive")
		assert.Equal(t, 2, diagnose().Level)
		assert.False(t, w.trigger("stop").Success)

		w.arrive()
		assert.Equal(t, status{0, "idle"}, diagnose())
	})
}

func TestPauseStopsGoalsKeepsThePlaceAndFreezesTime(t *testing.T) {
	inWorld(t, sluggish, func(t *testing.T, w *world) {
		w.write("t.xml", "Main", `<Timeout msec="5000"><Sequence><Script code="starts += 1"/>`+drive+`</Sequence></Timeout>`)
		w.start()
		assert.Equal(t, "no mission is running", w.trigger("pause").Message)
		goal := w.execute("Main", "starts: 0")

		require.True(t, w.trigger("pause").Success)
		assert.Zero(t, w.robot.Moving(), "the answer waits for the robot")
		assert.Equal(t, "{state: paused, running_nodes: [drive]}", unquoted(goal.Feedback()))
		w.Advance(time.Hour)
		require.True(t, w.trigger("resume").Success)
		assert.Equal(t, 1, w.robot.Moving())
		assert.Len(t, w.robot.Goals(), 2)
		w.Advance(4 * time.Second)
		w.arrive()
		assert.Equal(t, `{"starts":1}`, w.ended(goal, action.Succeeded).Blackboard)
	})
}

func TestPauseThatTheRobotIgnoresFails(t *testing.T) {
	inWorld(t, stubborn, func(t *testing.T, w *world) {
		w.write("t.xml", "Main", drive)
		w.start()
		w.execute("Main", "")
		r := w.trigger("pause")
		assert.False(t, r.Success)
		assert.Contains(t, r.Message, "/drive")
	})
}

func TestTreeTimeFollowsTheClockTopic(t *testing.T) {
	inWorld(t, prompt, func(t *testing.T, w *world) {
		w.write("t.xml", "Main", `<Timeout msec="10000">`+drive+`</Timeout>`)
		w.start("use_sim_time:=true")
		clock := publisher(w, "/clock", "rosgraph_msgs/msg/Clock")
		goal := w.execute("Main", "")
		for _, seconds := range []string{"0", "5000", "5006", "5006", "100", "103"} {
			clock("{clock: {sec: " + seconds + "}}")
			w.Advance(time.Minute)
			require.Nil(t, goal.Outcome(), seconds)
		}
		clock("{clock: {sec: 104}}")
		assert.Contains(t, w.ended(goal, action.Aborted).FailedNode, "Timeout")
		assert.Zero(t, w.robot.Moving())
	})
}

func TestLifecycle(t *testing.T) {
	inWorld(t, sluggish, func(t *testing.T, w *world) {
		w.write("t.xml", "Main", drive)
		w.start("autostart:=false", "tree:=Main")
		w.ended(w.execute("Main", ""), action.Rejected)
		w.transition("configure")
		assert.Equal(t, []string{"Main"}, w.list())
		assert.Zero(t, w.robot.Moving())

		w.transition("activate")
		assert.Equal(t, 1, w.robot.Moving(), "the parameter tree runs at the first activation")
		w.transition("deactivate")
		assert.Zero(t, w.robot.Moving())
		w.transition("activate")
		assert.Zero(t, w.robot.Moving(), "and not at later ones")

		goal := w.execute("Main", "")
		w.transition("deactivate")
		assert.Equal(t, "the node was deactivated", w.ended(goal, action.Aborted).Reason)
		w.transition("cleanup")
		assert.Empty(t, w.list())
	})
}

func TestCloseStopsTheRobotAndAnswersTheClient(t *testing.T) {
	inWorld(t, sluggish, func(t *testing.T, w *world) {
		w.write("t.xml", "Main", drive)
		w.start()
		goal := w.execute("Main", "")
		w.executor.Close()
		assert.Zero(t, w.robot.Moving())
		assert.Equal(t, "the node is shutting down", w.ended(goal, action.Aborted).Reason)
	})
}

func TestStartTreeTakesAFileAndAPayload(t *testing.T) {
	inWorld(t, prompt, func(t *testing.T, w *world) {
		w.write("t.xml", "Main", `<Precondition if="go" else="FAILURE">`+drive+`</Precondition>`)
		w.start("behavior_trees:=[]", "tree:="+w.dir+"/t.xml", "payload:={go: true}", "second_gaol:=queue")
		assert.Equal(t, 1, w.robot.Moving())
		assert.True(t, w.logged(`did you mean "second_goal"?`))
		assert.Equal(t, "missions stopped: 1", w.trigger("stop").Message)
		assert.Zero(t, w.robot.Moving())
	})
}
