// Package mission runs one behavior tree to its end against ROS 2, and does not
// call it over until the tree's goals have stopped.
//
//	tree, problems := runner.Build(doc, "", nil)
//	...
//	outcome := runner.Start(ctx, tree, mission.Options{}).Wait()
package mission

import (
	"context"
	"slices"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/bt/clock"
	"bt_executor/bt/model"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
)

// Runner is what the missions of one ROS node share. Once filled in, it may be
// used by several goroutines.
type Runner struct {
	// Goals owns the goals that the trees send.
	Goals *action.Owner
	// Options builds the trees. Build fills in its Clock and Blackboard.
	Options bt.Options
	// Timers is [bt.RunOptions.Timers].
	Timers clock.Clock
	// Watchers watch every mission.
	Watchers []Watcher
}

// Node returns the ROS node that the missions run on.
func (r *Runner) Node() *rosbridge.Node { return r.Goals.Node() }

// Build is [bt.Build] on the node's tree clock. board is the main tree's
// blackboard; nil is a fresh one.
func (r *Runner) Build(doc *model.Document, treeID string, board *blackboard.Board) (*bt.Tree, model.Problems) {
	options := r.Options
	options.Clock, options.Blackboard = r.Node().TreeClock(), board
	return bt.Build(doc, treeID, options)
}

// RestPeriod suits a mission whose watchers need no more than ten ticks a second.
const RestPeriod = 100 * time.Millisecond

// Options are the settings of one mission. The zero value is ready to use.
type Options struct {
	// Period is the longest time between two ticks; zero is [bt.DefaultPeriod].
	Period time.Duration
	// RestPeriod is [bt.RunOptions.RestPeriod]; see [RestPeriod].
	RestPeriod time.Duration
	// Paused holds the first tick back until [Mission.Resume].
	Paused bool
	// Watchers watch this mission, after the runner's.
	Watchers []Watcher
}

// A Watcher is called before a mission's first tick. It and its hooks run on the
// goroutine that ticks the tree, so they may use the tree ([bt.Tree.Observe],
// for one), and must not block.
type Watcher func(*Mission) Hooks

// Hooks follow one mission. Either may be nil.
type Hooks struct {
	// AfterTick is [bt.RunOptions.AfterTick].
	AfterTick func(bt.Status)
	// Ended is called once the tree has been halted and its goals have stopped,
	// before the tree is closed and [Mission.Wait] returns.
	Ended func(Outcome)
}

// Start ticks a tree on a goroutine of its own, and closes it at the end. The
// end of ctx stops the mission, as [Mission.Stop] does.
func (r *Runner) Start(ctx context.Context, tree *bt.Tree, options Options) *Mission {
	m := &Mission{
		tree: tree, owner: r.Goals, timers: r.Timers,
		halted: make(chan struct{}), settled: make(chan Outcome, 1), closed: make(chan struct{}), done: make(chan struct{}),
	}
	ctx, m.stop = context.WithCancelCause(ctx)
	options.Watchers = slices.Concat(r.Watchers, options.Watchers)
	go m.run(ctx, options)
	go m.supervise(ctx)
	return m
}
