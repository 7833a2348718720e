package monitor

import (
	"context"
	"errors"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/bt/value"
)

// tickPatience is how long a reader waits for a tick to be over.
const tickPatience = time.Second

// Entries is the content of a blackboard at one moment. It must not be changed.
type Entries = map[string]value.Value

// Boards lets any goroutine read a tree's blackboards: between ticks while
// [bt.Tree.Run] lasts, and afterwards as the tree left them.
type Boards struct {
	tree *bt.Tree
	over context.Context
	end  context.CancelFunc
	last map[*blackboard.Board]Entries
}

// NewBoards returns the reader of a tree's blackboards.
func NewBoards(tree *bt.Tree) *Boards {
	b := &Boards{tree: tree}
	b.over, b.end = context.WithCancel(context.Background())
	return b
}

// Keep copies every board. Call it once, on the tree's goroutine, when the run is over.
func (b *Boards) Keep() {
	b.last = map[*blackboard.Board]Entries{}
	for _, n := range b.tree.Nodes() {
		for board := n.Blackboard(); board != nil && b.last[board] == nil; board = board.Parent() {
			b.last[board] = board.Snapshot()
		}
	}
	b.end()
}

// Read returns the entries of each board, all as of one moment. Unless the run is
// over, it then calls also on the tree's goroutine. It fails if a node blocks the tick.
func (b *Boards) Read(ctx context.Context, boards []*blackboard.Board, also func()) ([]Entries, error) {
	visit, cancel := context.WithTimeout(ctx, tickPatience)
	defer cancel()
	defer context.AfterFunc(b.over, cancel)()
	entries := make([]Entries, len(boards))
	visited := b.over.Err() == nil && b.tree.Visit(visit, func() {
		for i, board := range boards {
			entries[i] = board.Snapshot()
		}
		also()
	})
	switch {
	case visited:
	case b.over.Err() == nil:
		return nil, errors.New("the tree is busy")
	default:
		for i, board := range boards {
			entries[i] = b.last[board]
		}
	}
	return entries, nil
}
