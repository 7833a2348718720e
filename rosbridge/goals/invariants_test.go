package goals_test

import (
	"slices"
	"time"

	"github.com/google/uuid"

	"bt_executor/bt"
	"bt_executor/rosbridge/action"
)

// readLog marks the goals that the executor has warned of.
func (s *simulation) readLog() {
	for _, entry := range s.logs.TakeAll() {
		if id, ok := entry.ContextMap()["goal"].(string); ok {
			if g := s.records[uuid.MustParse(id)]; g != nil {
				g.reported = true
			}
		}
	}
}

func (s *simulation) goalSent(id action.ID, order int) {
	if s.records[id] != nil {
		s.failf("goal %s was sent twice", id)
	}
	e := s.errands[order]
	if e.over || e.node.Tree().Paused() {
		s.failf("a goal was sent for a node that is not running")
	}
	s.readLog()
	for _, g := range s.records {
		if !g.moving() || g.reported || g.errand == e && g.letGo.IsZero() || underOneParallel(g.errand.node, e.node) {
			continue
		}
		if g.letGo.IsZero() || s.clock.Now().Sub(g.letGo) < action.DefaultStopTimeout {
			s.failf("a goal of %s was sent while one of %s, let go at %v, was moving: %v", e.node.Path(), g.errand.node.Path(),
				g.letGo.Sub(epoch), g.errand.node.Details())
		}
	}
	s.records[id] = &record{errand: e}
	e.records = append(e.records, s.records[id])
}

// underOneParallel reports whether the nearest node above both is a Parallel.
func underOneParallel(a, b *bt.Node) bool {
	for ; a != nil; a = a.Parent() {
		for n := b; n != nil; n = n.Parent() {
			if n == a {
				return n.Spec().Concurrent
			}
		}
	}
	return false
}

func (s *simulation) checkOutcome(e *errand, outcome *action.Outcome) {
	s.seen[outcome.Kind.String()]++
	want, fromServer := map[action.Kind]action.Status{
		action.Succeeded: action.StatusSucceeded, action.Aborted: action.StatusAborted, action.Canceled: action.StatusCanceled,
	}[outcome.Kind]
	if fromServer && !slices.ContainsFunc(e.records, func(g *record) bool { return g.served != nil && g.served.Status() == want }) {
		s.failf("%s was told %v, which no server said", e.node.Path(), outcome.Kind)
	}
	if outcome.Kind == action.Withdrawn || outcome.Kind != action.Succeeded && outcome.Reason == "" {
		s.failf("%s failed with %+v", e.node.Path(), outcome)
	}
}

func (s *simulation) checkNothingHangs() {
	for _, e := range s.errands {
		waiting := s.tree == e.node.Tree() && !e.over && s.clock.Now().Sub(e.began) >= 2*time.Minute
		if waiting && !slices.ContainsFunc(e.records, (*record).moving) {
			s.failf("%s waits for nothing: %v", e.node.Path(), e.node.Details())
		}
	}
}

func (s *simulation) checkAccountedFor(unconfirmed []action.Unconfirmed) {
	s.seen["unconfirmed"] += len(unconfirmed)
	s.readLog()
	for id, g := range s.records {
		listed := slices.ContainsFunc(unconfirmed, func(u action.Unconfirmed) bool { return u.ID == id })
		if g.moving() && !listed && !g.reported {
			s.failf("goal %s of %s was left moving without a word", id, g.errand.node.Path())
		}
	}
}

func (s *simulation) checkAllStill() {
	for id, g := range s.records {
		if g.moving() {
			s.failf("goal %s is still moving", id)
		}
	}
	// Only a goal that never reached a server is still being looked out for, or one that
	// looks the same: no word of it ever came, and its server has since dropped it.
	for _, held := range s.owner.Stopping() {
		g := s.records[held.ID()]
		if g == nil || g.served == nil || g.robot.dead {
			continue
		}
		if dropped := s.clock.Now().Sub(g.errand.began) > g.robot.retention; !dropped || held.Status() != action.StatusUnknown {
			s.failf("goal %s has ended, but is held as %v", held.ID(), held.State())
		}
	}
}
