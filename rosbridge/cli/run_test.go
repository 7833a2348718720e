package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/internal/sharedtest"
	"bt_executor/rosbridge/cli"
	"bt_executor/rosbridge/connect"
	"bt_executor/rosbridge/nodes"
)

func saved(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func missionFile(t *testing.T, body string) string {
	return saved(t, "t.xml", `<root BTCPP_format="4"><BehaviorTree ID="Main">`+body+`</BehaviorTree></root>`)
}

// runLine runs a command line in this process, with the nodes Crash and Mine.
func runLine(args ...string) (code int, output string) {
	leaf := func(id string, tick bt.TickFunc) *bt.Spec {
		return &bt.Spec{ID: id, New: func(*bt.Config) (bt.Behavior, error) { return tick, nil }}
	}
	var stdout, stderr strings.Builder
	code = cli.Execute(args, &stdout, &stderr, cli.Nodes(
		leaf("Crash", func(*bt.Node) (bt.Status, error) { panic("boom") }),
		leaf("Mine", func(n *bt.Node) (bt.Status, error) { return n.Fail("from Go") }),
	))
	return code, stderr.String() + stdout.String()
}

func TestRunExitCodes(t *testing.T) {
	spin := `<RosAction type="nav2_msgs/action/Spin" action_name="%s" goal="{target_yaw: 1.0}"/>`
	for _, c := range []struct {
		body, args string
		code       int
		want       string
	}{
		{`<ScriptCondition code="n == 3"/>`, "--sim --set n=3", 0, `^SUCCESS \(`},
		{strings.Replace(spin, "%s", "turn", 1), "--sim --sim-speed 100 --ros-args -r turn:=/r1/spin -p use_sim_time:=true", 0, "SUCCESS"},
		{strings.Replace(spin, "%s", "turn", 1), "--sim --ros-args -p server_wait_timeout:=0.05", 1, `FAILURE at \S+t.xml:1:48: RosAction: .*/turn`},
		{`<RosService type="std_srvs/srv/Empty" service_name="absent"/>`, "--sim --ros-args -p server_wait_timeout:=0.05", 1, "after 50ms"},
		{`<AlwaysSuccess _skipIf="true"/>`, "--sim", 1, "SKIPPED"},
		{`<Crash/>`, "--sim", 3, `(?s)run_test.go.*ERROR at \S+t.xml:1:48: Crash: panic: boom`},
		{`<Slep/>`, "--sim", 2, `^\S+t.xml:1:48: .*did you mean "Sleep"`},
		{`<Slep/>`, "--sim --stub-unknown --stub Slep=RUNNING,FAILURE", 1, "FAILURE at"},
		{`<Slep/>`, "--stub-unknown", 2, "--stub-unknown needs --sim"},
		{`<Sleep msec="{n}"/>`, "--sim --set n=soon", 2, "--set n=soon: cannot set n"},
		{`<AlwaysSuccess/>`, "--sim --tree Mian", 2, "Mian"},
		{`<AlwaysSuccess/>`, "--sim --sim-speed 0", 2, "not between"},
		{`<AlwaysSuccess/>`, "--sim --nonsense", 2, "unknown flag"},
		{`<AlwaysSuccess/>`, "--sim --ros-args --nonsense", 2, "unknown ROS argument"},
		{`<AlwaysSuccess/>`, "--sim --ros-args -p tick_frequency:=0", 2, "tick_frequency: 0 is not between"},
		{`<AlwaysSuccess/>`, "--sim --ros-args -p tick_frequncy:=5", 0, `did you mean "tick_frequency"`},
		{`<RosLog message="hush"/>`, "--sim --ros-args --log-level warn", 0, "^SUCCESS"},
	} {
		code, output := runLine(append([]string{"run", missionFile(t, c.body)}, strings.Fields(c.args)...)...)
		assert.Equal(t, c.code, code, "%s %s\n%s", c.body, c.args, output)
		assert.Regexp(t, c.want, output)
	}
}

func TestPanicOutsideATreeIsAnError(t *testing.T) {
	var output strings.Builder
	code := cli.Execute([]string{"--sim"}, &output, &output, func(*bt.Registry, *nodes.Env) error { panic("boom") })
	assert.Equal(t, 3, code)
	assert.Contains(t, output.String(), "panic: boom")
}

func TestNoTransportIsNeverASimulation(t *testing.T) {
	if connect.Name != "none" {
		t.Skip("skipped: this build has a transport")
	}
	for _, args := range [][]string{{"run", missionFile(t, "<AlwaysSuccess/>")}, {}, {"sim"}} {
		code, output := runLine(args...)
		assert.Equal(t, 2, code)
		assert.Contains(t, output, "colcon")
	}
}

func TestMisspeltCommandIsNotTheNode(t *testing.T) {
	code, output := runLine("rnu", "t.xml")
	assert.Equal(t, 2, code)
	assert.Contains(t, output, "unknown command")
}

func TestLaterDefinitionsOfANodeWin(t *testing.T) {
	row := func(id, server string) string {
		return id + ": {service: std_srvs/srv/Trigger, server: " + server + "}\n"
	}
	first, second := saved(t, "1.yaml", row("Ping", "first")), saved(t, "2.yaml", row("Ping", "second")+row("Mine", "second"))
	for body, want := range map[string]string{`<Ping/>`: "/second", `<Mine/>`: "from Go"} {
		code, output := runLine("run", missionFile(t, body), "--sim", "--manifest", second,
			"--ros-args", "-p", "manifests:="+first, "-p", "server_wait_timeout:=0.01")
		assert.Equal(t, 1, code)
		assert.Contains(t, output, want)
	}
}

func TestOwnMainBuildsOutsideThisModule(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(sharedtest.Repo(t, "examples", "own_nodes"))))
	report := filepath.Join(dir, "report.txt")
	for _, args := range [][]string{
		{"mod", "init", "my_robot"},
		{"mod", "edit", "-replace", "bt_executor=" + sharedtest.Repo(t)},
		{"get", "bt_executor/rosbridge/cli"},
		{"run", ".", "run", "--sim", missionFile(t, `<SaveReport file="`+report+`"/>`)},
	} {
		cmd := exec.Command("go", args...)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, "go %s\n%s", args, output)
	}
	text, err := os.ReadFile(report)
	require.NoError(t, err)
	assert.Equal(t, "done", string(text))
}
