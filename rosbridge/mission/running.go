package mission

import "bt_executor/bt"

// RunningLeaves returns the running nodes that have none running below them: what
// the tree is waiting for. Call it on the goroutine that ticks the tree.
func RunningLeaves(tree *bt.Tree) []*bt.Node { return appendRunning(nil, tree.Root()) }

func appendRunning(leaves []*bt.Node, n *bt.Node) []*bt.Node {
	if n.Status() != bt.Running {
		return leaves
	}
	before := len(leaves)
	for _, child := range n.Children() {
		leaves = appendRunning(leaves, child)
	}
	if len(leaves) == before {
		leaves = append(leaves, n)
	}
	return leaves
}
