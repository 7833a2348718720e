package bt

import (
	"errors"
	"fmt"
)

// Tick ticks the node, for its parent. An error in it or below it does not come
// back here: it unwinds to [Tree.Tick], so that no parent can mistake it for a result.
func (n *Node) Tick() Status {
	if n.detour {
		return n.tickWithExtras()
	}
	n.busy = true
	status, err := n.behavior.Tick(n)
	if err != nil || n.routine>>status&1 == 0 {
		n.settle(status, err)
	} else {
		n.status = status
	}
	n.busy = false
	return status
}

// routineResults returns the results for which settle would only store the status.
func routineResults(kind Kind, behavior Behavior) uint8 {
	_, halts := behavior.(Halter)
	switch {
	case kind == KindControl:
		return 1 << Running
	case !kind.IsLeaf():
		return 0
	case halts:
		return 1<<Success | 1<<Running
	}
	return 1 << Success
}

// settle checks and records the result of a tick.
func (n *Node) settle(status Status, err error) {
	switch {
	case err != nil:
		n.abort(err)
	case status == Running:
		if n.IsSynchronous() {
			n.abort(errors.New("returned RUNNING, but it is a synchronous node that cannot be halted"))
		}
		if n.kind >= KindDecorator && n.children[0].status.Done() {
			n.children[0].Reset()
		}
		n.status = Running
		return
	case status == Idle || status > Skipped:
		n.abort(fmt.Errorf("returned %v, which is not a result", status))
	}
	if status == Skipped {
		n.skip()
		return
	}
	n.ResetChildren()
	if status == Failure {
		n.passBlame()
	}
	n.status, n.blame = status, nil
	n.runs++
}

// skip records a skipped tick. As in BehaviorTree.CPP, it does not reset a
// skipped child of a decorator or a parallel, and a running leaf is still to be
// ticked or halted.
func (n *Node) skip() {
	if n.kind.IsLeaf() {
		return
	}
	keep := n.kind != KindControl || n.spec.Concurrent
	for _, child := range n.children {
		if !keep || child.status != Skipped {
			child.Reset()
		}
	}
	n.status, n.blame = Skipped, nil
	n.runs++
}

// passBlame tells the parent of a failing node which node caused the failure.
func (n *Node) passBlame() {
	cause := n.blame
	if n.reasoned || cause == nil {
		cause = n
	}
	if !n.reasoned && n.reason != "" {
		n.reason = ""
	}
	n.reasoned = false
	if n.parent != nil {
		n.parent.blame = cause
	} else {
		n.tree.failure = cause
	}
}

// Reset halts the node if it is running, and makes it idle, so that its next
// tick starts afresh.
func (n *Node) Reset() {
	if n.underWay() || n.observed {
		n.haltAndReset()
		return
	}
	n.status = Idle
}

// ResetChildren resets every child, in order.
func (n *Node) ResetChildren() {
	for _, child := range n.children {
		child.Reset()
	}
}

func (n *Node) haltAndReset() {
	if n.extras != nil && n.extras.held != Idle {
		n.release()
	}
	if n.status != Running {
		if n.status == Skipped {
			n.ResetChildren()
		}
		n.status = Idle
		n.show(Idle)
		return
	}
	wasBusy := n.busy
	n.busy, n.halting = true, true
	if n.interrupted {
		n.setInterrupted(false)
	} else if h, ok := n.behavior.(Halter); ok {
		h.Halt(n)
	}
	n.ResetChildren()
	n.status, n.blame = Idle, nil
	n.runs++
	n.show(Idle)
	if n.extras != nil {
		n.run(onHalted)
	}
	n.busy, n.halting = wasBusy, false
}

// abort unwinds to the tree, which halts and reports err.
func (n *Node) abort(err error) { panic(&NodeError{Node: n, Err: err}) }
