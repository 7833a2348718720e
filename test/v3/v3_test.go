// Package v3 compares version 3 trees with BehaviorTree.CPP 3.8, where ROS 2 Humble has it.
package v3

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/btxml"
)

type leaf struct {
	Returns bt.In[string]  `port:"returns"`
	In      bt.In[string]  `port:"in"`
	Out     bt.Out[string] `port:"out"`

	trace *strings.Builder
	calls int
}

func (l *leaf) OnStart(n *bt.Node) (bt.Status, error)   { return l.play(n, "start") }
func (l *leaf) OnRunning(n *bt.Node) (bt.Status, error) { return l.play(n, "run") }
func (l *leaf) OnHalted(n *bt.Node)                     { fmt.Fprintf(l.trace, "%s.halt ", n.Name()) }

func (l *leaf) play(n *bt.Node, call string) (bt.Status, error) {
	in, _ := l.In.Get()
	fmt.Fprintf(l.trace, "%s.%s(%s) ", n.Name(), call, in)
	returns, err := l.Returns.Get()
	err = cmp.Or(err, l.Out.Set(strconv.Itoa(l.calls%3)))
	result := returns[l.calls%len(returns)]
	l.calls++
	return map[byte]bt.Status{'S': bt.Success, 'F': bt.Failure, 'R': bt.Running}[result], err
}

func trace(t *testing.T, xml string) string {
	var out strings.Builder
	registry := bt.NewRegistry()
	require.NoError(t, registry.Register(bt.StatefulAction("Leaf", "", leaf{trace: &out})))
	doc, problems := btxml.Parse("main.xml", []byte(xml), btxml.Options{})
	require.NoError(t, problems.Err(), xml)
	tree, problems := bt.Build(doc, "", bt.Options{Registry: registry})
	require.NoError(t, problems.Err(), xml)
	defer tree.Close()
	for range 12 {
		status, err := tree.Tick()
		require.NoError(t, err, xml)
		fmt.Fprintf(&out, "%v ", status)
	}
	require.NoError(t, tree.Halt())
	return out.String()
}

type generator struct {
	*rand.Rand
	leaves   int
	subtrees []string
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g *generator) element(tag, attrs string, children, depth int) string {
	text := "<" + tag + " " + attrs + ">"
	for range children {
		text += g.node(depth - 1)
	}
	return text + "</" + tag + ">"
}

func (g *generator) node(depth int) string {
	key, count := g.pick("a", "b"), 1+g.IntN(3)
	if depth == 0 {
		g.leaves++
		return fmt.Sprintf(`<Leaf name="n%d" returns="%s" in="%s" %s/>`, g.leaves, g.pick("S", "S", "F", "SF", "RS", "RF", "RRS", "FRS", "SSRF"),
			g.pick("{a}", "${b}", "text"), g.pick("", `out="{`+key+`}"`, `out="`+key+`"`))
	}
	switch g.IntN(12) {
	case 0:
		return g.node(0)
	case 1:
		return g.element(g.pick("Inverter", "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure"), "", 1, depth)
	case 2:
		return g.element("Repeat", fmt.Sprintf(`num_cycles="%d"`, count), 1, depth)
	case 3:
		return g.element("RetryUntilSuccessful", fmt.Sprintf(`num_attempts="%d"`, count), 1, depth)
	case 4:
		threshold := func() int { return []int{-1, 1 + g.IntN(count)}[g.IntN(2)] }
		return g.element("Parallel", fmt.Sprintf(`success_threshold="%d" failure_threshold="%d"`, threshold(), threshold()), count, depth)
	case 5:
		return g.element("Switch2", `variable="{`+key+`}" case_1="1.0" case_2="1"`, 3, depth)
	case 6:
		attrs := fmt.Sprintf(`value_A="{%s}" value_B="1" return_on_mismatch="%s"`, key, g.pick("SUCCESS", "FAILURE", "RUNNING"))
		return g.element("BlackboardCheck"+g.pick("Int", "Double", "String"), attrs, 1, depth)
	case 7:
		return fmt.Sprintf(`<Sequence><SetBlackboard output_key="%s" value="%d"/>%s</Sequence>`, key, count, g.node(depth-1))
	case 8:
		body := g.node(depth - 1)
		g.subtrees = append(g.subtrees, fmt.Sprintf(`<BehaviorTree ID="T%d">%s</BehaviorTree>`, len(g.subtrees), body))
		call := g.pick(`SubTree`, `SubTree a="b"`, `SubTree __shared_blackboard="true"`, `SubTreePlus a="1" b="{a}"`, `SubTreePlus __autoremap="1"`)
		return fmt.Sprintf(`<%s ID="T%d"/>`, call, len(g.subtrees)-1)
	}
	return g.element(g.pick("Sequence", "SequenceStar", "Fallback", "ReactiveSequence", "ReactiveFallback"), "", count, depth)
}

func TestRandomTreesRunAsOnVersion3(t *testing.T) {
	const prefix = "/opt/ros/humble"
	if _, err := os.Stat(prefix + "/lib/libbehaviortree_cpp_v3.so"); err != nil {
		t.Skip("skipped: BehaviorTree.CPP 3.8 is not installed")
	}
	driver := filepath.Join(t.TempDir(), "driver")
	output, err := exec.Command("g++", "-std=c++17", "testdata/driver.cpp", "-o", driver, "-I"+prefix+"/include",
		"-L"+prefix+"/lib", "-Wl,--disable-new-dtags,-rpath,"+prefix+"/lib", "-lbehaviortree_cpp_v3").CombinedOutput()
	require.NoError(t, err, string(output))

	trees := make([]string, 3000)
	for seed := range trees {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 3))}
		main := `<ReactiveSequence><Leaf name="halter" returns="SSSSSF"/>` + g.node(1+seed%4) + `</ReactiveSequence>`
		trees[seed] = `<root main_tree_to_execute="Main"><BehaviorTree ID="Main">` + main + "</BehaviorTree>" + strings.Join(g.subtrees, "") + "</root>"
	}
	peer := exec.Command(driver)
	peer.Stdin = strings.NewReader(strings.Join(trees, "\n"))
	output, err = peer.CombinedOutput()
	require.NoError(t, err, "%.2000s", output[max(0, len(output)-2000):])
	want := strings.Split(string(output), "\n")
	for i, xml := range trees {
		require.Equal(t, want[i], trace(t, xml), xml)
	}
}
