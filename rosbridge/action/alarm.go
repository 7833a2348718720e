package action

import (
	"time"

	"bt_executor/bt/clock"
)

// alarm is a timer that rings with its client locked, and never once it has
// been stopped or set anew.
type alarm struct {
	client *Client
	ring   func()
	timer  clock.Timer
	due    time.Time     // zero when not set
	period time.Duration // what it was last set to
}

func (a *alarm) set(d time.Duration) {
	steady := a.client.owner.clock
	a.due, a.period = steady.Now().Add(d), d
	if a.timer == nil {
		a.timer = steady.AfterFunc(d, a.fire)
	} else {
		a.timer.Reset(d)
	}
}

// backOff sets the alarm to twice its last period, up to limit.
func (a *alarm) backOff(limit time.Duration) { a.set(min(2*a.period, limit)) }

// within makes sure that the alarm rings no later than d from now.
func (a *alarm) within(d time.Duration) {
	if !a.armed() || a.due.Sub(a.client.owner.clock.Now()) > d {
		a.set(d)
	}
}

func (a *alarm) armed() bool { return !a.due.IsZero() }

func (a *alarm) stop() {
	if a.armed() {
		a.due = time.Time{}
		a.timer.Stop()
	}
}

func (a *alarm) fire() {
	c := a.client
	c.mu.Lock()
	defer c.unlock()
	if !a.armed() || c.closed {
		return
	}
	if early := a.due.Sub(c.owner.clock.Now()); early > 0 {
		a.timer.Reset(early)
		return
	}
	a.due = time.Time{}
	a.ring()
}
