package executor

import (
	"context"
	"errors"
	"slices"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/rosbridge/mission"
)

// request asks for one mission.
type request struct {
	target string
	inputs func() ([]mission.Input, error)
	// feedback and finish tell the client, if there is one.
	feedback func(progress)
	finish   func(mission.Outcome)
}

// progress is the feedback of bt_executor/action/ExecuteTree.
type progress struct {
	State        string
	RunningNodes []string
}

// submit runs a request when the policy lets it. Whatever happens, the request
// is finished once. The function that it returns stops it.
func (e *Executor) submit(r *request, policy Policy) context.CancelCauseFunc {
	t, err := e.schedule.enter(policy, func(t *turn) {
		outcome := e.carryOut(t, r, policy)
		e.schedule.leave(t) // first, so that a client which hears the result finds the node free
		e.conclude(r, outcome)
	})
	if err != nil {
		e.conclude(r, unstarted(r.target, mission.Error, err))
		return func(error) {}
	}
	return t.stop
}

func (e *Executor) conclude(r *request, outcome mission.Outcome) {
	outcome.Log(e.node.Log())
	e.health.ended(outcome)
	if r.finish != nil {
		r.finish(outcome)
	}
}

func unstarted(tree string, status mission.Status, err error) mission.Outcome {
	return mission.Outcome{Tree: tree, Status: status, Err: err, Reason: err.Error()}
}

// carryOut builds the tree before it takes its turn, so that a bad request pre-empts nothing.
func (e *Executor) carryOut(t *turn, r *request, policy Policy) mission.Outcome {
	tree, inputs, err := e.prepare(r)
	if err != nil {
		return unstarted(r.target, mission.Error, err)
	}
	var watchers []mission.Watcher
	waiting := func() {}
	if r.feedback != nil {
		watchers = append(watchers, e.watchProgress(r.feedback))
		waiting = func() { r.feedback(progress{State: "queued"}) }
	}
	if err := e.schedule.await(t, policy, waiting); err != nil {
		e.schedule.discard(tree)
		return unstarted(tree.ID(), mission.Stopped, err)
	}
	if err := write(tree, inputs, true); err != nil {
		e.schedule.discard(tree)
		return unstarted(tree.ID(), mission.Error, err)
	}
	e.node.Log().Info("tree " + tree.ID() + " started")
	return e.schedule.start(t, tree, watchers...).Wait()
}

func (e *Executor) prepare(r *request) (*bt.Tree, []mission.Input, error) {
	inputs, err := r.inputs()
	if err != nil {
		return nil, nil, err
	}
	library, _ := e.trees(false) // what a reload could not load has been logged
	target, err := library.find(r.target)
	if err != nil {
		return nil, nil, err
	}
	tree, problems := e.runner.Build(target.document(), target.ID, blackboard.New(e.global.Load()))
	if tree == nil {
		return nil, nil, problems.Err()
	}
	mission.WarnOfSlips(e.node.Log(), tree.Blackboard(), inputs)
	if err := write(tree, inputs, false); err != nil {
		e.schedule.discard(tree)
		return nil, nil, err
	}
	return tree, inputs, nil
}

// write puts either the global inputs or the others on the blackboard. The global
// ones wait for the mission's start, since the missions before it can see them.
func write(tree *bt.Tree, inputs []mission.Input, global bool) error {
	var errs []error
	for _, input := range inputs {
		if input.Global() == global {
			errs = append(errs, input.Write(tree.Blackboard()))
		}
	}
	return errors.Join(errs...)
}

// Feedback goes out when it changes, at most every feedbackGap, and again every feedbackRepeat.
const (
	feedbackGap    = 50 * time.Millisecond
	feedbackRepeat = time.Second
)

func (e *Executor) watchProgress(send func(progress)) mission.Watcher {
	return func(m *mission.Mission) mission.Hooks {
		var looked, sent time.Time
		var last []*bt.Node
		var wasPaused bool
		return mission.Hooks{AfterTick: func(status bt.Status) {
			now, paused := e.node.Steady().Now(), m.Tree().Paused()
			if status != bt.Running || paused == wasPaused && now.Sub(looked) < feedbackGap {
				return
			}
			leaves := mission.RunningLeaves(m.Tree())
			if looked = now; paused == wasPaused && slices.Equal(leaves, last) && now.Sub(sent) < feedbackRepeat {
				return
			}
			sent, last, wasPaused = now, leaves, paused
			p := progress{State: "running"}
			if paused {
				p.State = "paused"
			}
			for _, leaf := range leaves {
				p.RunningNodes = append(p.RunningNodes, leaf.Path())
			}
			send(p)
		}}
	}
}
