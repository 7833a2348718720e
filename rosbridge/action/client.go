package action

import (
	"container/list"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/google/uuid"

	"bt_executor/msgs"
	"bt_executor/rosbridge/transport"
)

const (
	// feedbackDepth bounds the feedback that waits to be read, for all goals together.
	feedbackDepth = 2000
	// feedbackSlack is how long fast feedback may wait while nobody asks for it.
	feedbackSlack = 250 * time.Millisecond
)

// Client sends goals to one action. Get one from [Owner.Client].
type Client struct {
	owner *Owner
	name  string
	wire  *wire

	status, feedback transport.Subscription
	endpoints        []io.Closer

	mu     sync.Mutex
	closed bool
	later  []func() // callbacks to run once mu is released

	goals list.List    // every goal in hand, oldest first
	sent  map[ID]*Goal // those of them that a server may know

	goalLane, cancelLane, resultLane  lane
	toSend, toCancel, toRepeat, toAsk queue
	lastFirstCancel                   uint64 // its number in the lane
	statusCount                       uint64

	presence
}

func newClient(o *Owner, name string, w *wire) (*Client, error) {
	c := &Client{owner: o, name: name, wire: w, sent: map[ID]*Goal{}}
	c.presence = presence{stale: true, grace: alarm{client: c, ring: c.serverLost}, poll: alarm{client: c, ring: c.refresh}}
	c.goalLane.init(c, goalWindow)
	c.cancelLane.init(c, requestWindow)
	c.resultLane.init(c, requestWindow)

	t, e := o.transport, w.endpoints(name)
	e.feedback.QoS = transport.QoS{Depth: feedbackDepth, Slack: feedbackSlack}
	err := errors.Join(
		keep(&c.endpoints, &c.goalLane.Client)(t.Client(e.sendGoal)),
		keep(&c.endpoints, &c.cancelLane.Client)(t.Client(e.cancelGoal)),
		keep(&c.endpoints, &c.resultLane.Client)(t.Client(e.getResult)),
		keep(&c.endpoints, &c.status)(t.Subscribe(e.status, c.onStatus)),
		keep(&c.endpoints, &c.feedback)(t.Subscribe(e.feedback, c.onFeedback)),
	)
	if err != nil {
		return nil, errors.Join(err, closeAll(c.endpoints))
	}
	return c, nil
}

// keep returns a function that stores a newly opened endpoint and lists it for closing.
func keep[T io.Closer](open *[]io.Closer, into *T) func(T, error) error {
	return func(endpoint T, err error) error {
		if err == nil {
			*into, *open = endpoint, append(*open, endpoint)
		}
		return err
	}
}

func closeAll(endpoints []io.Closer) error {
	var errs []error
	for _, e := range endpoints {
		errs = append(errs, e.Close())
	}
	return errors.Join(errs...)
}

// Name returns the action's resolved name.
func (c *Client) Name() string { return c.name }

// Owner returns the owner of the client's goals.
func (c *Client) Owner() *Owner { return c.owner }

// Type returns the action's type.
func (c *Client) Type() *msgs.Action { return c.wire.action }

// Ready reports whether a goal would be sent at once.
func (c *Client) Ready() bool {
	c.mu.Lock()
	defer c.unlock()
	if !c.closed {
		c.refresh()
	}
	return c.ready
}

// GoalOptions are the settings of one goal. A zero wait is the [Owner]'s.
type GoalOptions struct {
	ServerWait, AckTimeout time.Duration
	// Done, if set, is called once the goal has its outcome.
	Done func()
}

// NewGoal makes a goal with a new UUID. Nothing happens until [Goal.Send].
func (c *Client) NewGoal(goal *msgs.Message, options GoalOptions) *Goal {
	g := c.newGoal(uuid.New(), options)
	g.message = goal
	return g
}

// unlock sends what there is room for, releases the lock and runs the callbacks that fell due.
func (c *Client) unlock() {
	if !c.closed {
		c.pumpCancels()
		c.pumpResults()
		c.pumpGoals()
		c.pollWhileAbsent()
	}
	later := c.later
	c.later = nil
	c.mu.Unlock()
	for _, f := range later {
		f()
	}
}

func (c *Client) pumpCancels() {
	l := &c.cancelLane
	for _, q := range [...]*queue{&c.toCancel, &c.toRepeat} {
		for {
			g := q.next(func(g *Goal) bool { return g.wantsCancel })
			if g == nil {
				break
			}
			if l.room() == 0 {
				l.blocked()
				return
			}
			q.pop()
			g.sendCancel()
			if q == &c.toCancel {
				c.lastFirstCancel = l.sent
			}
		}
	}
}

func (c *Client) pumpResults() {
	l := &c.resultLane
	for {
		g := c.toAsk.next(func(g *Goal) bool { return g.wantsAsk })
		if g == nil {
			return
		}
		if l.room() == 1 && len(l.throwaway) == 0 {
			// Running goals' requests are not answered, so the last place goes to a
			// question about no goal. Its answer shows that the queue has emptied.
			l.callAndForget(c.wire.resultRequest(ID{}), func([]byte) {})
		}
		if l.room() <= 1 {
			l.blocked()
			return
		}
		c.toAsk.pop()
		g.askResult()
	}
}

func (c *Client) pumpGoals() {
	l := &c.goalLane
	for {
		g := c.toSend.next(func(g *Goal) bool { return g.State() == Queued })
		// rclcpp takes no cancel while a goal waits, so its goal queue must run dry.
		cancelWaits := c.cancelLane.taken < c.lastFirstCancel && l.waiting() > 0
		if g == nil || !c.ready || c.clearing > 0 || l.room() == 0 || cancelWaits {
			return
		}
		c.toSend.pop()
		g.transmit()
	}
}

// each calls f for every goal in hand. f may release the goal it is given.
func (c *Client) each(f func(*Goal)) {
	for e := c.goals.Front(); e != nil; {
		g := e.Value.(*Goal)
		e = e.Next()
		f(g)
	}
}

func (c *Client) onStatus(cdr []byte) {
	c.mu.Lock()
	defer c.unlock()
	missing := len(c.sent)
	if missing == 0 || c.closed {
		return
	}
	c.statusCount++
	for id, status := range newestStatusFirst(cdr) {
		if g := c.sent[id]; g != nil {
			g.listedIn = c.statusCount
			g.observe(status)
			if missing--; missing == 0 {
				return
			}
		}
	}
	c.each(func(g *Goal) {
		if g.listedIn != 0 && g.listedIn != c.statusCount {
			g.listedIn = 0
			g.suspect()
		}
	})
}

func (c *Client) onFeedback(cdr []byte) {
	id, ok := leadingID(cdr)
	c.mu.Lock()
	defer c.unlock()
	if g := c.sent[id]; ok && g != nil && !c.closed {
		g.feedback.Store(&feedback{cdr: cdr})
		g.observe(StatusAccepted)
	}
}

func (c *Client) close() error {
	c.mu.Lock()
	c.closed, c.ready = true, false
	c.each((*Goal).abandon)
	for _, a := range []*alarm{&c.grace, &c.poll, &c.cancelLane.stall, &c.resultLane.stall} {
		a.stop()
	}
	c.unlock()
	return closeAll(c.endpoints)
}
