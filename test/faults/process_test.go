package faults

import (
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/test/rostest"
)

func TestProcessesAgainstEveryKindOfServer(t *testing.T) {
	onEverySite(t, func(t *testing.T, s site) {
		s = s.on(s.WithoutSharedMemory())
		// A killed server takes 10 to 20 seconds to leave the graph, so this goes on meanwhile.
		doomed := s.robot(0, 0, "doomed")
		bereaved := s.run("bereaved", move("doomed", endless))
		doomed.Await("started doomed").Kill()

		robot := s.robot(0, 200, "plain", "old", "new", "signalled", "orphan", "many")
		s.exits(s.run("plain", in("Fallback", move("plain", reject), move("plain", abort),
			in("Sequence", move("plain", 500, `result.sequence="{got}" feedback.sequence="{heard}"`),
				`<ScriptCondition code="got[0] == 500 &amp;&amp; heard[0] == 500"/>`))), 0, "SUCCESS")

		s.exits(s.run("handover", in("Sequence", move("old", 1), in("Fallback", in(`Timeout msec="100"`, move("old", endless)), move("new", 1)))), 0, "SUCCESS")
		assert.Regexp(t, "canceled old, received new", story(robot.Await("succeeded new"), "old", "new"))

		signalled := s.run("signalled", move("signalled", endless))
		robot.Await("started signalled")
		signalled.Signal(syscall.SIGINT)
		s.exits(signalled, 130, "SIGINT")
		robot.Await("canceled signalled")

		killed := s.run("phoenix", move("orphan", endless))
		robot.Await("started orphan")
		killed.Kill()
		s.exits(s.run("phoenix", move("orphan", 1)), 0, "left by an earlier run")
		assert.Regexp(t, "started orphan, canceled orphan, received orphan", story(robot.Await("succeeded orphan"), "orphan"))

		crowd := s.run("crowd", in("Parallel", slices.Repeat([]string{move("many", endless)}, 30)...))
		robot.AwaitCount("started many", 30)
		crowd.Signal(syscall.SIGTERM)
		s.exits(crowd, 143, "SIGTERM")
		robot.AwaitCount("canceled many", 30)

		haltBeforeTheAcknowledgement(s)
		respawn(s)
		s.exits(bereaved, 1, "the server of /doomed died")
	})
}

func haltBeforeTheAcknowledgement(s site) {
	robot := s.robot(1000, 0, "slow")
	run := s.run("hasty", move("slow", endless))
	robot.Await("received slow")
	run.Signal(syscall.SIGINT)
	s.exits(run, 130, "SIGINT")
	assert.Equal(s.t, "received slow, started slow, canceled slow", story(robot.Await("canceled slow"), "slow"))
}

func respawn(s site) {
	first := s.robot(0, 0, "flaky")
	run := s.run("patient", in("Fallback", move("flaky", endless, `error_kind="{kind}"`),
		in("Sequence", `<ScriptCondition code="kind == 'server_restarted' || kind == 'server_lost'"/>`, move("flaky", 1))))
	first.Await("started flaky").Kill()
	second := s.robot(0, 0, "flaky")
	s.exits(run, 0, "SUCCESS")
	assert.Equal(s.t, "received flaky, started flaky, succeeded flaky", story(second.Await("succeeded"), "flaky"))
}

func TestEveryWayOutStopsTheRobot(t *testing.T) {
	s := bareSite(t)
	robot := s.robot(0, 100, "a", "b")
	stopped := 0
	expect := func(run *rostest.Process, code int, says string, provoke func()) {
		stopped++
		robot.AwaitCount("started a", stopped)
		provoke()
		s.exits(run, code, says)
		robot.AwaitCount("canceled a", stopped)
	}
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		run := s.run("signalled", move("a", endless))
		expect(run, 128+int(signal), "interrupted", func() { run.Signal(signal); run.Signal(signal) })
	}

	node := s.Executor("--ros-args", "-p", "tree:="+s.File("start.xml", document(move("a", endless))))
	expect(node, 0, "SIGTERM", func() { node.Signal(syscall.SIGTERM) })

	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	chatter := in(`Repeat num_cycles="-1"`, in(`Delay delay_msec="20"`, `<RosLog message="still here"/>`))
	piped := s.ExecutorCommand(s.arguments("piped", in("Parallel", move("a", endless), chatter))...)
	piped.Stdout, piped.Stderr = writer, writer
	expect(s.StartCommand(piped), 128+int(syscall.SIGPIPE), "", func() { require.NoError(t, reader.Close()) })
	require.NoError(t, writer.Close())

	broken := in("Sequence", move("a", 1), in("Parallel", move("a", endless), in("Sequence", move("b", 1), `<Script code="x := missing + 1"/>`)))
	s.exits(s.run("broken", broken), 3, "missing")
	robot.AwaitCount("canceled a", stopped+1)
}

func TestAStopThatIsRefusedOrUnansweredIsExitCodeThree(t *testing.T) {
	s := bareSite(t)
	stubborn, frozen := s.robot(0, refuse, "stubborn"), s.robot(0, 0, "frozen")
	run := s.run("first", in("Parallel", move("stubborn", endless), move("frozen", endless)), "stop_timeout:=1.0")
	stubborn.Await("started stubborn")
	frozen.Await("started frozen").Signal(syscall.SIGSTOP)
	run.Signal(syscall.SIGINT)
	s.exits(run, 3, "never confirmed")
	assert.Contains(t, run.Output(), "/stubborn")
	assert.Contains(t, run.Output(), "/frozen")
}

func TestExecutorsOnOneMachineLeaveEachOthersGoalsAlone(t *testing.T) {
	s := bareSite(t)
	robot := s.robot(0, 0, "alive", "other", "mine")
	s.run("twin", move("alive", endless))
	robot.Await("started alive")
	for node, action := range map[string]string{"twin": "mine", "stranger": "other"} {
		run := s.run(node, move(action, endless))
		robot.Await("started " + action)
		run.Kill()
	}
	s.exits(s.run("twin", move("mine", 1)), 0, "SUCCESS")
	robot.Await("succeeded mine")
	assert.Equal(t, 1, strings.Count(robot.Output(), "canceled"))
	assert.Contains(t, robot.Output(), "canceled mine")
}

func TestADiskThatCannotBeWrittenStopsNoMission(t *testing.T) {
	onEverySite(t, func(t *testing.T, s site) {
		s.robot(0, 0, "a")
		nowhere := s.File("not-a-folder", "")
		readOnly := s.on(s.With("ROS_HOME="+nowhere, "ROS_LOG_DIR="+nowhere))
		s.exits(readOnly.run("unwritable", move("a", 1)), 0, "cannot keep the goal journal")
	})
}

func TestRobotsOnOtherHostsThroughAPartition(t *testing.T) {
	s := bareSite(t)
	near, far := s.NewHost(), s.NewHost()
	steady, cutOff := s.on(near.World).robot(0, 0, "near"), s.on(far.World).robot(0, 0, "far")
	run := s.run("fleet", in("Parallel", move("near", endless),
		in("Fallback", move("far", endless, `error="{why}"`), `<RosLog message="{why}"/>`)))
	steady.Await("started near")
	cutOff.Await("started far")

	far.Partition()
	run.Await("the server of /far died or was cut off")
	assert.NotContains(t, cutOff.Output(), "canceled")
	far.Heal()
	cutOff.Await("canceled far")
	assert.NotContains(t, steady.Output(), "canceled")

	// A stop during a short partition gets through when it heals.
	near.Partition()
	run.Signal(syscall.SIGINT)
	near.Heal()
	s.exits(run, 130, "SIGINT")
	steady.Await("canceled near")
}
