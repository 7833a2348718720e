package action

import (
	"sync"

	"bt_executor/bt/clock"
)

// Await calls done once each of the cancelled goals has ended, lost its server or
// had its StopTimeout, with those not known to have stopped. If there is nothing
// to wait for, it does so before it returns. It keeps the slice.
func Await(goals []*Goal, done func([]Unconfirmed)) {
	w := &wait{goals: goals, next: len(goals) - 1, done: done}
	w.advance(w.next)
}

// wait watches one goal at a time, from the last: that one tends to end last.
type wait struct {
	goals []*Goal
	done  func([]Unconfirmed)

	mu    sync.Mutex
	next  int
	timer clock.Timer
}

// advance goes on from goal i, which a second caller finds already passed.
func (w *wait) advance(i int) {
	w.mu.Lock()
	if i != w.next {
		w.mu.Unlock()
		return
	}
	if w.timer != nil {
		w.timer.Stop()
		w.next--
	}
	for ; w.next >= 0; w.next-- {
		if w.watch(w.next) {
			w.mu.Unlock()
			return
		}
	}
	w.mu.Unlock()

	var unconfirmed []Unconfirmed
	for _, g := range w.goals {
		if g.State() == Ended {
			continue
		}
		if u, ok := g.Unconfirmed(); ok {
			unconfirmed = append(unconfirmed, u)
		}
	}
	w.done(unconfirmed)
}

// watch reports whether goal i is worth waiting for, and if so arranges to go on after it.
func (w *wait) watch(i int) bool {
	left := w.goals[i].Patience()
	if left == 0 {
		return false
	}
	resume := func() { w.advance(i) }
	if !w.goals[i].whenSettled(resume) {
		return false
	}
	w.timer = w.goals[i].client.owner.clock.AfterFunc(left, resume)
	return true
}
