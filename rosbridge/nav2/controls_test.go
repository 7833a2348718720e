package nav2_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
	"bt_executor/msgs"
	"bt_executor/rosbridge/nav2/nav2test"
)

func TestControlTraces(t *testing.T) {
	const ab, abc = "<A/><B/>", "<A/><B/><C/>"
	for _, c := range []struct {
		name, xml       string
		distro          msgs.Distro
		leaves          []string
		results, starts string
	}{
		{"pipeline passes over an earlier child", `<PipelineSequence><KeepRunningUntilFailure _skipIf="true"><C/></KeepRunningUntilFailure>` +
			`<ForceSuccess><A/></ForceSuccess><B/></PipelineSequence>`, msgs.Jazzy, []string{"A=RSRR", "B=RRS", "C=S"}, "RRRS", "ABA"},
		{"pipeline does not rerun a finished action", "<PipelineSequence>" + ab + "</PipelineSequence>", msgs.Jazzy, []string{"A=S", "B=RRS"}, "RRS", "AB"},
		{"pipeline fails with an earlier child", "<PipelineSequence><ForceFailure _skipIf='false'><A/></ForceFailure><B/></PipelineSequence>",
			msgs.Jazzy, []string{"A=RS", "B=R"}, "RF", "A"},
		{"recovery retries within a tick", `<RecoveryNode number_of_retries="2">` + ab + "</RecoveryNode>", msgs.Jazzy, []string{"A=F", "B=S"}, "FF", "ABABAABABA"},
		{"recovery succeeds after its remedy", "<RecoveryNode>" + ab + "</RecoveryNode>", msgs.Humble, []string{"A=FS", "B=RS"}, "RS", "ABA"},
		{"recovery fails with its remedy", `<RecoveryNode number_of_retries="5">` + ab + "</RecoveryNode>", msgs.Jazzy, []string{"A=F", "B=F"}, "F", "AB"},
		{"recovery fails on a skipped remedy", "<RecoveryNode>" + ab + "</RecoveryNode>", msgs.Jazzy, []string{"A=F", "B=K"}, "F", "AB"},
		{"round robin keeps its place and wraps", "<RoundRobin>" + abc + "</RoundRobin>", msgs.Kilted, []string{"A=S", "B=F", "C=S"}, "SSS", "ABCA"},
		{"round robin fails when all do", "<RoundRobin>" + ab + "</RoundRobin>", msgs.Kilted, []string{"A=F", "B=RF"}, "RF", "AB"},
		{"round robin ends at its last child", "<RoundRobin>" + ab + "</RoundRobin>", msgs.Lyrical, []string{"A=S", "B=S"}, "SFS", "ABA"},
		{"round robin wraps if asked", `<RoundRobin wrap_around="true">` + ab + "</RoundRobin>", msgs.Lyrical, []string{"A=S", "B=S"}, "SSS", "ABA"},
		{"nonblocking waits for all", "<NonblockingSequence>" + ab + "</NonblockingSequence>", msgs.Lyrical, []string{"A=RRS", "B=RS"}, "RRS", "AB"},
		{"nonblocking fails at once", "<NonblockingSequence>" + abc + "</NonblockingSequence>", msgs.Lyrical, []string{"A=R", "B=F", "C=S"}, "F", "AB"},
		{"single trigger", "<PipelineSequence><ForceSuccess><AlwaysSuccess/></ForceSuccess><SingleTrigger><A/></SingleTrigger><B/></PipelineSequence>",
			msgs.Jazzy, []string{"A=S", "B=R"}, "RFR", "ABAB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			nav2test.Run(t, c.distro, func(t *testing.T, w *world) {
				h := harness(t, w, c.xml, c.leaves...)
				assert.Equal(t, c.results, ticks(h, len(c.results)))
				assert.Equal(t, c.starts, starts(h))
			})
		})
	}
}

func TestEndlessRecoveryLetsTheTreeStop(t *testing.T) {
	nav2test.Run(t, msgs.Jazzy, func(t *testing.T, w *world) {
		h := harness(t, w, `<RecoveryNode number_of_retries="2000000000"><AlwaysFailure/><AlwaysSuccess/></RecoveryNode>`)
		assert.Equal(t, "RR", ticks(h, 2))
	})
}

func TestPersistentSequenceKeepsItsPlaceAcrossAHalt(t *testing.T) {
	nav2test.Run(t, msgs.Lyrical, func(t *testing.T, w *world) {
		h := harness(t, w, `<PersistentSequence current_child_idx="{i}"><A/><B/></PersistentSequence>`, "A=S", "B=RS")
		h.Set("i", 0)
		h.Tick()
		h.Halt()
		assert.EqualValues(t, 1, h.Get("i"))
		assert.Equal(t, bt.Success, h.Tick())
		assert.Equal(t, "ABB", starts(h))
		assert.EqualValues(t, 0, h.Get("i"))
	})
}

func TestPauseResumeController(t *testing.T) {
	nav2test.Run(t, msgs.Lyrical, func(t *testing.T, w *world) {
		const xml = `<PauseResumeController pause_service_name="pause" resume_service_name="resume"><A/><B/><C/><D/></PauseResumeController>`
		harness(t, w, xml, "A=R", "B=R", "C=S", "D=S") // a second tree that names the services does not answer for them
		h := harness(t, w, xml, "A=RRS", "B=R", "C=S", "D=S")
		call := func(service string) string { return field(t, w.Call(service, "std_srvs/srv/Trigger", ""), "success") }
		assert.Equal(t, "false", call("/pause"), "it is not running")
		h.Tick()
		assert.Equal(t, "false", call("/resume"))
		assert.Equal(t, "true", call("/pause"))
		assert.Equal(t, "RR", ticks(h, 2))
		assert.Equal(t, []string{"A.start", "A.halted", "C.start", "B.start"}, h.Calls())
		assert.Equal(t, "false", call("/pause"))
		assert.Equal(t, "true", call("/resume"))
		assert.Equal(t, "RRS", ticks(h, 3))
		assert.Equal(t, "DA", starts(h))
	})
}

// gated keeps a decorator ticking without being reset, as Nav2's trees do.
func gated(t *testing.T, w *world, decorator, attrs string) *bttest.Harness {
	return harness(t, w, "<PipelineSequence><"+decorator+" "+attrs+"><A/></"+decorator+"><Hold/></PipelineSequence>", "A=S", "Hold=R")
}

func TestRateControllerFollowsTreeTime(t *testing.T) {
	nav2test.Run(t, msgs.Jazzy, func(t *testing.T, w *world) {
		h := gated(t, w, "RateController", `hz="2"`)
		h.Run(1200 * time.Millisecond)
		assert.Equal(t, "AHoldAA", starts(h))
		w.Advance(time.Hour) // the wall clock
		h.Tick()
		assert.Empty(t, starts(h))
	})
}

func TestGoalUpdatedControllerDoesNotLoseAGoalThatComesWhileItPlans(t *testing.T) {
	nav2test.Run(t, msgs.Humble, func(t *testing.T, w *world) {
		h := harness(t, w, "<PipelineSequence><GoalUpdatedController><A/></GoalUpdatedController><B/></PipelineSequence>", "A=RS", "B=R")
		h.Set("goal", "here")
		h.Tick()
		h.Set("goal", "there")
		ticks(h, 6)
		assert.Equal(t, "ABA", starts(h))
	})
}

func TestGoalConditions(t *testing.T) {
	nav2test.Each(t, func(t *testing.T, w *world) {
		h := harness(t, w, "<ReactiveFallback><GoalUpdated/><Recover/></ReactiveFallback>", "Recover=R")
		h.Set("goal", "here")
		assert.Equal(t, "RR", ticks(h, 2))
		h.Set("goal", "here")
		assert.Equal(t, "R", ticks(h, 1))
		h.Set("goal", "there")
		assert.Equal(t, "S", ticks(h, 1), "a new goal interrupts the recovery")

		h = harness(t, w, "<Sequence><Drive/><ReactiveFallback><GoalUpdated/><Recover/></ReactiveFallback></Sequence>", "Drive=RS", "Recover=S")
		h.Set("goal", "here")
		ticks(h, 3)
		h.Set("goal", "there")
		h.Tick()
		assert.Equal(t, "DriveRecoverDriveRecover", starts(h), "a goal from before the recovery does not")

		h = harness(t, w, "<GlobalUpdatedGoal/>")
		assert.Equal(t, "SF", ticks(h, 2))
		h.Set("goals", "there")
		assert.Equal(t, "SF", ticks(h, 2))
	})
}

func TestTimers(t *testing.T) {
	nav2test.Run(t, msgs.Jazzy, func(t *testing.T, w *world) {
		h := harness(t, w, `<PathExpiringTimer seconds="2" path="{path}"/>`)
		after := func(d time.Duration) string {
			h.Clock.Advance(d)
			return ticks(h, 1)
		}
		assert.Equal(t, "FFSF", after(time.Hour)+after(time.Second)+after(time.Second)+after(time.Second))
		h.Set("path", line(2))
		assert.Equal(t, "FFS", after(time.Second)+after(time.Second)+after(time.Second))

		h = harness(t, w, `<TimeExpired seconds="2"/>`)
		assert.Equal(t, "FF", after(0)+after(time.Hour), "a reset restarts it")
		root := h.Tree.Root()
		root.Tick()
		h.Clock.Advance(2 * time.Second)
		assert.Equal(t, []bt.Status{bt.Success, bt.Failure}, []bt.Status{root.Tick(), root.Tick()})
	})
}

func TestSimpleConditions(t *testing.T) {
	nav2test.Run(t, msgs.Lyrical, func(t *testing.T, w *world) {
		const bounds = `<IsWithinPathTrackingBounds max_error_left="0.2" max_error_right="0.4" max_error_heading="1" tracking_feedback=`
		for xml, want := range map[string]string{
			`<AreErrorCodesPresent error_code="7" error_codes_to_check="5;7"/>`: "S",
			`<AreErrorCodesPresent error_code="6" error_codes_to_check="5;7"/>`: "F",
			`<WouldAControllerRecoveryHelp error_code="105"/>`:                  "S",
			`<WouldAControllerRecoveryHelp error_code="{unset}"/>`:              "F",
			`<WouldAPlannerRecoveryHelp error_code="308"/>`:                     "S",
			`<WouldAPlannerRecoveryHelp error_code="204"/>`:                     "F",
			`<WouldARouteRecoveryHelp error_code="405"/>`:                       "S",
			`<WouldASmootherRecoveryHelp error_code="503"/>`:                    "S",
			`<InitialPoseReceived/>`:                                            "F",
			`<InitialPoseReceived initial_pose_received="true"/>`:               "S",
			bounds + `"{unset}"/>`:                                              "S",
			bounds + `"{position_tracking_error: -0.3}"/>`:                      "S",
			bounds + `"{position_tracking_error: 0.3}"/>`:                       "F",
			bounds + `"{heading_tracking_error: -2}"/>`:                         "F",
			`<ArePosesNear ref_pose="1;1;0" target_pose="1.3;1.3;2"/>`:          "S",
			`<ArePosesNear ref_pose="1;1;0" target_pose="1.4;1.4;0"/>`:          "F",
		} {
			assert.Equal(t, want, ticks(harness(t, w, xml), 1), xml)
		}
	})
}
