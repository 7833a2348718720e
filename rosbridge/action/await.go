package action

import (
	"sync"

	"bt_executor/bt/clock"
)

// Await calls done once each of the cancelled goals has ended, lost its server or
// had its StopTimeout, with those not known to have stopped. If there is nothing
// to wait for, it does so before it returns. It keeps the slice.
func Await(goals []*Goal, done func([]Unconfirmed)) {
	w := &wait{goals: goals, left: len(goals), done: done}
	w.check()
}

// wait watches one goal at a time, from the last: that one tends to end last.
type wait struct {
	goals []*Goal

	mu    sync.Mutex
	left  int
	timer clock.Timer
	done  func([]Unconfirmed) // nil once called
}

func (w *wait) check() {
	done := w.advance()
	if done == nil {
		return
	}
	var unconfirmed []Unconfirmed
	for _, g := range w.goals {
		if u, ok := g.Unconfirmed(); ok {
			unconfirmed = append(unconfirmed, u)
		}
	}
	done(unconfirmed)
}

// advance passes the goals that need no more waiting for. It returns done to the
// one caller that passes them all.
func (w *wait) advance() (done func([]Unconfirmed)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
	}
	for ; w.left > 0; w.left-- {
		g := w.goals[w.left-1]
		if patience := g.Patience(); patience > 0 && g.whenSettled(w.check) {
			w.timer = g.client.owner.clock.AfterFunc(patience, w.check)
			return nil
		}
	}
	done, w.done = w.done, nil
	return done
}
