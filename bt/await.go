package bt

import (
	"errors"
	"time"
)

// errStopped abandons a tick whose run was stopped.
var errStopped = errors.New("stopped")

// Nudge has [Node.Await] test its condition again, without asking for another tick
// as [Tree.Wake] does. Any goroutine may call it, and it never blocks.
func (t *Tree) Nudge() {
	select {
	case t.inbox.signal <- struct{}{}:
	default:
	}
}

// Await blocks the tick until done returns true, or for limit of real time, and
// reports which. It tests done after each [Tree.Wake] or [Tree.Nudge]. If [Tree.Run] is stopped
// meanwhile, Await does not return: the tick is abandoned and the tree halted.
//
// Nothing else in the tree can react while it waits. It is for a node that must
// answer within one tick because the trees written for it rely on that.
func (n *Node) Await(done func() bool, limit time.Duration) bool {
	if done() {
		return true
	}
	t := n.tree
	timer := time.NewTimer(limit)
	defer timer.Stop()
	for {
		if t.inbox.woken.Swap(false) {
			t.yielded = true // the wake-up may have been meant for another node
		}
		if done() {
			return true
		}
		select {
		case <-t.inbox.signal:
		case <-timer.C:
			return done()
		case <-t.stop:
			panic(errStopped)
		}
	}
}
