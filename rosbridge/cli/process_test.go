package cli_test

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/cli"
	"bt_executor/rosbridge/nodes"
)

const asProgram = "BT_EXECUTOR_TEST_AS_PROGRAM"

// TestMain lets the tests start this binary as a bt_executor with a robot inside,
// which tells what it is asked on descriptor 3.
func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		cli.Main(serveRobot)
	}
	os.Exit(m.Run())
}

func serveRobot(_ *bt.Registry, env *nodes.Env) error {
	events := os.NewFile(3, "events")
	_, err := action.NewServer(env.Node, action.ServerConfig{
		Name: "drive", Type: "example_interfaces/action/Fibonacci",
		Execute:      func(*action.ServerGoal) { _, _ = events.WriteString("moving\n") },
		AcceptCancel: func(*action.ServerGoal) bool { return os.Getenv(asProgram) != "stubborn" },
		Cancel: func(g *action.ServerGoal) {
			_, _ = events.WriteString("stopping\n")
			time.AfterFunc(100*time.Millisecond, func() {
				_, _ = events.WriteString("stopped\n")
				g.Canceled(nil)
			})
		},
	})
	return err
}

const (
	drive = `<RosAction type="example_interfaces/action/Fibonacci" action_name="drive" goal.order="1"/>`
	// chatter logs without end, a pipe's worth each time.
	chatter = `<Repeat num_cycles="-1"><Sequence><RosLog message="{text}"/><Sleep msec="5"/></Sequence></Repeat>`
)

type program struct {
	*exec.Cmd
	t      *testing.T
	events *bufio.Scanner
}

func startProgram(t *testing.T, robot string, output io.Writer, args ...string) program {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	events, tell, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { events.Close() })
	defer tell.Close()
	cmd := exec.CommandContext(ctx, os.Args[0], append([]string{"--sim"}, args...)...)
	cmd.Env = append(os.Environ(), asProgram+"="+robot)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = output, output, []*os.File{tell}
	require.NoError(t, cmd.Start())
	return program{cmd, t, bufio.NewScanner(events)}
}

func (p program) expect(event string) {
	p.t.Helper()
	require.True(p.t, p.events.Scan(), "the program ended before %q", event)
	require.Equal(p.t, event, p.events.Text())
}

func (p program) exitCode() int {
	_ = p.Wait() // the code tells
	return p.ProcessState.ExitCode()
}

func TestSignalsStopTheRobotFirst(t *testing.T) {
	for sig, name := range map[syscall.Signal]string{syscall.SIGINT: "SIGINT", syscall.SIGTERM: "SIGTERM", syscall.SIGHUP: "SIGHUP"} {
		file := missionFile(t, drive)
		for form, c := range map[string]struct {
			args []string
			code int
		}{
			"run":  {[]string{"run", file}, 128 + int(sig)},
			"node": {[]string{"--ros-args", "-p", "tree:=" + file}, 0},
		} {
			t.Run(form+" "+name, func(t *testing.T) {
				t.Parallel()
				var output strings.Builder
				p := startProgram(t, "obedient", &output, c.args...)
				p.expect("moving")
				require.NoError(t, p.Process.Signal(sig))
				p.expect("stopping")
				_ = p.Process.Signal(sig) // a second one must not cut the wait short
				p.expect("stopped")
				assert.Equal(t, c.code, p.exitCode())
				assert.Contains(t, output.String(), "interrupted by "+name)
			})
		}
	}
}

func TestUnconfirmedStopIsReportedByNameAndInTheExitCode(t *testing.T) {
	file := missionFile(t, drive)
	for _, args := range [][]string{{"run", file, "--ros-args"}, {"--ros-args", "-p", "tree:=" + file}} {
		var output strings.Builder
		p := startProgram(t, "stubborn", &output, append(args, "-p", "stop_timeout:=0.2")...)
		p.expect("moving")
		require.NoError(t, p.Process.Signal(syscall.SIGINT))
		assert.Equal(t, 3, p.exitCode())
		assert.Regexp(t, "the robot may still be moving: .*/drive", output.String())
	}
}

func startChatter(t *testing.T) (p program, output *os.File) {
	output, pipe, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { output.Close() })
	defer pipe.Close()
	file := missionFile(t, "<Parallel>"+chatter+drive+"</Parallel>")
	p = startProgram(t, "obedient", pipe, "run", file, "--set", "text="+strings.Repeat("x", 70_000))
	p.expect("moving")
	return p, output
}

func TestClosedPipeStopsTheRobot(t *testing.T) {
	p, output := startChatter(t)
	require.NoError(t, output.Close())
	p.expect("stopping")
	p.expect("stopped")
	assert.Equal(t, 128+int(syscall.SIGPIPE), p.exitCode())
}

func TestOutputThatNobodyReadsBlocksNoStop(t *testing.T) {
	p, _ := startChatter(t)
	require.NoError(t, p.Process.Signal(syscall.SIGTERM))
	p.expect("stopping")
	p.expect("stopped")
	assert.Equal(t, 128+int(syscall.SIGTERM), p.exitCode())
}
