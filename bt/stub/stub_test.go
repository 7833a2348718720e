package stub_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/btxml"
	"bt_executor/bt/model"
	"bt_executor/bt/stub"
)

// spin is a bundled node that fails, so that tests can tell it from a stub.
type spin struct {
	Angle bt.In[float64] `port:"angle"`
	Speed bt.In[float64] `port:"speed"`
}

func (*spin) Tick(*bt.Node) (bt.Status, error) { return bt.Failure, nil }

func parse(t *testing.T, body string) *model.Document {
	t.Helper()
	doc, problems := btxml.Parse("main.xml", []byte(`<root BTCPP_format="4"><BehaviorTree>`+body+`</BehaviorTree></root>`), btxml.Options{})
	require.Empty(t, problems)
	return doc
}

// dryRun returns the first letters of four ticks' results, and the warnings.
func dryRun(t *testing.T, body string, rules ...string) (results string, warnings model.Problems) {
	t.Helper()
	doc, opts := parse(t, body), bt.Options{Registry: bt.NewRegistry()}
	opts.Registry.Bundle(bt.Action("Spin", "", spin{}))
	warnings = stub.Unknown(doc, &opts)
	require.NoError(t, warnings.Err())
	require.NoError(t, stub.Script(doc, &opts, rules...))
	tree, problems := bt.Build(doc, "", opts)
	require.Empty(t, problems)
	for range 4 {
		status, err := tree.Tick()
		require.NoError(t, err)
		results += status.String()[:1]
	}
	return results, warnings
}

func TestUnknown(t *testing.T) {
	for body, want := range map[string]struct{ results, warning string }{
		`<Sequence><Grip a="{x}"/><Grip b="1"/></Sequence>`:        {"SSSS", `1:48: warning: unknown node "Grip" is stubbed`},
		`<Sequnce><AlwaysSuccess/><AlwaysFailure/></Sequnce>`:      {"FFFF", `did you mean "Sequence"?`},
		`<SubTree ID="Absent" a="{b}" _autoremap="true"/>`:         {"SSSS", `unknown subtree "Absent"`},
		`<Inverter log="1"><AlwaysSuccess/></Inverter>`:            {"FFFF", "the port is ignored"},
		`<Spin angle="1" speed="2" mode="fast"/>`:                  {"FFFF", "the port is ignored"},
		`<Sequence><Spin angle="left"/><Spin rpm="3"/></Sequence>`: {"SSSS", "taken for another node"},
		`<Spin><AlwaysSuccess/></Spin>`:                            {"SSSS", "taken for another node"},
	} {
		results, warnings := dryRun(t, body)
		assert.Equal(t, want.results, results, body)
		require.Len(t, warnings, 1, body)
		assert.Contains(t, warnings[0].Error(), want.warning)
	}
}

func TestScript(t *testing.T) {
	const body = `<Sequence><Grip name="left"/><Grip/><Spin angle="1"/></Sequence>`
	for want, rules := range map[string][]string{
		"FFFF": nil,
		"RFSS": {"Spin = running, FAILURE,SUCCESS"},
		"RRSS": {"Grip=RUNNING,SUCCESS", "Spin=SUCCESS"},
		"RSSS": {"left=RUNNING,SUCCESS", "Sp*=SUCCESS"},
		"SSSS": {"Sequence=SUCCESS"},
	} {
		results, _ := dryRun(t, body, rules...)
		assert.Equal(t, want, results, rules)
	}
	for rule, want := range map[string]string{
		"Grip": "not of the form", "Gripp=SUCCESS": `did you mean "Grip"?`, "Grip=IDLE": `"IDLE" is not`, "Grip=": `"" is not`,
	} {
		assert.ErrorContains(t, stub.Script(parse(t, body), &bt.Options{}, rule), want)
	}
}

func TestDeclaredOutputsGetBlanks(t *testing.T) {
	doc, _ := btxml.Parse("main.xml", []byte(`<root BTCPP_format="4"><BehaviorTree ID="M"><Locate x="{x}" y="{y}"/></BehaviorTree>
<TreeNodesModel><Action ID="Locate"><output_port name="x" type="double"/><output_port name="y" type="double"/>
<output_port name="frame" type="std::string" default="{=}"/></Action></TreeNodesModel></root>`), btxml.Options{})
	var opts bt.Options
	require.Len(t, stub.Unknown(doc, &opts), 1)
	tree, problems := bt.Build(doc, "", opts)
	require.Empty(t, problems)
	board := tree.Blackboard()
	require.NoError(t, board.Set("y", 2.5))
	_, err := tree.Tick()
	require.NoError(t, err)
	assert.Equal(t, []any{0.0, 2.5, ""}, []any{board.Get("x").Any(), board.Get("y").Any(), board.Get("frame").Any()})
}
