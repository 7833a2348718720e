package nodes

import (
	"sync/atomic"
	"time"

	"bt_executor/bt"
	"bt_executor/rosbridge/feed"
)

// alarm wakes a tree when a message arrives that one of its nodes would look at.
// A topic that is faster than the usual tick wakes nothing, since ticking for
// each of its messages would cost more than it gains.
type alarm struct {
	// armed is set by the node at each tick, so a node that is no longer ticked wakes the tree once at most.
	armed atomic.Bool
	topic *feed.Feed
	stop  func()
}

func (a *alarm) watch(topic *feed.Feed, tree *bt.Tree, env *Env) {
	a.unwatch()
	var last time.Time
	a.topic = topic
	a.stop = topic.Watch(func(*feed.Sample) {
		now := env.Node.Steady().Now()
		if now.Sub(last) >= bt.DefaultPeriod && a.armed.Swap(false) {
			tree.Wake()
		}
		last = now
	})
}

func (a *alarm) unwatch() {
	if a.stop != nil {
		a.stop()
	}
}
