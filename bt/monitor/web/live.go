package web

import (
	"context"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/bt/monitor"
)

// live is the part of a run that only the tree itself knows.
type live struct {
	tree   *bt.Tree
	tap    *monitor.Tap
	boards *monitor.Boards
	last   [][]bt.Detail // of each node when the run ended
}

func newLive(tree *bt.Tree) *live {
	return &live{tree: tree, tap: monitor.NewTap(tree), boards: monitor.NewBoards(tree)}
}

func (l *live) end(ending monitor.Ending) {
	defer l.tap.End(ending) // even if a node's Details panics
	defer l.boards.Keep()
	l.last = make([][]bt.Detail, len(l.tree.Nodes()))
	for i, n := range l.tree.Nodes() {
		l.last[i] = n.Details()
	}
}

// details is the present state of some nodes, and the blackboards of the selected one.
type details struct {
	Paused bool            `json:"paused"`
	Nodes  map[int][]field `json:"nodes"`
	Boards []field         `json:"boards"`
}

// details is nil for a log, and while a node blocks the tick.
func (r *run) details(ctx context.Context, q *query) any {
	if r.live == nil {
		return nil
	}
	tree, uids, selected := r.live.tree, q.uids(), q.selected()
	names, boards := boardsOf(tree.Nodes()[max(0, selected-1)])
	d, facts, visited := details{Nodes: map[int][]field{}}, make([][]bt.Detail, len(uids)), false
	// The tree's goroutine only collects values, which are immutable.
	contents, err := r.live.boards.Read(ctx, boards, func() {
		d.Paused, visited = tree.Paused(), true
		for i, uid := range uids {
			facts[i] = tree.Nodes()[uid-1].Details()
		}
	})
	if err != nil {
		return nil
	}
	for i, uid := range uids {
		if !visited {
			facts[i] = r.live.last[uid-1]
		}
		d.Nodes[uid] = make([]field, len(facts[i]))
		for j, fact := range facts[i] {
			d.Nodes[uid][j] = describe(fact.Name, fact.Value, uid == selected)
		}
	}
	for i, entries := range contents {
		d.Boards = append(d.Boards, describeBoard(names[i], entries))
	}
	return d
}

// boardsOf returns a node's board, or a subtree's own, and those above it.
func boardsOf(n *bt.Node) (names []string, boards []*blackboard.Board) {
	if n.Spec().Kind == bt.KindSubTree && len(n.Children()) > 0 {
		n = n.Child()
	}
	for ; n.Parent() != nil; n = n.Parent() {
		if n.Parent().Blackboard() != n.Blackboard() {
			names, boards = append(names, n.Parent().Name()), append(boards, n.Blackboard())
		}
	}
	names, boards = append(names, n.Tree().ID()), append(boards, n.Blackboard())
	for board := n.Blackboard().Parent(); board != nil; board = board.Parent() {
		names, boards = append(names, "global (@)"), append(boards, board)
	}
	return names, boards
}
