package action

import (
	"container/list"
	"sync"
	"sync/atomic"
	"time"

	"bt_executor/msgs"
)

// State is what a goal may be doing to a robot. It is apart from the [Outcome]:
// a goal that failed for want of an acknowledgement may well be running.
type State uint32

// The states of a [Goal].
const (
	Prepared    State = iota // Send has not been called
	Queued                   // waiting for the server, or for room in its queue
	Sent                     // not acknowledged yet
	Running                  // accepted
	Unreachable              // it may be running, and its server is off the graph
	Ended                    // it is not running
)

func (s State) String() string {
	return [...]string{"prepared", "queued", "sent", "running", "unreachable", "ended"}[s]
}

func (s State) live() bool { return s == Sent || s == Running }

// Goal is one goal, sent at most once. Dropping a Goal does not stop it.
type Goal struct {
	client  *Client
	id      ID
	options GoalOptions
	drains  uint64 // the owner's count when it was made

	state    atomic.Uint32
	outcome  atomic.Pointer[Outcome]
	feedback atomic.Pointer[feedback]

	// The rest is guarded by the client's lock.
	message  *msgs.Message // until it is sent
	place    *list.Element // among the client's goals; nil when not in hand
	record   *record       // in the journal
	restarts int           // the client's count when it was sent
	status   Status        // the highest seen
	listedIn uint64        // the last status message that had it
	unknowns int           // answers in a row that denied knowing it
	settled  []func()

	stopAt                     time.Time // when it was told to stop; zero if never
	cancelSent, cancelAnswered bool
	inherited                  bool // from a predecessor's journal
	excused                    bool // its outcome already says that its server was lost

	wantsCancel, wantsAsk       bool // it stands in the client's queues
	ack, firstAsk, lastAsk      numberedCall
	deadline, askAgain, repeats alarm
}

type feedback struct {
	cdr     []byte
	decode  sync.Once
	message *msgs.Message
}

func (c *Client) newGoal(id ID, options GoalOptions) *Goal {
	g := &Goal{client: c, id: id, options: c.owner.fill(options), drains: c.owner.drains.Load()}
	g.deadline = alarm{client: c, ring: g.expire}
	g.askAgain = alarm{client: c, ring: g.queueAsk}
	g.repeats = alarm{client: c, ring: func() { g.queueCancel(&c.toRepeat) }}
	return g
}

// ID returns the goal's UUID.
func (g *Goal) ID() ID { return g.id }

// Client returns the client that made the goal.
func (g *Goal) Client() *Client { return g.client }

// State returns where the goal stands. It takes no lock.
func (g *Goal) State() State { return State(g.state.Load()) }

// Outcome returns how the goal turned out, or nil until that is known. It takes no lock.
func (g *Goal) Outcome() *Outcome { return g.outcome.Load() }

// Feedback returns the newest feedback, or nil. It is decoded when first asked
// for, and is the same pointer until newer feedback comes.
func (g *Goal) Feedback() *msgs.Message {
	g.client.feedback.CatchUp()
	f := g.feedback.Load()
	if f == nil {
		return nil
	}
	f.decode.Do(func() { f.message = g.client.wire.feedback(f.cdr) })
	return f.message
}

// Send sends the goal as soon as its server is there and has room. It does
// nothing the second time, after Cancel, or after [Owner.Drain].
func (g *Goal) Send() {
	c := g.client
	c.mu.Lock()
	defer c.unlock()
	if g.State() != Prepared {
		return
	}
	if c.closed || g.drains != c.owner.drains.Load() {
		g.cancel()
		return
	}
	g.setState(Queued)
	g.place = c.goals.PushBack(g)
	c.toSend = append(c.toSend, g)
	g.deadline.set(g.options.ServerWait)
	if c.stale || c.unreachable != nil {
		c.refresh()
	}
}

// Cancel stops the goal at whatever stage it is, and returns at once. The
// request is repeated until the server takes it up or the goal ends. Cancelling
// twice, or after the end, does nothing.
func (g *Goal) Cancel() {
	g.client.mu.Lock()
	defer g.client.unlock()
	g.cancel()
}

// whenSettled has f called once the goal is no longer live. It reports false,
// and does not call f, if that is so already.
func (g *Goal) whenSettled(f func()) bool {
	if !g.State().live() {
		return false
	}
	g.client.mu.Lock()
	defer g.client.mu.Unlock()
	live := g.State().live()
	if live {
		g.settled = append(g.settled, f)
	}
	return live
}

// Status returns the furthest status that the server has reported.
func (g *Goal) Status() Status {
	g.client.mu.Lock()
	defer g.client.mu.Unlock()
	return g.status
}

// Patience returns how much longer [Await] would wait for the goal to stop.
func (g *Goal) Patience() time.Duration {
	if !g.State().live() {
		return 0
	}
	o := g.client.owner
	g.client.mu.Lock()
	defer g.client.mu.Unlock()
	return max(0, g.stopBegan().Add(o.options.StopTimeout).Sub(o.clock.Now()))
}

// Unconfirmed reports whether the goal was told to stop and is not known to
// have stopped. A goal that failed because its server was lost has said so in
// its outcome, and counts again only if that server comes back.
func (g *Goal) Unconfirmed() (Unconfirmed, bool) {
	if g.State() == Ended {
		return Unconfirmed{}, false
	}
	g.client.mu.Lock()
	defer g.client.mu.Unlock()
	u := Unconfirmed{Action: g.client.name, ID: g.id}
	switch state := g.State(); {
	case g.stopAt.IsZero() || state == Ended || g.excused && (state == Unreachable || !g.client.ready):
		return Unconfirmed{}, false
	case state == Unreachable:
		u.Why = "the server has gone"
	case state == Sent:
		u.Why = "the server never acknowledged it"
	case g.status == StatusCanceling:
		u.Why = "the server accepted the cancel request and is still stopping"
	case g.cancelAnswered:
		u.Why = "the server refused the cancel request"
	default:
		u.Why = "the server did not answer the cancel request"
	}
	return u, true
}
