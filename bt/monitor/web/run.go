package web

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/history"
)

// liveBudget is how many events of a live run are kept for its timeline.
const liveBudget = 1 << 19

// run is one run of a tree, live or from a log.
type run struct {
	id     string // unique across processes, so that an open page notices a new one
	treeID string
	start  time.Time
	live   *live // nil for a log
	ending atomic.Pointer[monitor.Ending]

	ready   chan struct{} // closed once history is set
	mu      sync.RWMutex
	history *history.History
}

func newRun(treeID string, start time.Time) *run {
	return &run{id: rand.Text(), treeID: treeID, start: start, ready: make(chan struct{})}
}

func newReplay(h *history.History) *run {
	r := newRun(h.Outline.Tree, h.Start)
	r.history = h
	r.ending.Store(new(h.Result()))
	close(r.ready)
	return r
}

func newLiveRun(tree *bt.Tree) *run {
	l := newLive(tree)
	r := newRun(tree.ID(), l.tap.Start())
	r.live = l
	go func() {
		r.history = history.New(monitor.OutlineOf(tree), r.start, liveBudget)
		close(r.ready)
		ending := l.tap.Follow(r.add)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.history.Ending = &ending
		r.ending.Store(&ending)
	}()
	return r
}

func (r *run) add(batch monitor.Batch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, change := range batch.Transitions {
		r.history.Add(change)
	}
}

// length needs the lock.
func (r *run) length() time.Duration {
	if r.ending.Load() != nil {
		return r.history.Length()
	}
	return max(r.history.Length(), time.Since(r.start))
}

func (r *run) outline(context.Context, *query) any { return r.history.Outline }

// frame is the tree at one moment.
type frame struct {
	At     time.Duration    `json:"at"`
	Length time.Duration    `json:"length"`
	States string           `json:"states"`
	Nodes  map[int]nodeInfo `json:"nodes"`
	Tally  *history.Tally   `json:"tally,omitempty"` // of the selected node, over the whole run
	Ending *monitor.Ending  `json:"ending,omitempty"`
}

type nodeInfo struct {
	Took   time.Duration `json:"took"` // by its latest run
	Reason string        `json:"reason,omitempty"`
}

// frame is by default the latest. With step, it is the event after or before that.
func (r *run) frame(_ context.Context, q *query) any {
	r.mu.RLock()
	defer r.mu.RUnlock()
	h := r.history
	f := frame{Length: r.length(), Nodes: map[int]nodeInfo{}, Ending: r.ending.Load()}
	f.At = min(q.time("at", f.Length), f.Length)
	switch q.number("step", 0, -1, 1) {
	case 1:
		f.At = max(f.At, h.Next(f.At))
	case -1:
		f.At = h.Previous(f.At)
	}
	f.States = h.States(f.At)
	for _, uid := range q.uids() {
		last := h.Run(uid, f.At)
		f.Nodes[uid] = nodeInfo{Took: last.Ended - last.Began, Reason: shorten(h.Reason(uid, f.At))}
	}
	if uid := q.selected(); uid != 0 {
		f.Tally = new(h.Tally(uid, f.Length))
	}
	return f
}

func (r *run) timeline(_ context.Context, q *query) any {
	const maxColumns = 8192
	r.mu.RLock()
	defer r.mu.RUnlock()
	now := q.time("now", r.length())
	window := history.Window{From: q.time("from", 0), Columns: int(q.number("columns", 100, 1, maxColumns))}
	window.To = max(q.time("to", now), window.From+1)
	rows := map[int]string{}
	for _, uid := range q.uids() {
		rows[uid] = r.history.Timeline(uid, window, now)
	}
	return rows
}
