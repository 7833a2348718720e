package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/btxml"
	"bt_executor/bt/check"
	"bt_executor/bt/model"
	"bt_executor/bt/value"
)

type sensor struct {
	In   bt.In[int32]  `port:"in"`
	Out  bt.Out[int32] `port:"out"`
	Pose bt.Out[pose]  `port:"pose"`
}

func (*sensor) Tick(*bt.Node) (bt.Status, error) { panic("check ticks nothing") }

type pose struct{}

func (pose) Field(name string) (any, bool) { return 0.0, name == "yaw" }
func (pose) FieldNames() []string          { return []string{"yaw"} }

type client struct {
	To  bt.In[string] `port:"to"`
	typ string
}

func (*client) Tick(*bt.Node) (bt.Status, error) { panic("check ticks nothing") }
func (*client) Halt(*bt.Node)                    {}

func (c *client) Server() (name, typ string, sendsGoals bool) {
	name, _ = c.To.Get()
	return name, c.typ, strings.Contains(c.typ, "/action/")
}

func registry(t require.TestingT) *bt.Registry {
	test := bt.Condition("Test", "", sensor{})
	test.Port("pose").Type = value.NewType("Pose", func(string) (pose, error) { return pose{}, nil })
	r := bt.NewRegistry()
	require.NoError(t, r.Register(test,
		bt.Action("Go", "", client{typ: "nav2_msgs/action/Spin"}),
		bt.Action("Fib", "", client{typ: "example_interfaces/action/Fibonacci"}),
		bt.Condition("Ask", "", client{typ: "std_srvs/srv/Trigger"})))
	return r
}

// document parses a whole file, or else bodies split by "|": the main tree, then T1, T2 and so on.
func document(t require.TestingT, text string) *model.Document {
	if !strings.HasPrefix(text, "<root") {
		bodies := strings.Split(text, "|")
		for i, body := range bodies {
			bodies[i] = fmt.Sprintf("\n<BehaviorTree ID=\"T%d\">%s</BehaviorTree>", i, body)
		}
		text = in(`root BTCPP_format="4" main_tree_to_execute="T0"`, bodies...)
	}
	doc, problems := btxml.Parse("main.xml", []byte(text), btxml.Options{})
	require.Empty(t, problems)
	return doc
}

// expect checks each tree, and wants one finding that matches each of its patterns.
func expect(t *testing.T, opts check.Options, cases map[string][]string) {
	t.Helper()
	opts.Registry = registry(t)
	for text, want := range cases {
		doc := document(t, text)
		var got []string
		for _, f := range check.Findings(doc, check.Document(doc, opts).Problems) {
			got = append(got, fmt.Sprintf("%s %s: %s; %s", f.Severity, f.Code, f.Message, f.Fix))
		}
		if assert.Len(t, got, len(want), text) {
			for i := range want {
				assert.Regexp(t, want[i], got[i], text)
			}
		}
	}
}

func in(tag string, children ...string) string {
	name, _, _ := strings.Cut(tag, " ")
	return "<" + tag + ">" + strings.Join(children, "") + "</" + name + ">"
}

const (
	move    = "<Go/>"
	test    = "<Test/>"
	watch   = "<KeepRunningUntilFailure><Test/></KeepRunningUntilFailure>"
	forever = "<Repeat num_cycles='-1'><ForceSuccess><Go/></ForceSuccess></Repeat>"
)

func TestParallel(t *testing.T) {
	expect(t, check.Options{}, map[string][]string{
		in("Parallel", move, move): nil,
		in("Parallel success_count='2' failure_count='2'", move, move, move):  nil,
		in("Parallel success_count='2' failure_count='1'", move, move, move):  nil,
		in("Parallel success_count='1' failure_count='-1'", move, move, move): nil,
		in("Parallel success_count='1' failure_count='1'", move, watch):       nil,
		in("Parallel success_count='{@n}'", move, watch):                      nil,

		in("Parallel success_count='3'", move, move):                         {"error parallel-threshold: .*never succeed: success_count is 3"},
		in("Parallel failure_count='3'", move, move):                         {"error parallel-threshold: .*failure_count is 3"},
		in("ParallelAll max_failures='3'", move, move):                       {"error parallel-threshold: .*never fail"},
		in("Parallel success_count='2'", move, move, move):                   {`warning parallel-first-failure: .*add failure_count="2"`},
		in("Parallel success_count='2' failure_count='3'", move, move, move): {"parallel-idle-threshold: failure_count can never fire"},
		in("Parallel", move, in("ForceFailure", move)):                       {"parallel-never-succeeds: .*ForceFailure .* never does"},
		in("Parallel failure_count='0'", move, move):                         {"parallel-never-succeeds"},
		in("Parallel success_count='0'", move, move):                         {"parallel-never-fails"},
		in("Parallel", in("ForceSuccess", move), "<Sleep msec='5'/>"):        {"parallel-never-fails"},

		in("Parallel", move, watch): {"parallel-never-ends: .*KeepRunningUntilFailure"},
		in("Parallel success_count='1' failure_count='2'", move, "<SubTree ID='T1'/>") + "|" + in("Sequence", test, forever): {"parallel-never-ends"},
		in("ParallelAll", move, forever):                                                 {"parallel-never-ends"},
		in("ReactiveSequence", in("Parallel", forever, watch)):                           {"parallel-never-ends"},
		in("ReactiveSequence", test, in("Parallel", forever, watch)):                     nil,
		in("Timeout msec='9'", in("Parallel", forever, watch)):                           nil,
		in("Timeout msec='9'", in("Parallel", move, watch)):                              {"parallel-never-succeeds"},
		in("Parallel", move, in("Sequence _while='@on'", forever)):                       nil,
		in("Parallel", move, in("ForceSuccess", watch)):                                  nil,
		in("root", in("BehaviorTree", in("Parallel success_threshold='1'", move, move))): {`add failure_threshold="2"`},
		in("root", in("BehaviorTree", in("Parallel threshold='1'", move, move))):         nil,
	})
}

func TestSharedServers(t *testing.T) {
	const a, b = "<Go to='/a'/>", "<Go to='/b'/>"
	expect(t, check.Options{}, map[string][]string{
		in("Parallel", a, a, a): {"shared-server: .* /a"},
		in("Parallel", in("Sequence", a, b, a), "<SubTree ID='T1'/>") + "|" + a:    {"shared-server"},
		in("Parallel", in("Sequence", a, a), b):                                    nil,
		in("Parallel", "<Fib to='/a'/><Fib to='/a'/><Ask to='/s'/><Ask to='/s'/>"): nil,
	})
	result := check.Document(document(t, in("Sequence", a, move, a)), check.Options{Registry: registry(t)})
	assert.Equal(t, []check.Server{{Name: "/a", Type: "nav2_msgs/action/Spin", Pos: model.Pos{File: "main.xml", Line: 2, Col: 33}}}, result.Servers)
}

func TestFlow(t *testing.T) {
	expect(t, check.Options{}, map[string][]string{
		in("Sequence", "<AlwaysFailure/>", move, move):                                            {"unreachable: Go .*never succeeds"},
		in("Fallback", in("ForceSuccess", move), move):                                            {"unreachable: .*never fails"},
		in("Sequence", forever, move):                                                             {"unreachable: .*never ends"},
		in("IfThenElse", "<AlwaysSuccess/>", move, test):                                          {"unreachable: Test"},
		in("Repeat num_cycles='0'", move):                                                         {"unreachable"},
		in("Sequence", "<AlwaysFailure _skipIf='@x'/>", move):                                     nil,
		in("Fallback", in("Timeout msec='9'", forever), move):                                     nil,
		in("ReactiveSequence", "<Ask/>", test, move):                                              {"async-condition: Ask .* halts Go"},
		in("ReactiveFallback", in("Inverter", "<Ask/>"), move):                                    {"async-condition: Inverter"},
		in("WhileDoElse", "<Ask/>", move, move):                                                   {"async-condition"},
		in("ReactiveSequence", in("Repeat num_cycles='2'", test), move):                           {"async-condition: Repeat"},
		in("ReactiveSequence", in("Fallback", test, move), move):                                  nil,
		in("ReactiveSequence", test, move, test):                                                  nil,
		in("Sequence", "<Ask/>", move):                                                            nil,
		in("Repeat num_cycles='-1'", "<AlwaysSuccess/>"):                                          {"busy-loop"},
		in("RetryUntilSuccessful num_attempts='-1'", test):                                        {"busy-loop: .*fails"},
		in("Repeat num_cycles='-1'", in("Sequence", test, "<Sleep msec='9'/>")):                   nil,
		in("Repeat num_cycles='-1'", in("Sequence", "<Test out='{i}'/><Test _failureIf='i>9'/>")): nil,
	})
}

func TestKeys(t *testing.T) {
	const write = "<Test out='{speed}' pose='{p}'/>"
	supplied := func(_ *bt.Tree, key string) bool { return key == "given" }
	expect(t, check.Options{Supplied: supplied}, map[string][]string{
		in("Sequence", "<Test in='{speed}'/><Test in='{given}'/><Test in='{@global}' _skipIf='p.yaw > 1'/>", write): nil,
		in("Sequence", "<Script code='@a := 1'/><Test in='{a}'/><SubTree ID='T1' b='2'/>") + "|<Test in='{b}'/>":    nil,

		in("Sequence", write, "<Test in='{sped}'/><Test in='{sped}'/>"):       {`unwritten-key: key "sped" .*did you mean "speed"`},
		in("Sequence", write, "<SubTree ID='T1'/>") + "|<Test in='{speed}'/>": {`another blackboard: add speed="{speed}"`},
		in("Sequence", write, "<Test _skipIf='p.yaww > 1'/>"):                 {`error unknown-field: .*did you mean "yaw"`},
		"<Test in='{x}'/>":                                                             {"--set x=VALUE"},
		"<Script code='x = 1'/>":                                                       {"create it with :="},
		"<SetBlackboard output_key='{x}' value='1'/>":                                  {"leave out the braces"},
		"<ScriptCondition code='d + c + b + a'/>":                                      {"4 keys are read but never written: a, b, c, d"},
		"<SubTree ID='T1' b='fast'/>|<Test in='{b}'/>":                                 {"warning type-clash"},
		in("Sequence", "<SetBlackboard output_key='n' value='many'/><Test in='{n}'/>"): {"warning type-clash"},
		in("Sequence", write, "<Test in='{p}'/>"):                                      {"error type-clash"},
		"<Test/>|<Test in='{input}'/>":                                                 nil,
	})
}

func TestEveryTreeIsChecked(t *testing.T) {
	expect(t, check.Options{}, map[string][]string{
		in("Sequence", "<Tset/><Test inn='1'/><SubTree ID='T2x'/>") + "|<Test in='x'/>|<SubTree ID='T2'/>": {
			`error unknown-node: .*"Test"\?`, `error unknown-port: .*"in"\?`, `error unknown-subtree: .*"T2"\?`, "error bad-literal", "error recursive-subtree",
		},
		in("Sequence", "<SubTree ID='T1'/><SubTree ID='T1'/>") + "|" + in("Parallel success_count='3'", move): {"parallel-threshold"},
		in("root", in("BehaviorTree ID='A'", move), in("BehaviorTree ID='B'", move)):                          nil,
		in("root", in("TreeNodesModel", "<Action ID='A'/>")):                                                  nil,
		in("root main_tree_to_execute='Mian'", in("BehaviorTree ID='Main'", move)):                            {`error unknown-tree: .*"Main"\?`},
		"<root/>": {"error no-tree"},
	})
}

func TestUnknownNodesMayDoAnything(t *testing.T) {
	trees := []string{
		in("Fallback", "<Mystery/>", move), in("Sequence", in("Mystery", "<AlwaysFailure/>"), move),
		in("Repeat num_cycles='-1'", "<Mystery/>"), in("Mystery", in("Parallel", watch, watch)),
		in("ReactiveSequence", move, "<Mystery/>"),
		in("Sequence", "<Mystery a='{x}' b='y'/><Test in='{x}'/><Test in='{y}'/>"),
	}
	for _, tree := range trees {
		expect(t, check.Options{}, map[string][]string{tree: {"error unknown-node"}})
		expect(t, check.Options{StubUnknown: true}, map[string][]string{tree: {"warning unknown-node"}})
	}
}

func TestFindingText(t *testing.T) {
	doc := document(t, "<Sequence>\n\t<Test name='é' inn='\x1b[2J'/>\n"+strings.Repeat("<Test/>", 100)+"<Tset/>"+strings.Repeat("<Test/>", 100)+"</Sequence>")
	findings := check.Findings(doc, check.Document(doc, check.Options{Registry: registry(t)}).Problems)
	require.Len(t, findings, 2)
	var out strings.Builder
	require.NoError(t, findings[0].WriteText(&out))
	assert.Equal(t, `main.xml:3:17: error: Test has no port "inn" [unknown-port]
    <Test name='é' inn=' [2J'/>
                   ^
    fix: did you mean "in"?
`, out.String())
	assert.Equal(t, 100, strings.Index(findings[1].Source, "<Tset/>"))
	assert.Len(t, findings[1].Source, 200)
}

func BenchmarkDocument(b *testing.B) {
	for _, n := range []int{1000, 100_000} {
		step := in("Fallback", "<Test in='{x}' out='{x}'/>", in("Timeout msec='5'", "<Go to='/a'/>"))
		for name, text := range map[string]string{
			"one tree":   in("Sequence", strings.Repeat(step, n/4)),
			"many trees": strings.Join(slices.Repeat([]string{step}, n/4), "|"),
		} {
			doc, opts := document(b, text), check.Options{Registry: registry(b)}
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					require.Empty(b, check.Document(doc, opts).Problems)
				}
			})
		}
	}
}
