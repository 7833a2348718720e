package goals

import (
	"slices"

	"bt_executor/bt"
	"bt_executor/rosbridge/action"
)

// stop is a goal that was cancelled, with where its node stood at that moment.
type stop struct {
	goal  *action.Goal
	forks []fork
}

// fork is one branch of one run of a node whose children run side by side.
type fork struct {
	parallel, branch *bt.Node
	run              uint32
}

// over reports whether that run has ended, so that no new goal can be beside it.
func (f fork) over() bool { return f.parallel.Runs() != f.run }

// forksAbove returns the forks on the way from the root to n.
func forksAbove(n *bt.Node) []fork {
	var forks []fork
	for ; n.Parent() != nil; n = n.Parent() {
		if p := n.Parent(); p.Spec().Concurrent {
			forks = append(forks, fork{parallel: p, branch: n, run: p.Runs()})
		}
	}
	slices.Reverse(forks)
	return forks
}

// sideBySide reports whether two ways part within one run of such a node. Then
// the tree meant both to be under way at once, and neither makes way for the other.
func sideBySide(a, b []fork) bool {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return a[i].parallel == b[i].parallel && a[i].run == b[i].run
		}
	}
	return false
}
