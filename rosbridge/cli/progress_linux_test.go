package cli_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"bt_executor/rosbridge/cli"
)

// onTerminal runs a command line on a new pseudo-terminal, and returns what that was sent.
func onTerminal(t *testing.T, args ...string) string {
	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "1")
	display, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("skipped: there are no pseudo-terminals")
	}
	defer display.Close()
	require.NoError(t, unix.IoctlSetPointerInt(int(display.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(display.Fd()), unix.TIOCGPTN)
	require.NoError(t, err)
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	go func() {
		defer terminal.Close()
		cli.Execute(args, terminal, terminal)
	}()
	shown, _ := io.ReadAll(display) // the terminal's closing reads as an error
	return string(shown)
}

func TestProgressOnATerminal(t *testing.T) {
	shown := onTerminal(t, "run", "--sim", missionFile(t, `<Timeout msec="60000"><Parallel>
		<Sleep name="long" msec="60000"/>
		<Sequence>
			<Repeat num_cycles="3"><AlwaysSuccess name="again"/></Repeat>
			<RosAction name="lost" type="nav2_msgs/action/Spin" action_name="/nobody" goal.target_yaw="1"/>
		</Sequence>
	</Parallel></Timeout>`), "--ros-args", "-p", "server_wait_timeout:=0.3")
	assert.Regexp(t, `. Timeout  time left \d+\.\d s`, shown)
	assert.Equal(t, 1, strings.Count(shown, `✓ AlwaysSuccess "again"`), "an answer that does not change is shown once")
	assert.Regexp(t, `✗ RosAction "lost" .*/nobody`, shown)
	assert.Regexp(t, `■ Sleep "long" .*halted`, shown)
	assert.NotContains(t, shown, "[WARN]", "the log does not repeat the failure")
	assert.Regexp(t, `\x1b\[JFAILURE at .*"lost".*\r\n$`, shown)
}
