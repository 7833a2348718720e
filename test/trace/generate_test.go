package main

import (
	"fmt"
	"html"
	"math/rand/v2"
	"strings"
)

// generator makes one random case. It steers clear of the defects of
// BehaviorTree.CPP that can be told from the text of a tree.
type generator struct {
	*rand.Rand
	c testCase
	// How often a node has conditions, a leaf is skipped, and a leaf is about data.
	conditions, skips, data float64
	wild                    bool // scripts and ports mix types freely
	timed, halts            bool
	subtrees                int // how many further trees may be called
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) chance(p float64) bool { return g.Float64() < p }

func attr(name string, v any) string {
	return fmt.Sprintf(` %s="%s"`, name, html.EscapeString(fmt.Sprint(v)))
}

func (g *generator) maybe(p float64, name string, v any) string {
	if g.chance(p) {
		return attr(name, v)
	}
	return ""
}

func randomCase(seed uint64) testCase {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.c = testCase{
		ID: fmt.Sprint("random/", seed), Leaves: map[string]leafSpec{}, Enums: map[string]int{"RED": 1, "BLUE": 2},
		Blackboard: map[string][2]any{
			"i": {"int", g.IntN(4)}, "j": {"int", g.IntN(5) - 2}, "r": {"real", pick(g, 0.5, 2.0, -1.25)},
			"b": {"bool", g.chance(0.5)}, "s": {"string", pick(g, "a", "2", "RED", "")},
		},
	}
	g.halts, g.timed = g.chance(0.4), seed%*timedEvery == 0
	switch seed % 5 {
	case 0:
		g.trees(3)
	case 1:
		g.conditions, g.skips, g.data = 0.25, 0.1, 0.1
		g.trees(3)
	case 2:
		g.data, g.wild = 0.9, g.chance(0.5)
		g.c.XML = document(tree("Main", "<Sequence>"+g.many(2+g.IntN(5), 1)+"</Sequence>"))
	case 3:
		g.conditions, g.data, g.subtrees = 0.03, 0.8, 2
		g.trees(2)
	default:
		g.wild = g.chance(0.5)
		g.c.XML = document(tree("Main", "<Script"+attr("code", g.script(1+g.IntN(3)))+"/>"))
	}
	g.steps()
	return g.c
}

func document(trees string) string {
	return `<root BTCPP_format="4" main_tree_to_execute="Main">` + trees + "</root>"
}

func tree(id, root string) string {
	return "<BehaviorTree" + attr("ID", id) + ">" + root + "</BehaviorTree>"
}

func (g *generator) trees(depth int) {
	text := tree("Main", g.node(depth))
	for g.subtrees > 0 {
		id := fmt.Sprint("T", g.subtrees)
		g.subtrees--
		text += tree(id, "<Sequence>"+g.many(1+g.IntN(3), 1)+"</Sequence>")
	}
	g.c.XML = document(text)
}

func (g *generator) steps() {
	tick := pick(g, "tick", "tick", "tickOnce")
	for range 1 + g.IntN(6) {
		g.c.Steps = append(g.c.Steps, tick)
		switch {
		case g.timed:
			g.c.Steps = append(g.c.Steps, "sleep 120")
		case g.halts && g.chance(0.3):
			g.c.Steps = append(g.c.Steps, "halt")
		case g.chance(0.3):
			g.c.Steps = append(g.c.Steps, pick(g, "set i int 2", "set j int 0", "set b bool true", "set b bool false", "set s string b"))
		}
	}
}

func (g *generator) many(count, depth int) string {
	var text strings.Builder
	for range count {
		text.WriteString(g.node(depth))
	}
	return text.String()
}

func (g *generator) node(depth int) string {
	var tag, ports, children string
	switch {
	case g.subtrees > 0 && g.chance(0.35):
		tag, ports = "SubTree", g.remaps()
	case depth == 0 || depth < 3 && g.chance(0.3+g.data/2):
		tag, ports = g.leaf()
	case g.chance(0.4):
		tag, ports = g.decorator()
		children = g.node(depth - 1)
	default:
		var count int
		tag, ports, count = g.control()
		if tag == "IfThenElse" || tag == "WhileDoElse" {
			children, count = "<"+g.register(leafSpec{Kind: "condition", Returns: pick(g, "SF", "FSS", "SRF", "S")})+"/>", count-1
		}
		children += g.many(count, depth-1)
	}
	for _, name := range []string{"_failureIf", "_successIf", "_skipIf", "_while"} {
		ports += g.maybe(g.conditions/3, name, g.test(1))
	}
	for _, name := range []string{"_onSuccess", "_onFailure", "_post", "_onHalted"} {
		if name != "_onHalted" || !g.halts {
			ports += g.maybe(g.conditions/2, name, pick(g, "i += 1", "j = i", "b = !b", "s += 'x'", "r *= 2"))
		}
	}
	return "<" + tag + ports + ">" + children + "</" + tag + ">"
}

func (g *generator) control() (tag, ports string, children int) {
	children = 1 + g.IntN(4)
	threshold := func() any { return pick[any](g, g.IntN(2*children+1)-children, 1, -1, children) }
	switch tag = pick(g, "Sequence", "AsyncSequence", "SequenceWithMemory", "ReactiveSequence", "Fallback", "AsyncFallback",
		"ReactiveFallback", "Parallel", "Parallel", "ParallelAll", "IfThenElse", "WhileDoElse", "TryCatch", "Switch2"); tag {
	case "Parallel":
		ports = g.maybe(0.7, "success_count", threshold()) + g.maybe(0.7, "failure_count", threshold())
	case "ParallelAll":
		ports = g.maybe(0.7, "max_failures", threshold())
	case "IfThenElse", "WhileDoElse":
		children = 2 + g.IntN(2)
	case "TryCatch":
		ports, children = g.maybe(0.5, "catch_on_halt", true), children+1
	case "Switch2":
		children = 3
		ports = attr("variable", pick(g, "{s}", "{s}", "{x}", "1")) +
			attr("case_1", pick(g, "a", "1", "2.0", "BLUE")) + attr("case_2", pick(g, "b", "{y}", "", "0.5", "RED"))
	}
	return tag, ports, children
}

func (g *generator) decorator() (tag, ports string) {
	if g.timed && g.chance(0.6) {
		tag = pick(g, "Timeout", "Delay")
		return tag, attr(map[string]string{"Timeout": "msec", "Delay": "delay_msec"}[tag], pick(g, 60, 180, 300))
	}
	switch tag = pick(g, "Inverter", "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure", "Repeat", "RetryUntilSuccessful",
		"RunOnce", "Precondition", "LoopInt", "LoopString", "LoopDouble", "LoopBool", "SkipUnlessUpdated", "WaitValueUpdate"); tag {
	case "Repeat":
		ports = attr("num_cycles", g.IntN(4))
	case "RetryUntilSuccessful":
		ports = attr("num_attempts", g.IntN(4))
	case "RunOnce":
		ports = g.maybe(0.6, "then_skip", false)
	case "Precondition":
		ports = attr("if", g.test(1)) + g.maybe(0.5, "else", pick(g, "SUCCESS", "RUNNING", "SKIPPED"))
	case "SkipUnlessUpdated", "WaitValueUpdate":
		ports = attr("entry", pick(g, "i", "{b}", "{x}", "y"))
	case "LoopInt", "LoopString", "LoopDouble", "LoopBool":
		ports = attr("queue", pick(g, "1;0;1", "0", "", "1;1;")) + g.maybe(0.7, "value", "{v"+tag+"}") +
			g.maybe(0.3, "if_empty", pick(g, "FAILURE", "SKIPPED"))
	}
	return tag, ports
}

func (g *generator) leaf() (tag, ports string) {
	if g.chance(g.data * 0.6) {
		return g.dataLeaf()
	}
	if g.timed && !g.halts && g.chance(0.3) {
		return "Sleep", attr("msec", pick(g, 60, 180))
	}
	if g.chance(0.05) {
		return pick(g, "AlwaysSuccess", "AlwaysFailure"), ""
	}
	leaf := leafSpec{Kind: pick(g, "stateful", "stateful", "sync", "condition")}
	letters := map[bool]string{true: "SSFRRR", false: "SSF"}[leaf.Kind == "stateful"]
	for range 1 + g.IntN(4) {
		switch {
		case g.chance(g.skips) && !strings.Contains(leaf.Returns, "R"):
			leaf.Returns += "K"
		case g.chance(g.data):
			leaf.Returns += "S"
		default:
			leaf.Returns += string(letters[g.IntN(len(letters))])
		}
	}
	if g.chance(g.data) {
		leaf.In = pick(g, "int", "real", "bool", "string")
		ports += g.maybe(0.9, "in", pick(g, g.keyFor(leaf.In), g.keyFor(leaf.In), "1"))
		leaf.Default = pick(g, nil, nil, new("0"), new(g.keyFor(leaf.In)))
	}
	if g.chance(g.data * 0.7) {
		leaf.Out = pick(g, "int", "real", "bool", "string")
		leaf.Writes = map[string][]any{"int": {3, 0, -7}, "real": {1.0, 2.5}, "bool": {true, false}, "string": {"1", "b"}}[leaf.Out]
		ports += g.maybe(0.9, "out", g.keyFor(leaf.Out))
	}
	return g.register(leaf), ports
}

func (g *generator) register(leaf leafSpec) (id string) {
	if strings.HasPrefix(leaf.Returns, "K") && strings.HasSuffix(leaf.Returns, "R") {
		leaf.Returns += "S" // a running leaf is never skipped
	}
	id = fmt.Sprint("L", len(g.c.Leaves))
	g.c.Leaves[id] = leaf
	return id
}

func (g *generator) key() string {
	return pick(g, "i", "r", "b", "s", "x", "x", "y", "y", "_p", "@x", "@i")
}

func (g *generator) keyFor(typeName string) string {
	if g.chance(0.2) || g.wild && g.chance(0.4) {
		return "{" + g.key() + "}"
	}
	return "{" + pick(g, typeName[:1], typeName[:1]+"2", "@"+typeName[:1]) + "}"
}

func (g *generator) dataLeaf() (tag, ports string) {
	switch tag = pick(g, "Script", "Script", "Script", "SetBlackboard", "SetBlackboard", "UnsetBlackboard", "WasEntryUpdated", "ScriptCondition"); tag {
	case "Script":
		ports = attr("code", pick(g, g.key(), "x", "y", "i2", "s2", "r2")+" := "+pick(g, "1", "2.5", "'1'", "true", "@i", "@s", "@b", "@r"))
	case "ScriptCondition":
		ports = attr("code", g.test(1))
	case "SetBlackboard":
		ports = attr("output_key", pick(g, g.key(), "z", "i2")) + attr("value", pick(g, "1", "0", "{@i}", "{"+g.key()+"}"))
	case "UnsetBlackboard":
		ports = attr("key", pick(g, "x", "y", "z", "i2", "@x"))
	default:
		ports = attr("entry", pick(g, g.key(), "{"+g.key()+"}"))
	}
	return tag, ports
}

func (g *generator) remaps() string {
	ports := attr("ID", fmt.Sprint("T", 1+g.IntN(g.subtrees))) + g.maybe(0.4, "_autoremap", true)
	for _, key := range [][2]string{{"i", "7"}, {"r", "1.5"}, {"s", "text"}, {"b", "true"}, {"x", "word"}, {"i2", "0"}} {
		ports += g.maybe(0.4, key[0], pick(g, key[1], "{=}", "{"+key[0]+"}", "{"+key[0]+"2}", "{y}"))
	}
	return ports
}
