package bt

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// ErrClosed is the error for ticking a tree after [Tree.Close].
var ErrClosed = errors.New("the tree is closed")

// NodeError is an error or a panic in a node. By the time it is returned, the
// whole tree has been halted.
type NodeError struct {
	Node *Node
	Err  error
}

func (e *NodeError) Error() string { return fmt.Sprintf("%v: %v: %v", e.Node.Pos(), e.Node, e.Err) }
func (e *NodeError) Unwrap() error { return e.Err }

// PanicError is a panic that was recovered.
type PanicError struct {
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprintf("panic: %v", e.Value) }

func newPanicError(recovered any) *PanicError { return &PanicError{recovered, debug.Stack()} }

// attempt calls f, and returns the error or panic that unwound from it.
func (t *Tree) attempt(f func()) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = t.unwound(recovered)
		}
	}()
	f()
	return nil
}

// unwound returns a recovered panic as an error, and leaves each node that it
// cut short in a state from which it can be halted.
func (t *Tree) unwound(recovered any) error {
	var deepest *Node
	for _, n := range t.nodes {
		if n.busy {
			deepest = n
		}
	}
	for _, n := range t.nodes {
		switch {
		case !n.busy:
		case n.halting && n == deepest:
			n.status = Idle // it is never halted twice
		case n.halting:
			n.setInterrupted(true)
		case !n.kind.IsLeaf() && n != deepest:
			n.status = Running
		}
		n.busy, n.halting = false, false
	}
	if err, ok := recovered.(*NodeError); ok {
		return err
	}
	if recovered == any(errStopped) {
		return errStopped
	}
	if deepest == nil {
		return newPanicError(recovered)
	}
	return &NodeError{deepest, newPanicError(recovered)}
}

// haltAfter halts everything that still runs after err, whatever else goes
// wrong, and returns all the errors.
func (t *Tree) haltAfter(err error) error {
	errs := []error{err}
	var halt func(n *Node)
	halt = func(n *Node) {
		// A node may tick a failing child each time it is halted, so the second
		// attempt is the last.
		for range 2 {
			err := t.attempt(n.Reset)
			if err == nil {
				break
			}
			errs = append(errs, err)
		}
		for _, child := range n.children {
			halt(child)
		}
		n.status = Idle
	}
	halt(t.Root())
	if len(errs) == 1 {
		return err
	}
	return errors.Join(errs...)
}
