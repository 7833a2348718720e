// Package goals ties action goals to the nodes of a behavior tree.
//
// A node that sends goals embeds a [Slot]. The slots of one tree make up its
// [Set], which orders their traffic: cancels leave at once, new goals leave when
// the tick is over, and a new goal first waits a bounded time for those that
// were halted to make way for it.
//
// Slots and sets belong to the goroutine that ticks their tree.
package goals

import (
	"slices"

	"bt_executor/bt"
	"bt_executor/rosbridge/action"
)

// Set is the goals of one tree.
type Set struct {
	tree  *bt.Tree
	slots []*Slot

	departures []*departure // to leave after this tick
	stopping   []stop       // let go by this tree, and not known to have ended
	earlier    []*action.Goal
	begun      bool // earlier has been filled in for this run
}

// Of returns the set of a tree.
func Of(tree *bt.Tree) *Set {
	return bt.Attach(tree, func() *Set { return &Set{tree: tree} })
}

// Wait calls done when the goals that the tree has halted or paused have ended,
// or have had their time, with those whose stop is not confirmed. done runs on any
// goroutine, perhaps before Wait returns, and must not block.
func (s *Set) Wait(done func([]action.Unconfirmed)) {
	goals := make([]*action.Goal, len(s.stopping))
	for i, st := range s.stopping {
		goals[i] = st.goal
	}
	action.Await(goals, done)
}

// Stop ends a run of the tree, however that came about: it cancels any goal that
// a node still has, and then does as [Set.Wait]. The tree may be run again.
func (s *Set) Stop(done func([]action.Unconfirmed)) {
	for _, slot := range s.slots {
		slot.Halt(nil)
	}
	s.Wait(done)
	s.stopping, s.earlier, s.begun = nil, nil, false
}

// CancelAction cancels this tree's goals on client's action, and their nodes then
// succeed. Nav2's Cancel nodes do this, and [action.Client.CancelOlder] as well.
func (s *Set) CancelAction(client *action.Client) {
	for _, slot := range s.slots {
		if slot.client != nil && slot.client.Name() == client.Name() {
			slot.dismiss()
		}
	}
}

// depart has a goal sent once the tick is over, and so after all of its halts.
func (s *Set) depart(slot *Slot, goal *action.Goal) {
	s.departures = append(s.departures, &departure{slot: slot, goal: goal})
	if len(s.departures) == 1 {
		s.tree.Defer(s.flush)
	}
}

// letGo cancels a goal, and remembers it until it has ended.
func (s *Set) letGo(slot *Slot, goal *action.Goal) {
	goal.Cancel()
	if !ended(goal) {
		s.stopping = append(s.stopping, stop{goal: goal, forks: forksAbove(slot.node)})
	}
}

func ended(g *action.Goal) bool { return g.State() == action.Ended }

func (s *Set) flush() {
	departures := s.departures
	s.departures = nil
	for _, d := range departures {
		if d.slot.node.Status() != bt.Running {
			d.slot.Halt(nil) // the node gave up, or an error cut its tick short
		}
	}
	if !s.begun {
		s.begun, s.earlier = true, departures[0].goal.Client().Owner().Stopping()
	}
	dispatch(departures, obstaclesOf(s.awaited()))
}

// awaited forgets the stops that are confirmed, and returns those still worth waiting for.
func (s *Set) awaited() []stop {
	s.earlier = slices.DeleteFunc(s.earlier, ended)
	s.stopping = slices.DeleteFunc(s.stopping, func(st stop) bool { return ended(st.goal) })
	var stops []stop
	for _, g := range s.earlier {
		stops = append(stops, stop{goal: g})
	}
	return slices.DeleteFunc(append(stops, s.stopping...), func(st stop) bool { return st.goal.Patience() == 0 })
}
