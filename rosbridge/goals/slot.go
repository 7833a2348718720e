package goals

import (
	"slices"

	"bt_executor/bt"
	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
)

// Slot is the goal of one node. A node that embeds one is thereby a [bt.Halter],
// a [bt.Pauser] and a [bt.Detailer], and has only its Tick to write:
//
//	if n.Status() != bt.Running {
//		b.Start(client, goal, action.GoalOptions{})
//	}
//	status, outcome := b.Poll()
//	if status == bt.Failure {
//		return n.Fail(outcome.Reason)
//	}
//	return status, nil
//
// A node that ends before its goal does must call Halt.
type Slot struct {
	set  *Set
	node *bt.Node

	client  *action.Client
	options action.GoalOptions
	message *msgs.Message

	goal        *action.Goal   // the one that decides the node; nil when idle or paused
	next        *msgs.Message  // replaces it once it has been accepted
	replaced    []*action.Goal // left for the server to pre-empt
	interrupted *action.Goal   // stopped by a pause
	dismissed   bool           // this tree asked for the cancel
	last        *action.Goal   // the one that decided the node last time
}

// NewSlot returns the slot of a node that is being built.
func NewSlot(n *bt.Node) *Slot {
	s := &Slot{set: Of(n.Tree()), node: n}
	s.set.slots = append(s.set.slots, s)
	return s
}

// Start has a goal sent after this tick, if the node is running then. An earlier
// goal is halted. options.Done is not used: the outcome wakes the tree.
func (s *Slot) Start(client *action.Client, goal *msgs.Message, options action.GoalOptions) {
	s.Halt(nil)
	options.Done = s.set.tree.Wake
	s.client, s.options = client, options
	s.send(goal)
}

func (s *Slot) send(message *msgs.Message) {
	s.message, s.next = message, nil
	s.goal = s.client.NewGoal(message, s.options)
	s.set.depart(s, s.goal)
}

// Replace sends a new goal without cancelling the one under way, for a server
// that pre-empts, as Nav2's controller does. From then on only the new goal
// decides the node; the old one is cancelled if it outlasts it. A replacement
// waits until the goal before it has been accepted, and only the newest is kept.
func (s *Slot) Replace(goal *msgs.Message) {
	if s.goal != nil && !s.dismissed {
		s.next = goal
		s.promote()
	}
}

// Replacing reports whether a replacement waits for [Slot.Poll] to send it.
func (s *Slot) Replacing() bool { return s.next != nil }

func (s *Slot) promote() {
	state, outcome := s.goal.State(), s.goal.Outcome()
	if outcome == nil && state == action.Running || outcome != nil && outcome.Kind == action.Succeeded {
		s.replaced = slices.DeleteFunc(append(s.replaced, s.goal), ended)
		s.interrupted = nil
		s.send(s.next)
	}
}

// Poll returns the node's status, with the goal's outcome unless that is Running.
// Success is a goal that succeeded, or one that [Set.CancelAction] cancelled; its
// Result may be nil. Once it has given an outcome, the slot is idle until Start.
func (s *Slot) Poll() (bt.Status, *action.Outcome) {
	if s.next != nil {
		s.promote()
	}
	if s.goal == nil {
		return bt.Running, nil
	}
	outcome := s.goal.Outcome()
	if outcome == nil {
		return bt.Running, nil
	}
	if outcome.Kind == action.Withdrawn && s.interrupted != nil && s.interrupted.Status() == action.StatusSucceeded {
		s.goal, s.interrupted = s.interrupted, nil
		return s.Poll()
	}
	canceled := outcome.Kind == action.Canceled || outcome.Kind == action.Withdrawn
	status, last := bt.StatusOf(outcome.Kind == action.Succeeded || canceled && s.dismissed), s.goal
	s.Halt(nil)
	s.last = last
	return status, outcome
}

// Feedback returns the newest feedback of the goal, also just after its end, or
// nil. It is the same pointer until newer feedback comes.
func (s *Slot) Feedback() *msgs.Message {
	if g := s.shown(); g != nil {
		return g.Feedback()
	}
	return nil
}

func (s *Slot) shown() *action.Goal {
	if s.goal != nil {
		return s.goal
	}
	return s.last
}

// Halt cancels the slot's goals and returns at once. Nothing of them reaches the
// node afterwards. Halting an idle slot does nothing. The node may be nil.
func (s *Slot) Halt(*bt.Node) {
	s.cancelAll()
	s.goal, s.interrupted, s.last, s.message, s.dismissed = nil, nil, nil, nil, false
}

func (s *Slot) cancelAll() {
	// The newest goes first, lest a server start on it when an older one stops.
	if s.goal != nil && !s.dismissed {
		s.set.letGo(s, s.goal)
	}
	for _, g := range slices.Backward(s.replaced) {
		s.set.letGo(s, g)
	}
	s.replaced, s.next = nil, nil
}

func (s *Slot) dismiss() {
	if s.goal != nil && s.goal.Outcome() == nil {
		s.cancelAll()
		s.dismissed = true
	}
}

// Pause cancels the goal, and keeps it to be sent anew.
func (s *Slot) Pause(*bt.Node) {
	g := s.goal
	if g == nil || s.dismissed {
		return
	}
	next := s.next
	if ended(g) || g.Outcome() != nil {
		// It is over, and the node will hear how.
		s.goal = nil
		s.cancelAll()
		s.goal, s.next = g, next
		return
	}
	wasSent := g.State() != action.Prepared
	s.cancelAll()
	s.goal = nil
	if next != nil {
		s.message, s.interrupted = next, nil
	} else if wasSent {
		s.interrupted = g
	}
}

// Resume sends the goal that Pause stopped again, under a new UUID, once the old
// one has ended. If that one succeeded after all, the node succeeds instead.
func (s *Slot) Resume(*bt.Node) {
	if s.goal == nil && s.message != nil {
		s.send(s.message)
	}
}

// Details tells a viewer about the goal.
func (s *Slot) Details(*bt.Node) []bt.Detail {
	if s.client == nil {
		return nil
	}
	details := []bt.Detail{{Name: "server", Value: s.client.Name()}}
	add := func(name string, value any) { details = append(details, bt.Detail{Name: name, Value: value}) }
	g := s.shown()
	switch {
	case g == nil && s.message != nil:
		add("state", "paused")
	case g == nil:
		add("state", "halted")
	case g.Outcome() != nil:
		add("state", g.Outcome().Kind.String())
	default:
		add("state", waitingFor[g.State()])
	}
	if s.message != nil {
		add("goal", s.message)
	}
	if feedback := s.Feedback(); feedback != nil {
		add("feedback", feedback)
	}
	if g != nil {
		add("uuid", g.ID().String())
	}
	return details
}

var waitingFor = map[action.State]string{
	action.Prepared:    "waiting for halted goals to stop",
	action.Queued:      "waiting for the server",
	action.Sent:        "waiting for acceptance",
	action.Running:     "executing",
	action.Unreachable: "server lost",
	action.Ended:       "waiting for the result",
}
