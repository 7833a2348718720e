package bt

import (
	"fmt"

	"bt_executor/bt/script"
)

// condition is a pre- or post-condition.
type condition int

const (
	failureIf condition = iota
	successIf
	skipIf
	while
	onHalted
	onFailure
	onSuccess
	post
	conditionCount
)

var conditionNames = []string{
	"_failureIf", "_successIf", "_skipIf", "_while", "_onHalted", "_onFailure", "_onSuccess", "_post",
}

// extras holds what few nodes have, and what takes them off the fast path.
type extras struct {
	scripts [conditionCount]*script.Script
	hooks   Hooks
	held    Status // the result that the After hook is holding back, or Idle
}

// Hooks intercept the ticks of one node, for breakpoints. Either may be nil.
type Hooks struct {
	// Before is called once the preconditions have passed. Idle lets the node
	// tick. Running holds it as it is, without blocking the tree. Any other
	// status stands in for the tick, and halts the node if it is running.
	Before func(n *Node) Status
	// After is given the node's result, and returns the one its parent gets.
	// Replacing Running halts the node. Returning Running for another result
	// holds that back: the node counts as running, and each later tick only
	// calls After with it again.
	After func(n *Node, result Status) Status
}

// SetHooks replaces the node's hooks.
func (n *Node) SetHooks(hooks Hooks) { n.ensureExtras().hooks = hooks }

func (n *Node) ensureExtras() *extras {
	if n.extras == nil {
		n.extras, n.detour = new(extras), true
	}
	return n.extras
}

func (n *Node) setInterrupted(interrupted bool) {
	n.interrupted = interrupted
	n.chooseRoute()
}

func (n *Node) chooseRoute() { n.detour = n.extras != nil || n.observed || n.interrupted }

// tickWithExtras is Tick with conditions, hooks and observers.
func (n *Node) tickWithExtras() Status {
	n.busy = true
	x, status := n.extras, Idle
	if x != nil {
		if x.held != Idle {
			return n.conclude(n.release())
		}
		status = n.precondition()
		if status == Idle && x.hooks.Before != nil {
			status = x.hooks.Before(n)
		}
	}
	switch status {
	case Idle:
		status = n.tickBehavior()
	case Running:
		n.busy = false
		return Running
	default:
		n.override(status)
	}
	if x != nil {
		n.postconditions(status)
	}
	return n.conclude(status)
}

// conclude ends a tick with the result that the After hook makes of status.
func (n *Node) conclude(status Status) Status {
	if x := n.extras; x != nil && x.hooks.After != nil {
		switch replaced := x.hooks.After(n, status); replaced {
		case status:
		case Running:
			n.setInterrupted(n.status != Running)
			x.held, n.status, status = status, Running, Running
		default:
			n.override(replaced)
			status = replaced
		}
	}
	n.show(status)
	n.busy = false
	return status
}

// release takes back the result that was being held.
func (n *Node) release() Status {
	status := n.extras.held
	n.extras.held = Idle
	if n.interrupted {
		n.setInterrupted(false)
		if n.status = status; status == Skipped {
			n.status = Idle
		}
	}
	return status
}

func (n *Node) tickBehavior() Status {
	if n.interrupted {
		n.setInterrupted(false)
		n.status = Idle
	}
	if n.observed && !n.kind.IsLeaf() {
		n.show(Running)
	}
	status, err := n.behavior.Tick(n)
	n.settle(status, err)
	return status
}

// override gives the node a result that its behavior did not.
func (n *Node) override(status Status) {
	if n.underWay() {
		n.haltAndReset()
	}
	if status != Skipped {
		n.settle(status, nil)
	}
}

// precondition returns the result that a precondition imposes, or Idle.
func (n *Node) precondition() Status {
	scripts := &n.extras.scripts
	if n.Status() == Idle {
		switch {
		case scripts[failureIf] != nil && n.test(failureIf):
			n.reason, n.reasoned = "its _failureIf holds", true
			return Failure
		case scripts[successIf] != nil && n.test(successIf):
			return Success
		case scripts[skipIf] != nil && n.test(skipIf):
			return Skipped
		}
	}
	if scripts[while] != nil && !n.status.Done() && !n.test(while) {
		return Skipped
	}
	return Idle
}

func (n *Node) postconditions(status Status) {
	switch status {
	case Success:
		n.run(onSuccess)
		n.run(post)
	case Failure:
		n.run(onFailure)
		n.run(post)
	}
}

func (n *Node) test(c condition) bool {
	holds, err := n.extras.scripts[c].Test()
	if err != nil {
		n.conditionFailed(c, err)
	}
	return holds
}

func (n *Node) run(c condition) {
	if s := n.extras.scripts[c]; s != nil {
		if _, err := s.Eval(); err != nil {
			n.conditionFailed(c, err)
		}
	}
}

func (n *Node) conditionFailed(c condition, err error) {
	n.abort(fmt.Errorf("%s: %w", conditionNames[c], err))
}
