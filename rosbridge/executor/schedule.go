package executor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"bt_executor/bt"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/mission"
)

// maxTurns bounds the missions that are running or waiting.
const maxTurns = 1000

var errPreempted = errors.New("pre-empted by a new goal")

// schedule decides when each mission runs. A pause holds for all of them, those
// that come later too, until it is ended or none is left.
type schedule struct {
	runner *mission.Runner
	period func() time.Duration

	mu      sync.Mutex
	active  bool
	paused  bool
	turns   []*turn // in order of arrival
	pending sync.WaitGroup
}

// turn is one request's place in the schedule.
type turn struct {
	ctx     context.Context
	stop    context.CancelCauseFunc
	left    chan struct{}
	mission *mission.Mission // nil while it waits
}

func (s *schedule) open() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.active = true
}

// close refuses new turns, stops those there are, and waits until each has been reported.
func (s *schedule) close(cause error) {
	s.mu.Lock()
	s.active = false
	s.mu.Unlock()
	s.stopAll(cause)
	s.pending.Wait()
}

// refusal says why a new turn would be refused, or is nil.
func (s *schedule) refusal(policy Policy) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refusalLocked(policy)
}

func (s *schedule) refusalLocked(policy Policy) error {
	switch {
	case !s.active:
		return errors.New("the node is not active")
	case policy == Reject && len(s.turns) > 0:
		return errors.New("a mission is running; cancel it first, or see the parameter second_goal")
	case len(s.turns) >= maxTurns:
		return fmt.Errorf("%d missions are running or waiting, which is the limit", maxTurns)
	}
	return nil
}

// enter takes a turn and calls work on a new goroutine, which must leave it.
func (s *schedule) enter(policy Policy, work func(*turn)) (*turn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.refusalLocked(policy); err != nil {
		return nil, err
	}
	t := &turn{left: make(chan struct{})}
	t.ctx, t.stop = context.WithCancelCause(context.Background())
	s.turns = append(s.turns, t)
	s.pending.Go(func() { work(t) })
	return t, nil
}

func (s *schedule) leave(t *turn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.turns = slices.DeleteFunc(s.turns, func(other *turn) bool { return other == t })
	s.paused = s.paused && len(s.turns) > 0
	t.stop(nil)
	close(t.left)
}

// await returns when the policy lets a turn start, or with the cause if it is
// stopped first. It calls waiting if there are others to wait for.
func (s *schedule) await(t *turn, policy Policy, waiting func()) error {
	s.mu.Lock()
	earlier := slices.Clone(s.turns[:slices.Index(s.turns, t)])
	s.mu.Unlock()
	if policy == Alongside || len(earlier) == 0 || t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	if policy == Preempt {
		stopTurns(earlier, errPreempted)
	}
	waiting()
	for _, other := range earlier {
		select {
		case <-other.left:
		case <-t.ctx.Done():
		}
	}
	return context.Cause(t.ctx)
}

func (s *schedule) start(t *turn, tree *bt.Tree, watchers ...mission.Watcher) *mission.Mission {
	s.mu.Lock()
	defer s.mu.Unlock()
	t.mission = s.runner.Start(t.ctx, tree, mission.Options{Period: s.period(), RestPeriod: mission.RestPeriod, Paused: s.paused, Watchers: watchers})
	return t.mission
}

// discard closes a tree that will not run.
func (s *schedule) discard(tree *bt.Tree) {
	if err := tree.Close(); err != nil {
		s.runner.Node().Log().Warn("cannot close tree " + tree.ID() + ": " + err.Error())
	}
}

// stopAll stops every turn, and returns them.
func (s *schedule) stopAll(cause error) []*turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	stopTurns(s.turns, cause)
	return slices.Clone(s.turns)
}

// stopTurns starts with the last, lest one that waits take the place of one that stops.
func stopTurns(turns []*turn, cause error) {
	for _, t := range slices.Backward(turns) {
		t.stop(cause)
	}
}

var errIdle = errors.New("no mission is running")

// pause pauses every mission. Each channel tells when the goals of one have stopped.
func (s *schedule) pause() (stopped []<-chan []action.Unconfirmed, err error) {
	err = s.setPaused(true, func(m *mission.Mission) { stopped = append(stopped, m.Pause()) })
	return stopped, err
}

func (s *schedule) resume() error { return s.setPaused(false, (*mission.Mission).Resume) }

func (s *schedule) setPaused(paused bool, apply func(*mission.Mission)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.turns) == 0 {
		return errIdle
	}
	s.paused = paused
	for _, t := range s.turns {
		if t.mission != nil {
			apply(t.mission)
		}
	}
	return nil
}

// census returns the IDs of the trees that have started, and how many wait.
func (s *schedule) census() (started []string, waiting int, paused bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.turns {
		if t.mission != nil {
			started = append(started, t.mission.Tree().ID())
		}
	}
	return started, len(s.turns) - len(started), s.paused
}
