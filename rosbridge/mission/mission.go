package mission

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"bt_executor/bt"
	"bt_executor/bt/clock"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/goals"
)

// A Go node can break the rule that ticks do not block. These bound what that
// does to a stop.
const (
	// stuckAfter is how long a stop waits for the tick before goals are cancelled without it.
	stuckAfter = time.Second
	// abandonAfter is how much longer it waits for the tick, and then for the tree to close.
	abandonAfter = 5 * time.Second
)

var errStuck = errors.New("a node blocks the tick, so the tree could not be halted")

// Mission is one run of a tree. Its methods may be called from any goroutine.
type Mission struct {
	tree   *bt.Tree
	timers clock.Clock
	owner  *action.Owner
	stop   context.CancelCauseFunc

	halted  chan struct{} // the tree will not be ticked again
	settled chan Outcome  // its goals have stopped
	closed  chan struct{} // it has been closed
	done    chan struct{} // outcome is final
	outcome Outcome
}

// Tree returns the mission's tree. Outside a [Watcher], reach it through [bt.Tree.Post].
func (m *Mission) Tree() *bt.Tree { return m.tree }

// Stop halts the tree for good, and returns at once. The first cause becomes the
// outcome's Err, unless the tree has already ended.
func (m *Mission) Stop(cause error) { m.stop(cause) }

// Pause stops the tree's goals and freezes its time; the tree keeps its place.
// Once the goals have stopped, the channel gives those for which that was never confirmed.
func (m *Mission) Pause() <-chan []action.Unconfirmed {
	stopped := make(chan []action.Unconfirmed, 1)
	posted := m.tree.Post(func() {
		m.tree.Defer(func() { goals.Of(m.tree).Wait(func(u []action.Unconfirmed) { stopped <- u }) })
		m.check(m.tree.Pause())
	})
	if !posted {
		stopped <- nil
	}
	return stopped
}

// Resume ends a pause. The goals that it interrupted are sent anew.
func (m *Mission) Resume() { m.tree.Post(func() { m.check(m.tree.Resume()) }) }

func (m *Mission) check(err error) {
	if err != nil {
		m.stop(err)
	}
}

// Done is closed once the outcome is known.
func (m *Mission) Done() <-chan struct{} { return m.done }

// Wait waits for the mission's end, which after a stop takes a bounded time.
func (m *Mission) Wait() Outcome {
	<-m.done
	return m.outcome
}

func (m *Mission) run(ctx context.Context, options Options) {
	began := m.tree.Now()
	var hooks []Hooks
	var status bt.Status
	err := recovered(func() (err error) {
		for _, watch := range options.Watchers {
			hooks = append(hooks, watch(m))
		}
		if options.Paused {
			m.check(m.tree.Pause())
		}
		status, err = m.tree.Run(ctx, bt.RunOptions{
			Period: options.Period, RestPeriod: options.RestPeriod, Timers: m.timers, AfterTick: afterTick(hooks),
		})
		return err
	})
	outcome := m.judge(status, err, context.Cause(ctx))
	outcome.Elapsed = m.tree.Now() - began
	close(m.halted)

	outcome.Unconfirmed = Await(goals.Of(m.tree).Stop)
	for _, h := range hooks {
		if h.Ended != nil {
			m.logFault(recovered(func() error { h.Ended(outcome); return nil }))
		}
	}
	m.settled <- outcome
	m.logFault(m.tree.Close())
	close(m.closed)
}

func afterTick(hooks []Hooks) func(bt.Status) {
	return func(status bt.Status) {
		for _, h := range hooks {
			if h.AfterTick != nil {
				h.AfterTick(status)
			}
		}
	}
}

// supervise ends the mission when run does, or without it if a node blocks.
func (m *Mission) supervise(ctx context.Context) {
	defer close(m.done)
	defer m.stop(nil)
	defer func() { LogUnconfirmed(m.owner.Node().Log(), m.outcome.Unconfirmed) }()
	select {
	case <-m.halted:
	case <-ctx.Done():
		if !closesWithin(m.halted, stuckAfter) {
			m.owner.Node().Log().Error("a node blocks the tick: cancelling all goals without it")
			m.owner.Drain(func([]action.Unconfirmed) {})
		}
		if !closesWithin(m.halted, abandonAfter) {
			m.outcome = Outcome{Tree: m.tree.ID(), Status: Error, Err: errStuck, Reason: errStuck.Error(), Unconfirmed: Await(m.owner.Drain)}
			return
		}
	}
	m.outcome = <-m.settled
	if !closesWithin(m.closed, abandonAfter) {
		m.logFault(errors.New("a node is still at work after its halt"))
	}
}

func (m *Mission) logFault(err error) {
	if err != nil {
		m.owner.Node().Log().Error("while ending tree "+m.tree.ID(), zap.Error(err))
	}
}

// Await blocks until a wait for goals, such as [action.Owner.Drain], is over.
func Await(wait func(done func([]action.Unconfirmed))) []action.Unconfirmed {
	result := make(chan []action.Unconfirmed, 1)
	wait(func(u []action.Unconfirmed) { result <- u })
	return <-result
}

func closesWithin(c <-chan struct{}, limit time.Duration) bool {
	select {
	case <-c:
		return true
	case <-time.After(limit):
		return false
	}
}

func recovered(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
		}
	}()
	return f()
}
