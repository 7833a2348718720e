package bt

import (
	"math"
	"sync/atomic"
	"time"

	"bt_executor/bt/clock"
)

const never = time.Duration(math.MaxInt64)

// treeTime keeps a tree's time and its deadlines, on a single timer.
type treeTime struct {
	clock    clock.Clock
	wake     func()
	reading  time.Time     // of the clock, when now was last brought up to date
	now      time.Duration // tree time
	tickedAt time.Duration // when the tick began; kept only while there are deadlines
	paused   bool
	waiting  []*Node
	timer    clock.Timer
	timerFor time.Duration // the deadline that the timer is set for, or never
	fired    atomic.Bool
}

// Now returns tree time: how far the tree's clock has moved forward since the
// tree was built. It stands still during a pause, and never goes back. A clock
// that reads zero has not started, so its first reading is no jump.
func (t *Tree) Now() time.Duration { return t.time.read() }

func (tt *treeTime) read() time.Duration {
	reading := tt.clock.Now()
	switch step := reading.Sub(tt.reading); {
	case step < 0, step > 0 && tt.reading.IsZero():
		tt.fired.Store(true) // the timer was set on another timeline
	case !tt.paused:
		tt.now += step
	}
	tt.reading = reading
	return tt.now
}

// WakeAt asks for a tick once tree time reaches at, if the node is running then.
// It replaces the node's earlier request.
func (n *Node) WakeAt(at time.Duration) {
	n.deadline = at
	if !n.armed {
		n.armed = true
		n.tree.time.waiting = append(n.tree.time.waiting, n)
	}
}

// due reports whether the deadline of a running node had passed when the tick began.
func (n *Node) due() bool { return !n.armed || n.deadline <= n.tree.time.tickedAt }

// timeLeft is the detail of a node that waits for its deadline.
func (n *Node) timeLeft() []Detail {
	if n.status != Running || !n.armed {
		return nil
	}
	return []Detail{{"time left", max(0, n.deadline-n.tree.Now())}}
}

func (tt *treeTime) beginTick() {
	if len(tt.waiting) > 0 {
		tt.tickedAt = tt.read()
	}
}

func (tt *treeTime) setPaused(paused bool) {
	tt.read()
	tt.paused = paused
}

// schedule forgets the deadlines that are over and sets the timer for the next.
func (tt *treeTime) schedule() {
	if len(tt.waiting) == 0 {
		return
	}
	next, kept := never, 0
	for _, n := range tt.waiting {
		if n.armed = n.status == Running && n.deadline > tt.tickedAt; n.armed {
			tt.waiting[kept] = n
			next, kept = min(next, n.deadline), kept+1
		}
	}
	tt.waiting = tt.waiting[:kept]
	if tt.paused {
		next = never
	}
	if fired := tt.fired.Load() && tt.fired.Swap(false); next == tt.timerFor && !fired {
		return
	}
	switch tt.timerFor = next; {
	case next == never:
		if tt.timer != nil {
			tt.timer.Stop()
		}
	case tt.timer == nil:
		tt.timer = tt.clock.AfterFunc(next-tt.read(), tt.fire)
	default:
		tt.timer.Reset(next - tt.read())
	}
}

func (tt *treeTime) fire() {
	tt.fired.Store(true)
	tt.wake()
}
