package rostest_test

import (
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/test/rostest"
)

func TestProcessReportsItsEnd(t *testing.T) {
	w := rostest.New(t, rostest.Bare)
	exits := w.Start("sh", "-c", "echo out; echo err >&2; exit 3")
	assert.Equal(t, 3, exits.Wait())
	assert.Equal(t, "out\nerr\n", exits.Output())

	killed := w.Start("sleep", "1000")
	killed.Signal(syscall.SIGTERM)
	assert.Equal(t, -int(syscall.SIGTERM), killed.Wait())
}

func TestFailureStillKillsGrandchildren(t *testing.T) {
	rostest.New(t, rostest.Bare)
	var child string
	err := rostest.Run(func(t rostest.T) {
		p := rostest.New(t, rostest.Bare).Start("sh", "-c", "sleep 1000 & echo $!; wait")
		child = strings.TrimSpace(p.Await("\n").Output())
		t.Fatalf("gave up")
	})
	require.EqualError(t, err, "gave up")
	_, err = strconv.Atoi(child)
	require.NoError(t, err)
	require.Eventually(t, func() bool {
		command, _ := os.ReadFile("/proc/" + child + "/cmdline") // empty for a zombie
		return len(command) == 0
	}, rostest.Patience, time.Millisecond)
}

func TestWorldsHaveDifferentDomains(t *testing.T) {
	domain := func() string {
		return rostest.New(t, rostest.Bare).Start("printenv", "ROS_DOMAIN_ID").Succeed()
	}
	assert.NotEqual(t, domain(), domain())
}

func TestHostsHaveTheirOwnNetwork(t *testing.T) {
	w := rostest.New(t, rostest.Bare)
	host := w.NewHost()
	assert.Contains(t, host.Start("ip", "-brief", "address").Succeed(), "10.77.0.2/24")
	ports := func() string { return w.Start("ip", "link", "show", "master", "lan").Succeed() }
	assert.Contains(t, ports(), "host1")
	host.Partition()
	assert.NotContains(t, ports(), "host1")
	host.Heal()
	assert.Contains(t, ports(), "host1")
}
