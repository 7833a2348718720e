package nav2

import "bt_executor/bt"

// Run is what the Nav2 nodes of one tree share. It belongs to the goroutine
// that ticks the tree.
type Run struct {
	// goal counts the changes of goal, and plannedFor is its value when the
	// planner was asked for the latest path.
	goal, plannedFor int
	planned          bool
	// trouble is why a server last failed.
	trouble string
}

// RunOf returns what the nodes of a tree share.
func RunOf(tree *bt.Tree) *Run { return bt.Attach(tree, func() *Run { return &Run{} }) }

// GoalChanged notes that the tree now has somewhere else to go.
func (r *Run) GoalChanged() { r.goal++ }

// PlanIsStale reports whether the latest path was planned for an earlier goal.
func (r *Run) PlanIsStale() bool { return r.planned && r.plannedFor != r.goal }

// explain adds the failure that led to a recovery to the reason for giving up on it.
func (r *Run) explain(reason string) string {
	if r.trouble == "" {
		return reason
	}
	return reason + ", after " + r.trouble
}
