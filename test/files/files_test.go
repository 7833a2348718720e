// Package files tests the commands that read tree files, through the command line.
package files

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/beevik/etree"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt/check"
	"bt_executor/internal/sharedtest"
	"bt_executor/rosbridge/cli"
)

// execute runs a command on the built-in interface definitions, and returns all that it printed.
func execute(t *testing.T, wantCode int, args ...string) string {
	t.Helper()
	t.Setenv("AMENT_PREFIX_PATH", "")
	t.Setenv("ROS_DISTRO", "")
	var stdout, stderr strings.Builder
	code := cli.Execute(args, &stdout, &stderr)
	require.Equal(t, wantCode, code, "%v\n%s%s", args, &stdout, &stderr)
	return stdout.String() + stderr.String()
}

func findings(t *testing.T, wantCode int, args ...string) (all []check.Finding) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(execute(t, wantCode, append([]string{"check", "--json"}, args...)...)), &all))
	return all
}

func treeXML(id, body string) string {
	return `<root BTCPP_format="4"><BehaviorTree ID="` + id + `">` + "\n" + body + "\n</BehaviorTree></root>"
}

// writeTrees moves into a new folder with a file ID.xml for each tree.
func writeTrees(t *testing.T, bodies map[string]string) {
	t.Chdir(t.TempDir())
	for id, body := range bodies {
		require.NoError(t, os.WriteFile(id+".xml", []byte(treeXML(id, body)), 0o644))
	}
}

func TestCheck(t *testing.T) {
	writeTrees(t, map[string]string{
		"good": `<AlwaysSuccess/>`,
		"odd":  `<Sleep msec="{pause}"/>`,
		"bad":  `<Sequnce><SubTree ID="good"/></Sequnce>`,
		"uses": `<SubTree ID="good"/>`,
	})
	assert.Equal(t, "1 file: OK\n", execute(t, 0, "check", "--strict", "good.xml"))
	assert.Equal(t, "[]\n", execute(t, 0, "check", "--json", "good.xml"))
	assert.Contains(t, execute(t, 0, "check", "odd.xml"), `odd.xml:2:8: warning: key "pause" is read but never written`)
	execute(t, 2, "check", "--strict", "odd.xml")
	execute(t, 0, "check", "--strict", "odd.xml", "--set", "pause=5")
	execute(t, 0, "check", "--stub-unknown", "bad.xml")
	execute(t, 0, "check", "--library", "uses.xml", "good.xml")
	assert.Contains(t, execute(t, 2, "check", ".", "absent.xml"), "5 files: 4 errors, 1 warning\n")
	assert.Equal(t, check.Finding{
		File: "bad.xml", Line: 2, Column: 1, Severity: "error", Code: "unknown-node", Message: `unknown node "Sequnce"`,
		Fix: `did you mean "Sequence"?`, Source: `<Sequnce><SubTree ID="good"/></Sequnce>`,
	}, findings(t, 2, "bad.xml")[0])
}

func TestCheckKnowsROSNodes(t *testing.T) {
	const spin = `<RosAction type="nav2_msgs/action/Spin" action_name="spin" `
	for body, want := range map[string]string{
		`<Parallel><Spin/>` + spin + `/></Parallel>`:                                                              "shared-server",
		`<ReactiveSequence><RosService type="std_srvs/srv/Trigger" service_name="ok"/><Spin/></ReactiveSequence>`: "async-condition",
		`<NavigateToPose goal="{goal}"/>`:                                                                         "unwritten-key",
		spin + `result="{r}" _onSuccess="code := r.eror_code"/>`:                                                  `did you mean "error_code"`,
		spin + `goal.target_yaww="1"/>`:                                                                           `did you mean "target_yaw"`,
		`<RosAction type="nav2_msgs/action/Spinn" action_name="s"/>`:                                              `did you mean "nav2_msgs/action/Spin"`,
	} {
		writeTrees(t, map[string]string{"main": body})
		output := execute(t, 2, "check", "--strict", "main.xml")
		assert.Contains(t, output, want)
		assert.Equal(t, 1, strings.Count(output, "fix:"), output)
	}
}

func TestDraw(t *testing.T) {
	writeTrees(t, map[string]string{"main": `<Sequence><ScriptCondition code="a < b"/><NotInstalled/></Sequence>`})
	execute(t, 0, "draw", "main.xml", "-o", "main.svg")
	svg := etree.NewDocument()
	require.NoError(t, svg.ReadFromFile("main.svg"))
	assert.Equal(t, "ScriptCondition\ncode = a < b", svg.FindElement("//g[@class='condition']/title").Text())
	assert.Contains(t, execute(t, 0, "draw", "main.xml", "--format", "mermaid", "--direction", "right"), "flowchart LR")
	assert.NotContains(t, execute(t, 0, "draw", "main.xml", "--format", "dot", "--no-ports"), "code")
	assert.Contains(t, execute(t, 2, "draw", "main.xml", "-o", "main.png"), "use --format")
	assert.Contains(t, execute(t, 2, "draw", "main.xml", "-o", "./main.xml", "--format", "svg"), "would overwrite")
}

func TestRealTrees(t *testing.T) {
	sources, err := os.Open(sharedtest.Path(t, "data", "real-trees", "SOURCES.tsv"))
	require.NoError(t, err)
	defer sources.Close()
	reader := csv.NewReader(sources)
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	require.NoError(t, err)
	for _, row := range rows[1:] {
		path := filepath.Join(filepath.Dir(sources.Name()), row[0])
		code := map[string]int{"load": 0, "refuse": 2}[row[len(row)-1]]
		execute(t, code, "check", "--stub-unknown", path)
		execute(t, code, "draw", path)
	}
}

func TestNav2TreesPassWithNothingStubbed(t *testing.T) {
	var found []string
	for _, distro := range []string{"humble", "jazzy", "kilted", "lyrical"} {
		for _, f := range findings(t, 0, "--distro", distro, sharedtest.Path(t, "data", "nav2-trees", distro)) {
			found = append(found, filepath.Base(f.File)+": "+f.Message)
		}
	}
	assert.Equal(t, []string{ // that tree has no selector nodes
		`navigate_to_pose_w_bounds_check.xml: key "selected_planner" is read but never written`,
		`navigate_to_pose_w_bounds_check.xml: key "selected_controller" is read but never written`,
	}, found)
}
