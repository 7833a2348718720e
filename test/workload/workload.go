// Package workload holds the trees and the leaves on which the engine is timed,
// and the method. They match those of btcpp-bench, the same benchmark written
// against BehaviorTree.CPP.
package workload

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"bt_executor/bt"
)

//go:embed trees
var trees embed.FS

// Tree is one tree to time.
type Tree struct{ Name, XML string }

// Standard returns the eight standard trees.
func Standard() []Tree {
	var all []Tree
	for _, name := range []string{"small", "reactive", "parallel", "deep", "wide", "ports", "scripts", "subtrees"} {
		text, err := fs.ReadFile(trees, "trees/"+name+".xml")
		if err != nil {
			panic(err)
		}
		all = append(all, Tree{name, string(text)})
	}
	return all
}

// Shapes returns trees that stress what the standard ones leave out.
func Shapes() []Tree {
	// In a body, # stands for the number of the repetition.
	shape := func(name, setup, control string, count int, body string) Tree {
		var text strings.Builder
		for i := range count {
			text.WriteString(strings.ReplaceAll(body, "#", fmt.Sprint(i)) + "\n")
		}
		return Tree{name, fmt.Sprintf("<root BTCPP_format=\"4\" main_tree_to_execute=\"Main\">\n%s\n<Sequence>%s<%s>\n%s</%[3]s></Sequence>\n%[5]s</root>\n",
			mainStart, setup, control, text.String(), mainEnd)}
	}
	return []Tree{
		shape("switch", `<Script code="mode := 'c'"/>`, "Sequence", 100,
			`<Switch4 variable="{mode}" case_1="a" case_2="7" case_3="c" case_4="d"><Fail/><Fail/><Succeed/><Fail/><Fail/></Switch4>`),
		shape("switch-changing", `<Script code="n := 0"/>`, "Sequence", 100,
			`<Script code="n = n == 2 ? 0 : n + 1"/><Switch2 variable="{n}" case_1="0" case_2="1"><Succeed/><IsTrue/><Succeed/></Switch2>`),
		shape("if-then-else", "", "Sequence", 50,
			`<IfThenElse><IsTrue/><Succeed/><Fail/></IfThenElse><WhileDoElse><Fail/><Fail/><Succeed/></WhileDoElse>`),
		shape("strings", `<Script code="robot := 'r1'; state := 'idle'"/>`, "Sequence", 50,
			`<Script code="topic# := '/' + robot + '/goal_' .. #; state = state == 'idle' ? 'busy' : 'idle'"/>`+
				`<ScriptCondition code="topic# != '' &amp;&amp; state &lt; 'z'"/>`),
		shape("timeouts-running", "", "Parallel", 100, `<Timeout msec="3600000"><Forever/></Timeout>`),
		shape("timeouts-instant", "", "Sequence", 100, `<Timeout msec="1000"><Succeed/></Timeout>`),
		shape("loops", "", "Parallel", 50,
			`<KeepRunningUntilFailure><Repeat num_cycles="3"><Succeed/></Repeat></KeepRunningUntilFailure>`+
				`<KeepRunningUntilFailure><LoopInt queue="1;2;3" value="{item#}"><IsTrue/></LoopInt></KeepRunningUntilFailure>`),
		shape("blackboard", `<ReadWrite in="1" out="{source}"/>`, "Sequence", 50,
			`<SetBlackboard output_key="copy#" value="{source}"/><SkipUnlessUpdated entry="copy#"><ReadWrite in="{copy#}" out="{last}"/></SkipUnlessUpdated>`+
				`<SetBlackboard output_key="source" value="5"/>`),
	}
}

const (
	mainStart = `<BehaviorTree ID="Main">`
	mainEnd   = `</BehaviorTree>`
)

// Times returns a tree that runs count copies of t side by side.
func (t Tree) Times(count int) Tree {
	head, rest, _ := strings.Cut(t.XML, mainStart)
	body, tail, _ := strings.Cut(rest, mainEnd)
	var copies strings.Builder
	for i := range count {
		// The chains of keys in the standard trees grow with them; v_0 is also read as @v_0.
		copies.WriteString(strings.NewReplacer("{v_0}", "{v_0}", "{key_", fmt.Sprintf("{key%d_", i), "{v_", fmt.Sprintf("{v%d_", i)).Replace(body))
	}
	return Tree{fmt.Sprintf("%s ×%d", t.Name, count), head + mainStart + "<ParallelAll>" + copies.String() + "</ParallelAll>" + mainEnd + tail}
}

// Registry returns the built-in nodes and the leaves, which count their calls.
func Registry(calls *int64) *bt.Registry {
	registry := bt.NewRegistry()
	registry.Bundle(
		bt.Action("Succeed", "Succeeds.", constant{calls, bt.Success}),
		bt.Action("Fail", "Fails.", constant{calls, bt.Failure}),
		bt.Condition("IsTrue", "Succeeds.", constant{calls, bt.Success}),
		bt.StatefulAction("Forever", "Never ends.", forever{calls}),
		bt.Action("ReadWrite", "Writes one more than it reads.", readWrite{calls: calls}),
	)
	return registry
}

type constant struct {
	calls  *int64
	result bt.Status
}

func (c *constant) Tick(*bt.Node) (bt.Status, error) {
	*c.calls++
	return c.result, nil
}

type forever struct{ calls *int64 }

func (f *forever) OnStart(n *bt.Node) (bt.Status, error) { return f.OnRunning(n) }
func (f *forever) OnHalted(*bt.Node)                     {}

func (f *forever) OnRunning(*bt.Node) (bt.Status, error) {
	*f.calls++
	return bt.Running, nil
}

type readWrite struct {
	In    bt.In[int32]  `port:"in"`
	Out   bt.Out[int32] `port:"out"`
	calls *int64
}

func (r *readWrite) Tick(n *bt.Node) (bt.Status, error) {
	*r.calls++
	x, err := r.In.Get()
	if err != nil {
		return n.Fail(err.Error())
	}
	if !r.Out.Given() {
		return n.Fail("out has no key")
	}
	return bt.Success, r.Out.Set((x + 1) % 1000)
}
