// Package memory is a transport that joins ROS nodes inside one process.
//
// A [Network] moves nothing by itself: every callback runs from a timer of the
// clock it was given, one at a time and in order. On a [clock.Manual] it is a
// single-threaded, repeatable simulation, in which Advance(0) delivers whatever
// is due. On [clock.System] it delivers at once.
//
// Faults are injected with [Network.SetFaults], [Transport.Kill] and
// [Transport.Disconnect].
package memory

import (
	"slices"
	"sync"
	"time"

	"bt_executor/bt/clock"
	"bt_executor/rosbridge/transport"
)

// Lease is how long a node that fell silent stays on the graph, as on Cyclone DDS.
const Lease = 10 * time.Second

// Network is a ROS graph.
type Network struct {
	clock clock.Clock

	mu       sync.Mutex
	channels map[channelKey]*channel
	watchers []*watcher
	lastGID  uint64
	faults   func(Packet) Fate
	held     []delivery // reliable traffic that waits for a partition to heal

	due         []func() // runs with mu held, and may release it
	dispatching bool
	dispatcher  clock.Timer
}

// NewNetwork returns an empty graph that runs on c.
func NewNetwork(c clock.Clock) *Network {
	return &Network{clock: c, channels: map[channelKey]*channel{}}
}

// Join adds a node to the graph. Joining again after [Transport.Kill] is a respawn.
func (n *Network) Join(id transport.Identity) *Transport {
	return &Transport{net: n, id: id}
}

// post queues f for the dispatcher.
func (n *Network) post(f func()) {
	n.due = append(n.due, f)
	if n.dispatching {
		return
	}
	n.dispatching = true
	if n.dispatcher == nil {
		n.dispatcher = n.clock.AfterFunc(0, n.dispatch)
	} else {
		n.dispatcher.Reset(0)
	}
}

func (n *Network) dispatch() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for len(n.due) > 0 {
		f := n.due[0]
		n.due[0] = nil
		n.due = n.due[1:]
		f()
	}
	n.dispatching = false
}

// unlocked runs a user's callback.
func (n *Network) unlocked(f func()) {
	n.mu.Unlock()
	defer n.mu.Lock()
	f()
}

// after runs f with the lock held once d has passed.
func (n *Network) after(d time.Duration, f func()) clock.Timer {
	return n.clock.AfterFunc(d, func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		f()
	})
}

type watcher struct {
	node    *Transport
	changed func()
	posted  bool
	stopped bool
}

func (n *Network) graphChanged() {
	for _, w := range n.watchers {
		if w.posted {
			continue
		}
		w.posted = true
		n.post(func() {
			w.posted = false
			if !w.stopped {
				n.unlocked(w.changed)
			}
		})
	}
}

func (n *Network) stopWatchers(match func(*watcher) bool) {
	n.watchers = slices.DeleteFunc(n.watchers, func(w *watcher) bool {
		w.stopped = match(w)
		return w.stopped
	})
}
