package check

import (
	"slices"
	"strings"

	"bt_executor/bt"
)

// A flow checks how control moves through one tree.
type flow struct {
	*checker
	outlooks []outlook // by UID
	writes   []bool    // by UID: the node, or one below it, writes a key
}

func (c *checker) checkFlow(tree *bt.Tree) {
	nodes := tree.Nodes()
	f := flow{c, make([]outlook, len(nodes)+1), make([]bool, len(nodes)+1)}
	for _, use := range tree.KeyUses() {
		for n := use.Node; use.Write && n != nil && !f.writes[n.UID()]; n = n.Parent() {
			f.writes[n.UID()] = true
		}
	}
	for _, n := range slices.Backward(nodes) {
		f.outlooks[n.UID()] = c.outlookOf(n, f.below(n))
	}
	f.visit(tree.Root(), false)
}

func (f flow) of(n *bt.Node) outlook { return f.outlooks[n.UID()] }

func (f flow) below(n *bt.Node) []outlook {
	children := make([]outlook, len(n.Children()))
	for i, child := range n.Children() {
		children[i] = f.of(child)
	}
	return children
}

// visit checks n and all below it; guarded says that something above can halt it.
func (f flow) visit(n *bt.Node, guarded bool) {
	if len(n.Children()) == 0 {
		return
	}
	if _, ok := n.Element().Attr("_while"); ok {
		guarded = true
	}
	id := f.builtinID(n)
	if goOn := goesOnAfter(id); goOn != 0 {
		f.checkSeries(n, goOn)
	}
	switch id {
	case "Parallel", "ParallelAll":
		f.checkParallel(n, guarded)
	case "ReactiveSequence", "ReactiveFallback":
		f.checkRestarts(n, goesOnAfter(id))
	case "IfThenElse", "WhileDoElse":
		f.checkBranches(n)
	case "Repeat", "RetryUntilSuccessful":
		f.checkRounds(n)
	}
	for i, child := range n.Children() {
		f.visit(child, guarded || canHalt(n, id, i))
	}
}

// canHalt reports whether n may halt its running child i. A Parallel that in fact
// waits for the child is reported itself.
func canHalt(n *bt.Node, id string, i int) bool {
	switch id {
	case "Timeout":
		msec, known := literal(n, "msec")
		return !known || msec != 0
	case "ReactiveSequence", "ReactiveFallback", "WhileDoElse":
		return i > 0
	}
	return id == "" || id == "Parallel" || strings.HasPrefix(id, "Switch") || strings.HasPrefix(id, "BlackboardCheck")
}

func verb(r results) string {
	if r == success {
		return "succeeds"
	}
	return "fails"
}

func (f flow) unreachable(n, cause *bt.Node, needed results) {
	never := verb(needed)
	if f.of(cause).ever == 0 {
		never = "ends"
	}
	f.warn(n.Pos(), "unreachable", "remove it, or change the node before it", "%v is never reached, because %s never %s", n, at(cause, n.Pos()), never)
}

func (f flow) checkSeries(n *bt.Node, goOn results) {
	children := n.Children()
	for i, child := range children[:len(children)-1] {
		if !f.of(child).ever.has(goOn | skipped) {
			f.unreachable(children[i+1], child, goOn)
			return
		}
	}
}

func (f flow) checkBranches(n *bt.Node) {
	condition := n.Child()
	for i, branch := range n.Children()[1:min(3, len(n.Children()))] {
		if needed := []results{success, failure}[i]; !f.of(condition).ever.has(needed) {
			f.unreachable(branch, condition, needed)
		}
	}
	if n.Spec().ID == "WhileDoElse" {
		f.checkRestarts(n, decided)
	}
}

// checkRestarts finds a child of a reactive node that has to return RUNNING before
// it lets a later one go on, which halts that one each time.
func (f flow) checkRestarts(n *bt.Node, goOn results) {
	var slow *bt.Node
	for i, child := range n.Children() {
		o := f.of(child)
		// An unknown action behind a test is taken to be long; behind a goal it may just use the result.
		if slow != nil && (o.slow || !o.instant && child.Spec().Kind != bt.KindCondition && !sendsGoals(slow)) {
			f.warn(slow.Pos(), "async-condition",
				"test something that answers at once, such as a topic's latest message, or run the two in a Sequence or a Parallel",
				"%v returns RUNNING before it answers, so on each round %v halts %s and starts it again", slow, n.Element().Type, at(child, slow.Pos()))
			return
		}
		if slow == nil && o.ever.has(goOn) && !o.now.has(goOn|skipped) && (goOn != decided || i == 0) {
			slow = child
		}
	}
}

func sendsGoals(n *bt.Node) (sends bool) {
	if client, ok := n.Behavior().(Client); ok {
		_, _, sends = client.Server()
	}
	return sends
}

func (f flow) checkRounds(n *bt.Node) {
	again, count, known := rounds(n)
	child := f.of(n.Child())
	// A loop that changes the blackboard and can end may be counting.
	counts := child.ever != again && f.writes[n.UID()]
	switch {
	case !known:
	case count == -1 && child.instant && child.ever.has(again) && !counts:
		f.warn(n.Pos(), "busy-loop", "put a Sleep in the loop, or use KeepRunningUntilFailure, which goes round once a tick",
			"%v has no limit and nothing in it takes time, so it spins for as long as its child %s", n, verb(again))
	case count == 0 || count < -1:
		f.warn(n.Child().Pos(), "unreachable", "write a count above 0, or -1 for no limit",
			"%v is never reached, because the count of %s is %d", n.Child(), at(n, n.Child().Pos()), count)
	}
}
