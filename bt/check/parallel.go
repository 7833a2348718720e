package check

import (
	"fmt"

	"bt_executor/bt"
	"bt_executor/bt/model"
)

// thresholds are those of a Parallel, as numbers of children.
type thresholds struct {
	needPort, limitPort string
	children            int
	need, limit         int
	skipsCount          bool // a skipped child counts as a success
}

// thresholdsOf fails if a threshold comes from the blackboard.
func thresholdsOf(n *bt.Node) (t thresholds, known bool) {
	t = thresholds{needPort: "success_count", limitPort: "failure_count", children: len(n.Children())}
	if n.Spec().Port(t.needPort) == nil {
		t.needPort, t.limitPort = "success_threshold", "failure_threshold"
	}
	limit, limitKnown := literal(n, t.limitPort)
	if _, oldest := n.Element().Attr("threshold"); oldest {
		t.needPort, t.limitPort, limit = "threshold", "", -1
	}
	need, needKnown := literal(n, t.needPort)
	t.need, t.limit, t.skipsCount = bt.Threshold(need, t.children), bt.Threshold(limit, t.children), need < 0
	if t.limit == 0 && t.limitPort == "failure_threshold" { // in version 3 it is then never met
		t.limit = t.children
	}
	return t, needKnown && limitKnown
}

// passes returns the results of a child that count towards success.
func (t thresholds) passes() results { return success | skipped.when(t.skipsCount) }

func count(children []results, some results) (n int) {
	for _, child := range children {
		if child.has(some) {
			n++
		}
	}
	return n
}

func (t thresholds) rule(children []results) results {
	cannotPass := count(children, (decided|skipped)&^t.passes())
	return success.when(count(children, t.passes()) >= t.need) |
		failure.when(count(children, failure) >= t.limit || cannotPass > t.children-t.need) |
		skipped.when(count(children, skipped) == t.children)
}

func parallelOutlook(n *bt.Node, children []outlook) outlook {
	t, known := thresholdsOf(n)
	if !known || t.need > t.children {
		return outlook{ever: decided | skipped, now: decided | skipped}
	}
	return combine(children, t.rule)
}

// canHang reports whether the children that end can do so in a way that meets
// neither threshold, while the endless ones run on.
func (t thresholds) canHang(children []outlook) bool {
	var ending, mustFail, mayFail int
	for _, o := range children {
		if o.endless() {
			continue
		}
		ending++
		if o.ever.has(failure) {
			mayFail++
		}
		if o.ever == failure {
			mustFail++
		}
	}
	failures := min(mayFail, t.limit-1, t.children-t.need)
	return failures >= mustFail && ending-failures < t.need
}

func (f flow) checkParallel(n *bt.Node, guarded bool) {
	children := f.below(n)
	var endless, hopeless *bt.Node
	for i, child := range n.Children() {
		if endless == nil && children[i].endless() {
			endless = child
		}
		if hopeless == nil && !children[i].ever.has(success) {
			hopeless = child
		}
	}
	if n.Spec().ID == "ParallelAll" {
		if limit, _ := literal(n, "max_failures"); f.inRange(n, "max_failures", limit, "fail") && endless != nil && !guarded {
			f.hangs(n, endless, "use a Parallel, which halts the children that are left")
		}
		return
	}
	t, known := thresholdsOf(n)
	if !known || !f.inRange(n, t.needPort, t.need, "succeed") || !f.inRange(n, t.limitPort, t.limit, "reach that many failures") {
		return
	}
	f.checkThresholds(n, t, children)
	switch ever := combine(children, t.rule).ever; {
	case endless != nil && !guarded && t.canHang(children):
		f.hangs(n, endless, "set its thresholds so that the other children decide it")
	case !ever.has(success) && !allEndless(children):
		f.warn(n.Pos(), "parallel-never-succeeds", "lower "+t.needPort, "%v can never succeed: it needs %d of its %d children to, but %s never does",
			n, t.need, t.children, at(hopeless, n.Pos()))
	case !ever.has(failure) && endless == nil:
		f.warn(n.Pos(), "parallel-never-fails", "if a failure should count, let it through to the Parallel", "%v can never fail: too few of its children can", n)
	}
}

func allEndless(children []outlook) bool {
	for _, o := range children {
		if !o.endless() {
			return false
		}
	}
	return true
}

// inRange reports a threshold above the number of children, on which the node's first tick is an error.
func (f flow) inRange(n *bt.Node, port string, threshold int, outcome string) bool {
	children := len(n.Children())
	if threshold > children {
		f.add(model.Problem{
			Pos: attrPos(n, port), Code: "parallel-threshold", Fix: fmt.Sprintf("write %d at most, or -1 for all", children),
			Message: fmt.Sprintf("%v can never %s: %s is %d, but it has %d children", n, outcome, port, threshold, children),
		})
	}
	return threshold <= children
}

func (f flow) hangs(n, child *bt.Node, fix string) {
	f.warn(n.Pos(), "parallel-never-ends", fix+", or put a Timeout or a reactive condition above it",
		"%v can stay RUNNING for ever: it waits for %s, which never ends while all goes well", n, at(child, n.Pos()))
}

func (f flow) checkThresholds(n *bt.Node, t thresholds, children []outlook) {
	limit, _ := n.Element().Attr(t.limitPort)
	// This many failures put success out of reach.
	fatal := t.children - t.need + 1
	matching := fmt.Sprintf(`%s="%d"`, t.limitPort, fatal)
	switch {
	case t.need == 0:
		f.warn(attrPos(n, t.needPort), "parallel-never-fails", "write 1 for any child, or -1 for all", "%v can never fail: it needs no child to succeed", n)
	case t.limitPort == "":
	case t.limit == 0:
		f.warn(limit.Pos, "parallel-never-succeeds", "write 1 for any child, or -1 for all",
			"%v fails at once unless its first child decides it, because it allows 0 failures", n)
	case t.limit > fatal:
		f.warn(limit.Pos, "parallel-idle-threshold", fmt.Sprintf("write %s, or lower %s", matching, t.needPort),
			"%s can never fire: with %d of %d children needed, failure number %d already ends %v", t.limitPort, t.need, t.children, fatal, n)
	case limit.Value == "" && fatal > 1 && combine(children, anyChild).ever.has(failure):
		f.warn(attrPos(n, t.needPort), "parallel-first-failure", fmt.Sprintf(`add %s to go on while success is in reach, or %s="1" if this is meant`, matching, t.limitPort),
			"%v needs only %d of %d children to succeed, but will still fail on the first failure, because %s defaults to 1", n, t.need, t.children, t.limitPort)
	}
}
