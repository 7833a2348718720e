package nodes

import (
	"sync/atomic"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/clock"
	"bt_executor/rosbridge/feed"
)

// alarm wakes a tree when a message arrives that one of its nodes would look at.
// A topic that is faster than the usual tick wakes only a tree that rests, since
// ticking for each of its messages would cost more than it gains.
type alarm struct {
	// armed is set by the node at each tick, so a node that is no longer ticked wakes the tree once at most.
	armed atomic.Bool
	// guarding is set while the tree may be resting, and hurried by a message that is
	// left to the next poll. Each side sets its own before it reads the other's.
	guarding, hurried atomic.Bool

	topic  *feed.Feed
	tree   *bt.Tree
	clock  clock.Clock // the tree's
	stop   func()
	expiry clock.Timer
}

func (a *alarm) watch(topic *feed.Feed, tree *bt.Tree, env *Env) {
	a.unwatch()
	var last time.Time
	a.topic, a.tree, a.clock = topic, tree, env.Node.TreeClock()
	a.stop = topic.Follow(func(news bool) {
		now := env.Node.Steady().Now()
		slow := news && now.Sub(last) >= bt.DefaultPeriod
		if news {
			last = now
		}
		if !slow {
			a.hurried.Store(true)
		}
		if (slow || a.guarding.Load()) && a.armed.Swap(false) {
			tree.Wake()
		}
	})
}

// look returns the latest sample, and arms the alarm for those after it.
func (a *alarm) look() *feed.Sample {
	a.armed.Store(false)
	a.guarding.Store(false)
	a.topic.Poll()
	a.armed.Store(true)
	return a.topic.Latest()
}

// standGuard promises to wake the tree at the next message, and at expiry unless
// that is zero. It refuses while the topic is fast.
func (a *alarm) standGuard(expiry time.Time) bool {
	a.guarding.Store(true)
	if a.hurried.Swap(false) {
		a.guarding.Store(false)
		return false
	}
	if expiry.IsZero() {
		return true
	}
	left := expiry.Sub(a.clock.Now())
	switch {
	case left <= 0:
		return false
	case a.expiry == nil:
		a.expiry = a.clock.AfterFunc(left, a.tree.Wake)
	default:
		a.expiry.Reset(left)
	}
	return true
}

func (a *alarm) unwatch() {
	if a.stop != nil {
		a.stop()
	}
	if a.expiry != nil {
		a.expiry.Stop()
	}
}
