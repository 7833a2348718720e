package monitor

import (
	"sync"
	"time"

	"bt_executor/bt"
)

const (
	// Latency is the longest that a transition waits for a follower that keeps up.
	Latency = 25 * time.Millisecond

	// The queue is a list of chunks, so that growing it never copies it.
	chunkSize   = 1024
	hurryChunks = 16
	maxChunks   = 1024
)

// Tap queues the transitions of one run of a tree for one follower. If the
// follower falls a million behind, transitions are dropped and counted.
type Tap struct {
	start        time.Time
	nodes        int
	ready, hurry chan struct{}
	// now is the last reading of the clock, and tick the tick in which it was taken.
	now  time.Duration
	tick uint64

	mu     sync.Mutex
	open   []Transition
	full   [][]Transition
	spare  [][]Transition
	missed []Transition // by UID: the latest of each node that found the queue full
	lost   int
	ending *Ending
}

// Batch is some transitions, in order.
type Batch struct {
	// Lost counts transitions that were dropped just before these. The batch then
	// gives the present status of each node that they concerned.
	Lost        int
	Transitions []Transition
}

// NewTap starts to queue. Call it on the goroutine that ticks the tree.
func NewTap(tree *bt.Tree) *Tap {
	t := &Tap{start: time.Now(), nodes: len(tree.Nodes()), ready: make(chan struct{}, 1), hurry: make(chan struct{}, 1)}
	tree.Observe(t.observe)
	return t
}

// Start returns the moment from which transitions are timed.
func (t *Tap) Start() time.Time { return t.start }

func (t *Tap) observe(n *bt.Node, from, to bt.Status) {
	// The clock is most of the cost, and the reset of a node that has ended takes no time.
	if tick := n.Tree().Ticks(); to != bt.Idle || from == bt.Running || tick != t.tick {
		t.now, t.tick = time.Since(t.start), tick
	}
	change := Transition{At: t.now, UID: int32(n.UID()), Status: to}
	if to == bt.Failure {
		change.Reason = n.Reason()
	}
	t.mu.Lock()
	if len(t.open) < cap(t.open) || t.openChunk() {
		t.open = append(t.open, change)
	} else if t.ending == nil {
		t.miss(change)
	}
	t.mu.Unlock()
}

func (t *Tap) openChunk() bool {
	if t.ending != nil || len(t.full) >= maxChunks {
		return false
	}
	t.closeChunk()
	if last := len(t.spare) - 1; last >= 0 {
		t.open, t.spare = t.spare[last], t.spare[:last]
	} else {
		t.open = make([]Transition, 0, chunkSize)
	}
	signal(t.ready)
	if len(t.full) == hurryChunks {
		signal(t.hurry)
	}
	return true
}

func (t *Tap) closeChunk() {
	if len(t.open) > 0 {
		t.full = append(t.full, t.open)
	}
	t.open = nil
}

func (t *Tap) miss(change Transition) {
	if t.missed == nil {
		t.missed = make([]Transition, t.nodes+1)
	}
	t.missed[change.UID] = change
	t.lost++
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// End ends the run, and sets the ending's time. Any goroutine may call it; only
// the first call counts.
func (t *Tap) End(ending Ending) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ending == nil {
		ending.At = time.Since(t.start)
		t.ending = &ending
		t.closeChunk()
		signal(t.ready)
		signal(t.hurry)
	}
}

// Follow gives every transition to take, which must not keep the batch, and
// returns once the run has ended.
func (t *Tap) Follow(take func(Batch)) Ending {
	for {
		<-t.ready
		select {
		case <-t.hurry:
		case <-time.After(Latency):
		}
		t.mu.Lock()
		t.closeChunk()
		chunks, missed, lost, ending := t.full, t.missed, t.lost, t.ending
		t.full, t.missed, t.lost = nil, nil, 0
		t.mu.Unlock()

		for _, chunk := range chunks {
			take(Batch{Transitions: chunk})
		}
		if lost > 0 {
			take(Batch{Lost: lost, Transitions: catchUp(missed)})
		}
		if ending != nil {
			return *ending
		}
		t.recycle(chunks)
	}
}

// catchUp returns the missed transitions, all at the time of the last.
func catchUp(missed []Transition) []Transition {
	var changes []Transition
	var last time.Duration
	for _, change := range missed {
		if change.UID != 0 {
			changes, last = append(changes, change), max(last, change.At)
		}
	}
	for i := range changes {
		changes[i].At = last
	}
	return changes
}

func (t *Tap) recycle(chunks [][]Transition) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, chunk := range chunks {
		if len(t.spare) < 8*hurryChunks {
			t.spare = append(t.spare, chunk[:0])
		}
	}
}
