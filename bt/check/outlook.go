package check

import (
	"strconv"
	"strings"

	"bt_executor/bt"
)

// results is a set of the ways in which a node can end.
type results uint8

const (
	success results = 1 << iota
	failure
	skipped

	decided = success | failure
)

func (r results) has(some results) bool { return r&some != 0 }

// when returns r if ok, and otherwise the empty set.
func (r results) when(ok bool) results {
	if ok {
		return r
	}
	return 0
}

// An outlook is what can be said of a node without running it. Its sets may hold
// more than can happen, but never less.
type outlook struct {
	ever results
	now  results // on the tick that starts it
	// instant says that it certainly takes no time, and slow that some of it certainly does.
	instant, slow bool
	// loop is a node in it that goes round without end, if there is one.
	loop *bt.Node
}

// endless reports whether the node loops and cannot succeed: it runs for as long as all goes well.
func (o outlook) endless() bool { return o.loop != nil && !o.ever.has(success) }

func always(r results) outlook { return outlook{ever: r, now: r, instant: true} }

var anything = outlook{ever: decided, now: decided}

// combine applies a node's rule to the outlooks of its children.
func combine(children []outlook, rule func([]results) results) outlook {
	o := outlook{instant: true}
	ever, now := make([]results, len(children)), make([]results, len(children))
	for i, child := range children {
		ever[i], now[i], o.instant = child.ever, child.now, o.instant && child.instant
		o.slow = o.slow || child.slow
		if o.loop == nil && child.endless() {
			o.loop = child.loop
		}
	}
	o.ever, o.now = rule(ever), rule(now)
	return o
}

// series is the rule of a sequence, which goes on after a success, or of a fallback.
func series(goOn results) func([]results) results {
	return func(children []results) (out results) {
		through := skipped
		for _, child := range children {
			out |= child & decided &^ goOn
			if !child.has(goOn | skipped) {
				return out
			}
			through = through.when(child.has(skipped)) | child&goOn
		}
		return out | through
	}
}

// translate is the rule of a decorator that turns success, failure and a skip into other results.
func translate(onSuccess, onFailure, onSkipped results) func([]results) results {
	return func(child []results) results {
		return onSuccess.when(child[0].has(success)) | onFailure.when(child[0].has(failure)) | onSkipped.when(child[0].has(skipped))
	}
}

func anyChild(children []results) (out results) {
	for _, child := range children {
		out |= child
	}
	return out
}

// branches is the rule of IfThenElse and WhileDoElse.
func branches(children []results) results {
	otherwise := failure
	if len(children) == 3 {
		otherwise = children[2]
	}
	return translate(children[1], otherwise, skipped)(children)
}

// goesOnAfter returns the result that leads a sequence or a fallback to its next child, or 0.
func goesOnAfter(id string) results {
	return success.when(strings.Contains(id, "Sequence")) | failure.when(strings.Contains(id, "Fallback"))
}

// literal returns the number that a port is given, unless it comes from the blackboard.
func literal(n *bt.Node, port string) (int, bool) {
	a, _ := n.Element().Attr(port)
	if p := n.Spec().Port(port); a.Value == "" && p != nil {
		a.Value = p.Default
	}
	number, err := strconv.Atoi(strings.TrimSpace(a.Value))
	return number, err == nil
}

// rounds returns the result on which a Repeat or a retry goes round again, and how often.
func rounds(n *bt.Node) (again results, count int, known bool) {
	again, port := success, "num_cycles"
	if n.Spec().Port(port) == nil {
		again, port = failure, "num_attempts"
	}
	count, known = literal(n, port)
	return again, count, known
}

func (c *checker) outlookOf(n *bt.Node, children []outlook) outlook {
	var o outlook
	switch id := c.builtinID(n); {
	case len(children) == 0:
		o = c.leafOutlook(n, id)
	case goesOnAfter(id) != 0:
		o = combine(children, series(goesOnAfter(id)))
		if pauses := strings.HasPrefix(id, "Async") || id == "SequenceWithMemory"; pauses && len(children) > 1 && !children[0].now.has(skipped) {
			o.now &^= goesOnAfter(id)
		}
	case id == "Parallel":
		o = parallelOutlook(n, children)
	case (id == "IfThenElse" || id == "WhileDoElse") && len(children) > 1:
		o = combine(children, branches)
	case strings.HasPrefix(id, "Switch"):
		o = combine(children, anyChild)
	default:
		o = decoratorOutlook(n, id, children)
	}
	for _, a := range n.Element().Attrs {
		imposed := imposedBy[a.Name]
		o.ever, o.now = o.ever|imposed, o.now|imposed
		if a.Name == "_while" {
			o.loop = nil
		}
	}
	return o
}

var imposedBy = map[string]results{"_successIf": success, "_failureIf": failure, "_skipIf": skipped, "_while": skipped}

func (c *checker) leafOutlook(n *bt.Node, id string) outlook {
	switch id {
	case "AlwaysSuccess", "Script", "UnsetBlackboard":
		return always(success)
	case "AlwaysFailure":
		return always(failure)
	case "Sleep":
		if msec, known := literal(n, "msec"); known && msec == 0 {
			return always(success)
		}
		return outlook{ever: success, slow: true}
	}
	_, calls := n.Behavior().(Client)
	prompt, isPrompt := n.Behavior().(Prompt)
	switch {
	case c.isUnknown(n) || !n.Spec().Kind.IsLeaf():
		return anything
	case n.IsSynchronous() || isPrompt && prompt.AnswersAtOnce():
		return always(decided)
	case calls:
		return outlook{ever: decided, slow: true}
	}
	return anything
}

func decoratorOutlook(n *bt.Node, id string, children []outlook) outlook {
	o := children[0]
	switch id {
	case "SubTree":
	case "Inverter":
		o = combine(children, translate(failure, success, skipped))
	case "ForceSuccess":
		o = combine(children, translate(success, success, skipped))
	case "ForceFailure":
		o = combine(children, translate(failure, failure, skipped))
	case "KeepRunningUntilFailure":
		o = outlook{ever: o.ever & failure, now: o.now & failure, slow: true, loop: n}
	case "Repeat", "RetryUntilSuccessful":
		o = roundsOutlook(n, o)
	case "Timeout":
		if msec, known := literal(n, "msec"); !known || msec != 0 {
			o.ever, o.loop = o.ever|failure, nil
		}
	case "Delay":
		if msec, known := literal(n, "delay_msec"); !known || msec != 0 {
			o.now, o.instant, o.slow = 0, false, true
		}
	case "RunOnce":
		o.ever, o.now = o.ever|skipped, o.now|o.ever|skipped
	default:
		o = outlook{ever: decided | skipped, now: decided | skipped, slow: combine(children, anyChild).slow}
	}
	return o
}

func roundsOutlook(n *bt.Node, o outlook) outlook {
	switch again, count, known := rounds(n); {
	case !known:
		o.ever, o.now = o.ever|again, o.now|again
	case count == -1:
		o.ever, o.now = o.ever&^again, o.now&^again
		if !o.ever.has(success) {
			o.loop = n
		}
	case count <= 0:
		return always(again)
	case count > 1 && !n.Element().V3:
		o.now &^= again
	}
	return o
}
