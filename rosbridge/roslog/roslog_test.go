package roslog_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"bt_executor/rosbridge"
	"bt_executor/rosbridge/nodetest"
	"bt_executor/rosbridge/roslog"
	"bt_executor/rosbridge/transport"
)

func TestConsoleWritesROSLines(t *testing.T) {
	var out strings.Builder
	log := zap.New(roslog.WithoutNodeFailures(roslog.Console(&out, zap.InfoLevel))).Named("r1.exec").With(zap.String("tree", "Main"))
	log.Debug("hidden")
	log.Warn("shown elsewhere", roslog.NodeFailure)
	log.Warn("failed \x1b[2J", zap.String("reason", "no path"), zap.Int("code", 3))
	assert.Regexp(t, `^\[WARN\] \[\d+\.\d{9}\] \[r1\.exec\]: failed \x{FFFD}\[2J tree=Main reason="no path" code=3\n$`, out.String())
}

func TestWriterOutlastsAStuckReader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, pipe := io.Pipe()
		w := roslog.NewWriter(pipe, nil)
		for i := range 10_000 {
			fmt.Fprintln(w, i)
		}
		w.Flush()

		go func() {
			w.Flush()
			pipe.Close()
		}()
		text, err := io.ReadAll(reader)
		require.NoError(t, err)
		assert.Contains(t, string(text), "lines were dropped")
		assert.True(t, strings.HasSuffix(string(text), "9998\n9999\n"), "the newest lines are kept")
	})
}

func TestWriterReportsAClosedPipe(t *testing.T) {
	reader, pipe := io.Pipe()
	reader.Close()
	failures := make(chan error, 1)
	fmt.Fprintln(roslog.NewWriter(pipe, func(err error) { failures <- err }), "anyone?")
	assert.ErrorIs(t, <-failures, io.ErrClosedPipe)
}

func TestRosoutReachesALateListener(t *testing.T) {
	g := nodetest.New(t)
	var rosout roslog.Rosout
	log := zap.New(rosout.Core(zap.DebugLevel)).Named("exec")
	require.NoError(t, rosout.Attach(g.Node("exec")))
	log.Debug("one")
	log.Error("two", zap.Int("code", 3))
	rosout.Detach()
	log.Info("too late")

	type entry struct {
		Level     int
		Name, Msg string
	}
	var heard []entry
	_, err := rosbridge.Subscribe(g.Node("console"), "/rosout", "rcl_interfaces/msg/Log", transport.QoS{TransientLocal: true},
		func(e entry) { heard = append(heard, e) })
	require.NoError(t, err)
	g.Advance(0)
	assert.Equal(t, []entry{{10, "exec", "one"}, {40, "exec", "two code=3"}}, heard)
}
