package nav2

import (
	"fmt"
	"slices"

	"bt_executor/bt"
)

func controlSpecs() []*bt.Spec {
	recovery := bt.Control("RecoveryNode", "Runs its first child; when that fails, runs the second and tries again.", recoveryNode{})
	recovery.MinChildren, recovery.MaxChildren = 2, 2
	pipeline := bt.Control("PipelineSequence", "Ticks every child up to the furthest that has run, and fails when one does.", pipelineSequence{})
	nonblocking := bt.Control("NonblockingSequence", "Ticks all of its children, until one fails or all succeed in one tick.", nonblockingSequence{})
	nonblocking.Concurrent = true
	return []*bt.Spec{
		recovery, pipeline, nonblocking,
		bt.Control("RoundRobin", "Runs the next of its children each time, passing over those that fail.", roundRobin{}),
		bt.Control("PersistentSequence", "A sequence that keeps its place on the blackboard, even when halted.", persistentSequence{}),
	}
}

// pipelineSequence keeps earlier children ticking beside a later one:
//
//	tick  planner  controller  result
//	1     RUNNING              RUNNING  the mark is at the planner
//	2     SUCCESS  RUNNING     RUNNING  the mark moves to the controller
//	3     RUNNING  RUNNING     RUNNING  the planner is passed over
//	4     RUNNING  SUCCESS     SUCCESS  the planner is halted
type pipelineSequence struct{ mark int }

func (p *pipelineSequence) Tick(n *bt.Node) (bt.Status, error) {
	if n.Status() != bt.Running {
		p.mark = 0
	}
	result := bt.Skipped
	for i, child := range n.Children() {
		switch status := child.Tick(); {
		case status == bt.Failure:
			return bt.Failure, nil
		case status == bt.Running && i >= p.mark:
			p.mark = i
			return bt.Running, nil
		case status != bt.Skipped:
			result = bt.Success
		}
	}
	return result, nil
}

// Rests is false while there is a child that has ended and yet has something to
// do on each tick, as a condition has.
func (p *pipelineSequence) Rests(n *bt.Node) bool {
	return !slices.ContainsFunc(n.Children()[:p.mark], func(child *bt.Node) bool {
		s, isSelector := child.Behavior().(*selector)
		return child.Status() != bt.Running && (!isSelector || !s.settled(child))
	})
}

// roundsPerTick bounds the retries of instant children in one tick, so that a
// large number_of_retries cannot keep a stop waiting.
const roundsPerTick = 100

type recoveryNode struct {
	Retries bt.In[int32] `port:"number_of_retries" default:"1" doc:"How many times to recover and try again."`

	recovering bool
	spent      int32
}

func (r *recoveryNode) Tick(n *bt.Node) (bt.Status, error) {
	retries, err := r.Retries.Get()
	if err != nil {
		return bt.Failure, err
	}
	task, remedy := n.Children()[0], n.Children()[1]
	for range roundsPerTick {
		if r.spent > retries {
			r.Halt(n)
			return n.Fail("no retries are left")
		}
		if !r.recovering {
			status := task.Tick()
			if status == bt.Running {
				return bt.Running, nil
			}
			if status != bt.Failure || r.spent == retries {
				r.Halt(n)
				return status, nil
			}
			task.Reset()
			r.recovering = true
		}
		switch remedy.Tick() {
		case bt.Running:
			return bt.Running, nil
		case bt.Failure:
			r.Halt(n)
			return bt.Failure, nil
		case bt.Skipped:
			r.recovering = false
			return bt.Failure, nil
		}
		remedy.Reset()
		r.recovering = false
		r.spent++
	}
	n.Yield()
	return bt.Running, nil
}

func (r *recoveryNode) Halt(*bt.Node) { r.recovering, r.spent = false, 0 }

func (r *recoveryNode) Rests(*bt.Node) bool { return r.Retries.Key() == "" }

func (r *recoveryNode) Details(*bt.Node) []bt.Detail {
	return []bt.Detail{{Name: "retries spent", Value: int(r.spent)}}
}

type roundRobin struct {
	Wrap bt.In[bool] `port:"wrap_around" default:"false" doc:"Go on from the last child to the first; otherwise the last child's end is FAILURE."`

	run          *Run
	next, failed int
}

func (r *roundRobin) Init(c *bt.Config) error {
	r.run = RunOf(c.Tree())
	return nil
}

func (r *roundRobin) Tick(n *bt.Node) (bt.Status, error) {
	wraps, err := optional(&r.Wrap, true)
	if err != nil {
		return bt.Failure, err
	}
	children, skipped := n.Children(), 0
	for r.failed+skipped < len(children) {
		status := children[r.next].Tick()
		switch status {
		case bt.Running:
			return bt.Running, nil
		case bt.Failure:
			r.failed++
		case bt.Skipped:
			skipped++
		}
		r.next = (r.next + 1) % len(children)
		if r.next == 0 && !wraps {
			break
		}
		if status == bt.Success {
			r.failed = 0
			return bt.Success, nil
		}
	}
	r.Halt(n)
	if skipped == len(children) {
		return bt.Skipped, nil
	}
	return n.Fail(r.run.explain("every child has had its turn"))
}

func (r *roundRobin) Halt(*bt.Node) { r.next, r.failed = 0, 0 }

type nonblockingSequence struct{}

func (*nonblockingSequence) Tick(n *bt.Node) (bt.Status, error) {
	result := bt.Success
	for _, child := range n.Children() {
		switch child.Tick() {
		case bt.Failure:
			return bt.Failure, nil
		case bt.Running:
			result = bt.Running
		case bt.Skipped:
			return bt.Failure, fmt.Errorf("its child %v was skipped, which it does not allow", child)
		}
	}
	return result, nil
}

type persistentSequence struct {
	Index bt.InOut[int32] `port:"current_child_idx,required" doc:"The key that holds the index of the child to run."`
}

func (p *persistentSequence) Tick(n *bt.Node) (bt.Status, error) {
	index, err := p.Index.Get()
	if err != nil {
		return bt.Failure, err
	}
	if index < 0 {
		return bt.Failure, fmt.Errorf("current_child_idx is %d, which is no child", index)
	}
	for children := n.Children(); int(index) < len(children); {
		switch children[index].Tick() {
		case bt.Running:
			return bt.Running, nil
		case bt.Failure:
			return bt.Failure, p.Index.Set(0)
		}
		index++
		if err := p.Index.Set(index); err != nil {
			return bt.Failure, err
		}
	}
	return bt.Success, p.Index.Set(0)
}
