package bt

import "slices"

// Rester is a behavior that can tell when polling it is of no use. See
// [RunOptions.RestPeriod].
type Rester interface {
	// Rests reports whether ticking the running node would do nothing but tick its
	// running children, until it wakes the tree or its deadline comes.
	Rests(n *Node) bool
}

// Guard is a leaf that can tell when a reactive parent need not poll it.
type Guard interface {
	// Holds reports whether ticking the node again would give its last result and
	// do nothing else, until it wakes the tree. It is asked between ticks.
	Holds(n *Node) bool
}

// holds reports whether a node that has ended is a guard that holds, or one's inverse or the like.
func (n *Node) holds() bool {
	if n.extras != nil {
		return false
	}
	switch b := n.Behavior().(type) {
	case *translate:
		return n.Child().holds()
	case Guard:
		return b.Holds(n)
	}
	return false
}

// rests reports whether a running node and all that runs below it only wait.
func (n *Node) rests() bool {
	if x := n.extras; x != nil && (x.scripts[while] != nil || x.hooks.Before != nil || x.hooks.After != nil) {
		return false
	}
	return n.onlyWaits() && !slices.ContainsFunc(n.children, func(child *Node) bool {
		return child.status == Running && !child.rests()
	})
}

// onlyWaits is false for a count that comes from the blackboard, since each tick reads it anew.
func (n *Node) onlyWaits() bool {
	switch b := n.Behavior().(type) {
	case *series, *runOnce, *ifThenElse, *timeout, *delay, *sleep, passThrough:
		return true
	case *translate: // KeepRunningUntilFailure polls a child that ends at once
		return n.Child().status == Running
	case *reactive:
		return n.children[b.reached].status == Running &&
			!slices.ContainsFunc(n.children[:b.reached], func(guard *Node) bool { return !guard.holds() })
	case *repeat:
		return b.Cycles.Key() == ""
	case *retry:
		return b.Attempts.Key() == ""
	case *parallel:
		return b.skipped == 0 && b.SuccessCount.Key() == "" && b.FailureCount.Key() == ""
	case *parallelAll:
		return b.skipped == 0 && b.MaxFailures.Key() == ""
	case Rester:
		return b.Rests(n)
	}
	return false
}
