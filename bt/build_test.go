package bt_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
	"bt_executor/bt/btxml"
	"bt_executor/bt/model"
)

func TestThereAre42Builtins(t *testing.T) { assert.Len(t, bt.NewRegistry().IDs(), 42) }

func TestBuildReportsEveryProblemAtItsPlace(t *testing.T) {
	tree, problems := build(t, `<Sequence>
<Seqence><Sleep mesc="1"/></Seqence>
<Repeat num_cycles="2,5"><Script code="a := (1"/></Repeat>
<Precondition if="true" else="MAYBE" _skipif="x"><SubTree ID="Mian"/></Precondition>
<Inverter/>
<Timeout msec="{t}"><Repeat num_cycles="{t}"><AlwaysSuccess/></Repeat></Timeout>
<LoopInt queue="1;x" value="3"><IfThenElse><AlwaysSuccess/></IfThenElse></LoopInt>
</Sequence>`, bt.Options{})
	assert.Nil(t, tree)
	assert.Equal(t, `test.xml:2:1: unknown node "Seqence"; did you mean "Sequence"?
test.xml:2:17: Sleep has no port "mesc"; did you mean "msec"?
test.xml:2:10: warning: Sleep needs a value for its port "msec"
test.xml:3:9: port "num_cycles": "2,5" is not a number: write a decimal point, not a comma
test.xml:3:34: code: expected ')', found the end of the script (at character 8)
test.xml:4:38: warning: the attribute "_skipif" has no effect; did you mean "_skipIf"?
test.xml:4:25: warning: port "else": "MAYBE" is not SUCCESS, FAILURE, RUNNING or SKIPPED
test.xml:4:50: there is no tree "Mian"; did you mean "Main"?
test.xml:5:1: Inverter needs exactly one child, and has 0
test.xml:6:29: port "num_cycles": the key "t" has type unsigned int, and cannot also have type int; use another key
test.xml:7:22: warning: the output port "value" is given no key, so nothing is written; to name a key, write {3}
test.xml:7:10: LoopInt: port "queue": item 2: "x" is not a number
test.xml:7:32: warning: IfThenElse needs two or three children, and has 1; it will be an error to tick it`, problems.Error())
}

// chain returns a file of count trees, in whose body NEXT runs the one after.
func chain(count int, body, last string) string {
	var xml strings.Builder
	for i := range count {
		next := strings.ReplaceAll(body, "NEXT", fmt.Sprintf(`<SubTree ID="T%d" _autoremap="true"/>`, i+1))
		fmt.Fprintf(&xml, `<BehaviorTree ID="T%d">%s</BehaviorTree>`, i, next)
	}
	return fmt.Sprintf(`<root BTCPP_format="4" main_tree_to_execute="T0">%s<BehaviorTree ID="T%d">%s</BehaviorTree></root>`, &xml, count, last)
}

func TestLimitsAreNamed(t *testing.T) {
	const doubling = "<Sequence>NEXT NEXT</Sequence>"
	for want, xml := range map[string]string{
		"limit of 1000000 nodes":        chain(80, doubling, "<AlwaysSuccess/>"),
		"nesting limit of 5000 levels":  chain(10_000, "NEXT", "<AlwaysSuccess/>"),
		"limit of 64 MiB of attributes": chain(12, doubling, `<Script code="a := '`+strings.Repeat("x", 60_000)+`'"/>`),
		"size limit of 64 KiB":          `<Script code="a := 1` + strings.Repeat("+1", 100_000) + `"/>`,
		"contains itself: T1 → T2 → T1": chain(2, "NEXT", `<SubTree ID="T1"/>`),
	} {
		tree, problems := build(t, xml, bt.Options{})
		assert.Nil(t, tree)
		require.Len(t, problems, 1)
		assert.Contains(t, problems[0].Message, want)
	}
}

func TestLargeTreesRun(t *testing.T) {
	const count = `<Script code="n += 1"/>`
	for xml, want := range map[string]int{
		"<Sequence>" + strings.Repeat(count, 100_000) + "</Sequence>":              100_000,
		chain(1, "<Sequence>"+strings.Repeat("NEXT", 30_000)+"</Sequence>", count): 30_000,
		chain(bt.MaxDepth-1, "NEXT", count):                                        1,
	} {
		h := bttest.New(t, xml)
		h.Set("n", 0)
		assert.Equal(t, bt.Success, h.Tick())
		assert.EqualValues(t, want, h.Get("n"))
	}
}

const docking = `<root BTCPP_format="4" main_tree_to_execute="Main">
<BehaviorTree ID="Main"><Sequence><SubTree ID="Dock" name="home" speed="{v}"/><SubTree ID="Dock"/></Sequence></BehaviorTree>
<BehaviorTree ID="Dock"><Sequence><Approach speed="{speed}"/><Sleep name="settle" msec="9" _onSuccess="@docked := speed"/></Sequence></BehaviorTree></root>`

func TestSubstitutions(t *testing.T) {
	fake := bttest.Leaf("Fake", "S")
	h := bttest.NewWith(t, docking, bt.Options{Substitutions: []bt.Substitution{
		{Match: "Dock::6", With: fake}, {Match: "Approach", With: fake}, {Match: "ho*tle", With: fake},
	}})
	h.Set("v", 0.5)
	assert.Equal(t, bt.Success, h.Tick())
	assert.Equal(t, []string{"Approach.start", "settle.start", "Dock.start"}, h.Calls())
	assert.Equal(t, 0.5, h.Get("docked"), "the conditions stay")
	var paths []string
	for _, n := range h.Tree.Nodes() {
		paths = append(paths, n.Path())
	}
	assert.Equal(t, []string{"Sequence::1", "home", "home/Sequence::3", "home/Approach::4", "home/settle", "Dock::6"}, paths)
}

func TestInspectKeepsAFaultyTreeAndItsKeys(t *testing.T) {
	tree, problems := bt.Inspect(parse(t, docking), "", bt.Options{})
	require.Len(t, problems, 1, "once, though the subtree is used twice")
	assert.Len(t, tree.Nodes(), 9)
	var uses []string
	for _, use := range tree.KeyUses()[:3] {
		uses = append(uses, fmt.Sprintf("%s %s=%s %t", use.Attr.Name, use.Key, use.Ref.Entry().Key(), use.Write))
	}
	assert.Equal(t, []string{"speed speed=v true", "_onSuccess speed=v false", "_onSuccess @docked=docked true"}, uses)
	_, err := tree.Tick()
	assert.ErrorContains(t, err, "could not be loaded")
}

func TestOwnNodesWin(t *testing.T) {
	own, bundled := bttest.Leaf("Spin", "S"), bttest.Leaf("Spin", "F")
	registry := bt.NewRegistry()
	registry.Bundle(bundled)
	assert.True(t, registry.IsBundled("Spin"))
	require.NoError(t, registry.Register(own))
	registry.Bundle(bundled)
	assert.Same(t, own, registry.Lookup("Spin"))
	assert.ErrorContains(t, registry.Register(own), "twice")

	h := bttest.NewWith(t, `<Spin/>`, bt.Options{Registry: registry, Choose: func(*model.Node, *bt.Spec) *bt.Spec { return bundled }})
	assert.Equal(t, bt.Failure, h.Tick())
}

func FuzzBuildAndTick(f *testing.F) {
	f.Add(docking)
	f.Add(`<Parallel success_count="{n}" _while="true"><LoopInt queue="1;2" value="{n}"><Script code="a := n .. 'x'"/></LoopInt>
		<Switch2 variable="{a.b}" case_1="1"><SetBlackboard output_key="@a" value="{n}"/><Sleep msec="1"/><UnsetBlackboard key="n"/></Switch2></Parallel>`)
	f.Add(`<TryCatch catch_on_halt="1"><Repeat num_cycles="3"><WasEntryUpdated entry="x"/></Repeat><Precondition if="1" else="RUNNING"><Delay delay_msec="0"><AlwaysFailure/></Delay></Precondition></TryCatch>`)
	f.Fuzz(func(t *testing.T, xml string) {
		doc, _ := btxml.Parse("fuzz.xml", []byte(bttest.Document(xml)), btxml.Options{})
		tree, problems := bt.Inspect(doc, "", bt.Options{})
		assert.NotContains(t, problems.Error(), "panic: runtime error")
		if tree == nil {
			return
		}
		_, first := tree.Tick()
		_, second := tree.Tick()
		_, panicked := errors.AsType[*bt.PanicError](errors.Join(first, second, tree.Close()))
		assert.False(t, panicked)
		assertAllIdle(t, tree)
	})
}
