// Package watch tests the view, the logs and Groot2's protocol from outside: in
// Chromium, through libzmq, and beside BehaviorTree.CPP.
package watch

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt/monitor/btlog"
	"bt_executor/bt/monitor/history"
	"bt_executor/test/rostest"
	"bt_executor/test/watchpeer"
)

var update = flag.Bool("update", false, "rewrite testdata/groot2.txt from BehaviorTree.CPP, and docs/view.png")

const (
	systemPython = "/usr/bin/python3"
	transcript   = "testdata/groot2.txt"
)

func peerDriver(t *testing.T) string {
	driver, err := watchpeer.Build()
	if errors.Is(err, watchpeer.ErrAbsent) {
		t.Skip("skipped: ", err)
	}
	require.NoError(t, err)
	return driver
}

// privateHost has a network of its own, since BehaviorTree.CPP listens on every interface.
func privateHost(t *testing.T) *rostest.Host {
	if exec.Command(systemPython, "-c", "import zmq, msgpack").Run() != nil {
		t.Skip("skipped: python3-zmq and python3-msgpack are not installed")
	}
	return rostest.New(t, rostest.Bare).NewHost()
}

func debug(host *rostest.Host, server *rostest.Process) string {
	server.Await("Groot2 can connect")
	return host.Start(systemPython, "testdata/client.py", "1667").Succeed()
}

func expectedTranscript(t *testing.T) string {
	text, err := os.ReadFile(transcript)
	require.NoError(t, err)
	return string(text)
}

func TestGroot2TranscriptIsThatOfBehaviorTreeCPP(t *testing.T) {
	driver, host := peerDriver(t), privateHost(t)
	seen := debug(host, host.Start(driver, "publish", "testdata/debugged.xml", "1667"))
	if *update {
		require.NoError(t, os.WriteFile(transcript, []byte(seen), 0o644))
	}
	assert.Equal(t, expectedTranscript(t), seen)
}

func TestGroot2ClientSeesTheSameFromUs(t *testing.T) {
	host := privateHost(t)
	server := host.Start(binary(t), "run", "testdata/debugged.xml", "--sim", "--groot2")
	assert.Equal(t, expectedTranscript(t), debug(host, server))
	server.Signal(syscall.SIGINT)
	assert.Equal(t, 130, server.Wait())
}

func TestLogsOfBothEnginesTellTheSameStory(t *testing.T) {
	driver, dir := peerDriver(t), t.TempDir()
	theirs, ours := filepath.Join(dir, "theirs.btlog"), filepath.Join(dir, "ours.btlog")
	require.NoError(t, exec.Command(driver, "record", "testdata/recorded.xml", theirs).Run())
	assert.Equal(t, 1, start(t, "run", "testdata/recorded.xml", "--sim", "--record", ours).wait())
	require.NoError(t, os.Remove(ours+btlog.NotesSuffix))

	var logs [2]*btlog.Log
	for i, path := range []string{theirs, ours} {
		var err error
		logs[i], err = btlog.ReadFile(path, history.Everything)
		require.NoError(t, err)
		assert.Empty(t, logs[i].Damage)
		assert.Equal(t, "FSFSFFHFF.", logs[i].States(logs[i].Length()), path)
		assert.Equal(t, 3, logs[i].Tally(9, 0).Failures, path)

		replay := start(t, "replay", path)
		assert.Equal(t, 0, replay.wait())
		_, story, _ := strings.Cut(replay.output(), "\nFAILURE after ")
		assert.Regexp(t, `^.*\n  Sequence\n    SubTree Work "work"\n      Parallel\n        RetryUntilSuccessful\n          ScriptCondition "fatal"\n$`, story)
	}
	assert.Equal(t, logs[0].Outline, logs[1].Outline)
}
