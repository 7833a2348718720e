package bt

import "slices"

// Rester is a behavior that can tell when polling it is of no use. See
// [RunOptions.RestPeriod].
type Rester interface {
	// Rests reports whether ticking the running node would do nothing but tick its
	// running children, until it wakes the tree or its deadline comes.
	Rests(n *Node) bool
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
