package action

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"bt_executor/bt/clock"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/transport"
)

// The defaults of [Options].
const (
	DefaultServerWait  = 5 * time.Second
	DefaultAckTimeout  = 10 * time.Second
	DefaultStopTimeout = 5 * time.Second
)

// Options are an [Owner]'s settings. A zero duration is the default. Nothing
// limits how long an accepted goal may run.
type Options struct {
	// ServerWait is how long a goal waits for its server to appear. It waits on while
	// other goals' servers keep appearing, since a fleet takes a while to discover.
	ServerWait time.Duration
	// AckTimeout is how long a server may take to accept or reject a goal, and to
	// hand over the result of one that has ended.
	AckTimeout time.Duration
	// StopTimeout is how long a cancelled goal is waited for, once its cancel has left.
	StopTimeout time.Duration
	// JournalDir is where live goals are noted, so that the next process with this
	// node name and ROS domain can cancel them if this one is killed. Empty keeps no
	// journal; a real robot wants [DefaultJournalDir].
	JournalDir string
}

// Owner answers for all the goals of one ROS node.
type Owner struct {
	node      *rosbridge.Node
	transport transport.Transport
	clock     clock.Clock
	log       *zap.Logger
	options   Options
	journal   *journal
	unwatch   func()

	lastFound    atomic.Pointer[time.Time] // when a server that a goal was waiting for first appeared
	undiscovered atomic.Bool               // goals were inherited, and no server has been found yet
	drains       atomic.Uint64             // counts Drain and Close, which also stop the goals not yet sent

	mu      sync.Mutex
	closed  bool
	byKey   map[clientKey]*Client
	clients []*Client // in order of creation; only appended to
}

type clientKey struct{ name, actionType string }

// NewOwner returns the owner of node's goals, and starts cancelling those that
// a predecessor left in the journal. A journal that cannot be used is logged.
func NewOwner(node *rosbridge.Node, options Options) *Owner {
	options.ServerWait = cmp.Or(options.ServerWait, DefaultServerWait)
	options.AckTimeout = cmp.Or(options.AckTimeout, DefaultAckTimeout)
	options.StopTimeout = cmp.Or(options.StopTimeout, DefaultStopTimeout)
	o := &Owner{
		node: node, transport: node.Transport(), clock: node.Steady(), log: node.Log(),
		options: options, byKey: map[clientKey]*Client{},
	}
	o.unwatch = o.transport.WatchGraph(func() {
		for _, c := range o.allClients() {
			c.graphChanged()
		}
	})
	if options.JournalDir != "" {
		o.journal = openJournal(options.JournalDir, node.FullName(), o.log)
		o.inherit()
	}
	return o
}

// Node returns the ROS node that sends the goals.
func (o *Owner) Node() *rosbridge.Node { return o.node }

func (o *Owner) fill(options GoalOptions) GoalOptions {
	options.ServerWait = cmp.Or(options.ServerWait, o.options.ServerWait)
	options.AckTimeout = cmp.Or(options.AckTimeout, o.options.AckTimeout)
	return options
}

// Client returns the client of an action, such as ("spin", "nav2_msgs/action/Spin").
// The name is resolved and remapped. A client needs no server and lasts as long
// as the owner, so ask early: discovery is then over before the first goal.
func (o *Owner) Client(name, actionType string) (*Client, error) {
	resolved, err := o.node.ResolveAction(name)
	if err != nil {
		return nil, err
	}
	return o.client(resolved, actionType)
}

func (o *Owner) client(name, actionType string) (*Client, error) {
	w, err := newWire(o.node.Types(), actionType)
	if err != nil {
		return nil, err
	}
	key := clientKey{name, w.action.Name}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return nil, errClosed
	}
	if c := o.byKey[key]; c != nil {
		return c, nil
	}
	c, err := newClient(o, name, w)
	if err != nil {
		return nil, fmt.Errorf("action %s: %w", name, err)
	}
	o.byKey[key] = c
	o.clients = append(o.clients, c)
	return c, nil
}

func (o *Owner) allClients() []*Client {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.clients
}

// collect returns the goals in hand that pick chooses, under their client's lock.
func (o *Owner) collect(pick func(*Goal) bool) []*Goal {
	var goals []*Goal
	for _, c := range o.allClients() {
		c.mu.Lock()
		c.each(func(g *Goal) {
			if pick(g) {
				goals = append(goals, g)
			}
		})
		c.unlock()
	}
	return goals
}

// Stopping returns the goals that were told to stop and may still be running,
// a predecessor's included.
func (o *Owner) Stopping() []*Goal {
	return o.collect(func(g *Goal) bool { return !g.stopAt.IsZero() && g.State() != Ended })
}

// Drain cancels every goal, and calls done as [Await] does. The owner can
// be used again afterwards.
func (o *Owner) Drain(done func([]Unconfirmed)) {
	o.drains.Add(1)
	Await(o.collect(func(g *Goal) bool {
		g.cancel()
		return g.State() != Ended
	}), done)
}

// Close closes the clients. Call [Owner.Drain] first: a goal that is still live
// is not cancelled, only left in the journal for the next run.
func (o *Owner) Close() error {
	o.mu.Lock()
	wasClosed := o.closed
	o.closed = true
	o.mu.Unlock()
	if wasClosed {
		return nil
	}
	o.drains.Add(1)
	o.unwatch()
	var errs []error
	for _, c := range slices.Backward(o.allClients()) {
		errs = append(errs, c.close())
	}
	o.journal.close()
	return errors.Join(errs...)
}
