package watch

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt/monitor/btlog"
	"bt_executor/test/rostest"
)

const forever = `<Sleep name="waiting" msec="3600000"/>`

func TestRefusals(t *testing.T) {
	dir, tree := t.TempDir(), treeFile(t, `<RosLog message="it ran"/>`)
	earlier, fresh := filepath.Join(dir, "earlier.btlog"), filepath.Join(dir, "fresh.btlog")
	require.NoError(t, os.WriteFile(earlier, []byte("precious"), 0o600))
	huge := treeFile(t, "<Sequence>"+strings.Repeat("<AlwaysSuccess/>", btlog.MaxNodes)+"</Sequence>")
	for want, args := range map[string][]string{
		"never overwritten":            {"run", tree, "--sim", "--record", earlier},
		"must end in .btlog":           {"run", tree, "--record", "--sim"},
		"no such file or directory":    {"run", tree, "--sim", "--record", filepath.Join(dir, "absent", "a.btlog")},
		"hold at most 65535":           {"run", huge, "--sim", "--record", fresh},
		"did you mean":                 {"run", treeFile(t, "<Slep/>"), "--sim", "--record", fresh, "--view=0", "--keep-view"},
		"cannot set n":                 {"run", treeFile(t, `<Sleep msec="{n}"/>`), "--sim", "--set", "n=x", "--record", fresh, "--view=0", "--keep-view"},
		"neither a port nor HOST:PORT": {"run", tree, "--sim", "--view=yes"},
		"view_port":                    {"run", tree, "--sim", "--ros-args", "-p", "view_port:=70000"},
		"not a .btlog file":            {"replay", tree},
	} {
		p := start(t, args...)
		assert.Equal(t, 2, p.wait(), want)
		assert.Contains(t, p.output(), want)
		assert.NotContains(t, p.output(), "it ran")
	}
	kept, _ := os.ReadFile(earlier)
	assert.Equal(t, "precious", string(kept))
	assert.NoFileExists(t, fresh)
}

func TestFullDiskIsReportedAndTheMissionGoesOn(t *testing.T) {
	log := filepath.Join(t.TempDir(), "full.btlog")
	require.NoError(t, os.Symlink("/dev/full", log))
	p := start(t, "run", treeFile(t, `<Sleep msec="50"/>`), "--sim", "--record", log)
	assert.Equal(t, 0, p.wait())
	assert.Equal(t, 1, strings.Count(p.output(), "no space left on device"))
}

func TestStuckDiskDelaysNeitherTicksNorTheStop(t *testing.T) {
	log := filepath.Join(t.TempDir(), "stuck.btlog")
	require.NoError(t, syscall.Mkfifo(log, 0o600))
	busy := `<Repeat num_cycles="20000"><AlwaysSuccess/></Repeat>`
	p := start(t, "run", treeFile(t, `<Sequence>`+busy+`<RosLog message="past the pipe's capacity"/>`+forever+`</Sequence>`), "--sim", "--record", log)
	p.await("past the pipe's capacity")
	p.interrupt()
	assert.Equal(t, 130, p.wait())
	assert.Contains(t, p.output(), "the disk does not answer")
}

func TestStuckViewerDelaysNeitherTicksNorTheStop(t *testing.T) {
	p := start(t, "run", treeFile(t, `<Repeat num_cycles="-1"><Sequence><RosLog message="ticking"/><Sleep msec="10"/></Sequence></Repeat>`), "--sim", "--view=0")
	viewer, err := net.Dial("tcp", strings.Trim(strings.TrimPrefix(p.url(), "http:"), "/"))
	require.NoError(t, err)
	defer viewer.Close()
	// It asks for more than the sockets hold, and reads nothing.
	_, err = viewer.Write([]byte(strings.Repeat("GET /stage.js HTTP/1.1\r\nHost: localhost\r\n\r\n", 2000)))
	require.NoError(t, err)
	before := strings.Count(p.output(), "ticking")
	eventually(t, func() bool { return strings.Count(p.output(), "ticking") > before+50 })
	p.interrupt()
	assert.Equal(t, 130, p.wait())
}

func TestKilledRunLeavesALogUpToItsLastTransition(t *testing.T) {
	log := filepath.Join(t.TempDir(), "killed.btlog")
	p := start(t, "run", treeFile(t, `<Fallback><Timeout msec="1">`+forever+`</Timeout><Sleep name="second" msec="3600000"/></Fallback>`), "--sim", "--record", log)
	eventually(t, func() bool {
		read, err := btlog.ReadFile(log, 0)
		return err == nil && read.States(read.Length()) == "RFHR"
	})
	p.kill()
	p.wait()
	replay := start(t, "replay", log)
	assert.Equal(t, 0, replay.wait())
	assert.Regexp(t, `(?s)Timeout: timed out after 1ms.*UNFINISHED.*Sleep "second"  \S+tree.xml:1:\d+\n$`, replay.output())
}

func TestNodeRecordsEachMissionInItsFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "logs")
	p := start(t, "--sim", "--ros-args", "-p", "record_dir:="+dir, "-p", "tree:="+treeFile(t, forever))
	log := strings.TrimPrefix(p.await(`recording to \S+_Main\.btlog`), "recording to ")
	p.interrupt()
	assert.Equal(t, 0, p.wait())
	read, err := btlog.ReadFile(log, 0)
	require.NoError(t, err)
	assert.Equal(t, dir, filepath.Dir(log))
	assert.Equal(t, "STOPPED", read.Result().Status)
}

func TestTakenPortsNeverStopAMission(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	port := strconv.Itoa(taken.Addr().(*net.TCPAddr).Port)
	p := start(t, "run", treeFile(t, "<AlwaysSuccess/>"), "--sim", "--view="+port, "--keep-view", "--ros-args", "-p", "groot2_port:="+port)
	assert.Equal(t, 0, p.wait())
	assert.Contains(t, p.output(), "going on without the view")
	assert.Contains(t, p.output(), "going on without Groot2")
}

// listening returns the TCP addresses on which a process's network listens, as /proc spells them.
func listening(p *rostest.Process) []string {
	var addresses []string
	for _, table := range []string{"tcp", "tcp6"} {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/net/%s", p.PID(), table))
		for line := range strings.Lines(string(text)) {
			if fields := strings.Fields(line); fields[3] == "0A" {
				addresses = append(addresses, fields[1])
			}
		}
	}
	return addresses
}

func loopback(ports ...int) (addresses []string) {
	for _, port := range ports {
		addresses = append(addresses, fmt.Sprintf("0100007F:%04X", port))
	}
	return addresses
}

func TestPortsAreClosedUnlessAskedForAndThenOnLoopback(t *testing.T) {
	host := rostest.New(t, rostest.Bare).NewHost()
	run := func(flags ...string) *rostest.Process {
		tree := treeFile(t, `<Sequence><RosLog message="under way"/>`+forever+`</Sequence>`)
		return host.Start(binary(t), append([]string{"run", tree, "--sim"}, flags...)...).Await("under way")
	}
	assert.Empty(t, listening(run()))
	assert.ElementsMatch(t, loopback(8642, 1667, 1668), listening(run("--view", "--groot2")))

	second := run("--view")
	assert.Regexp(t, `the view is at http://127.0.0.1:\d{5}/`, second.Output(), "a second executor takes a free port")
}

func TestNavigatorTakesNav2sGrootParameters(t *testing.T) {
	host := rostest.New(t, rostest.Bare).NewHost()
	navigator := host.Executor("navigator", "--ros-args",
		"-p", "navigate_through_poses.enable_groot_monitoring:=true", "-p", "navigate_to_pose.groot_server_port:=2000")
	navigator.Await("Groot2 can connect to 127.0.0.1:1669")
	assert.ElementsMatch(t, loopback(1669, 1670), listening(navigator))
}
