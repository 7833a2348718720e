package bt

import (
	"errors"
	"slices"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/script"
)

// Tree is a built behavior tree. Only Wake, Post and Visit may be called by a
// goroutine other than the one that ticks it.
type Tree struct {
	id          string
	nodes       []*Node
	board       *blackboard.Board
	enums       script.Enums
	uses        []KeyUse
	attachments []any
	closers     []func()
	observers   []*Observer
	deferred    []func()
	failure     *Node
	result      Status
	ticks       uint64
	stop        <-chan struct{} // of the run that is under way
	working     bool            // a tick, a halt or a pause is under way
	yielded     bool
	closed      bool
	time        treeTime
	inbox       inbox
}

// ID returns the ID of the main <BehaviorTree>.
func (t *Tree) ID() string { return t.id }

// Root returns the topmost node.
func (t *Tree) Root() *Node { return t.nodes[0] }

// Nodes returns every node, those of subtrees too, in order of UID. The slice
// must not be changed.
func (t *Tree) Nodes() []*Node { return t.nodes }

// Blackboard returns the board of the main tree.
func (t *Tree) Blackboard() *blackboard.Board { return t.board }

// Failure returns the node whose failure made the last tick return Failure, or
// nil. Its [Node.Reason] says why.
func (t *Tree) Failure() *Node { return t.failure }

// Ticks returns how many ticks have begun.
func (t *Tree) Ticks() uint64 { return t.ticks }

// Tick runs the posted functions and ticks the root once. A tree that has ended
// starts afresh on the next tick, and a paused one only reports Running. With
// an error, the status is Failure and the tree has been halted.
func (t *Tree) Tick() (Status, error) {
	if t.closed {
		return Failure, ErrClosed
	}
	if t.inbox.hasPosts.Load() {
		if err := t.work(t.inbox.runPosts); err != nil {
			return Failure, err
		}
		select {
		case <-t.stop:
			return Failure, errStopped
		default:
		}
	}
	if t.time.paused {
		return Running, nil
	}
	if err := t.work(t.tickRoot); err != nil {
		return Failure, err
	}
	return t.result, nil
}

func (t *Tree) tickRoot() {
	t.time.beginTick()
	t.ticks++
	t.failure = nil
	root := t.nodes[0]
	if t.result = root.Tick(); t.result.Done() {
		root.Reset()
	}
}

// Halt interrupts every running node. Halting a tree that is not running does
// nothing. It goes on past errors, and returns them.
func (t *Tree) Halt() error { return t.work(t.Root().Reset) }

// work runs f, halts the tree if that fails, and then runs what was deferred.
func (t *Tree) work(f func()) error {
	if t.working {
		f()
		return nil
	}
	t.working = true
	err := t.attempt(f)
	if err != nil {
		err = t.haltAfter(err)
	}
	for i := 0; i < len(t.deferred); i++ {
		if failed := t.attempt(t.deferred[i]); failed != nil {
			err = errors.Join(err, t.haltAfter(failed))
		}
	}
	clear(t.deferred)
	t.deferred, t.working = t.deferred[:0], false
	t.time.schedule()
	return err
}

// Defer calls f once, when the tick, halt or pause that is under way is over,
// or at once if none is.
func (t *Tree) Defer(f func()) {
	if t.working {
		t.deferred = append(t.deferred, f)
	} else {
		f()
	}
}

// Pause stops the running actions (see [Pauser]) and freezes tree time. The
// tree keeps its place. From another goroutine, call it through Post.
func (t *Tree) Pause() error {
	if t.time.paused {
		return nil
	}
	t.time.setPaused(true)
	return t.eachRunning(func(n *Node) {
		if p, ok := n.Behavior().(Pauser); ok {
			p.Pause(n)
		} else if n.kind.IsLeaf() {
			n.setInterrupted(true)
			n.behavior.(Halter).Halt(n)
		}
	})
}

// Resume ends a pause, and wakes the tree.
func (t *Tree) Resume() error {
	if !t.time.paused {
		return nil
	}
	t.time.setPaused(false)
	t.Wake()
	return t.eachRunning(func(n *Node) {
		if p, ok := n.Behavior().(Pauser); ok {
			p.Resume(n)
		}
	})
}

// Paused reports whether the tree is paused.
func (t *Tree) Paused() bool { return t.time.paused }

func (t *Tree) eachRunning(f func(*Node)) error {
	return t.work(func() {
		for _, n := range t.nodes {
			if n.status == Running && !n.interrupted {
				n.busy = true
				f(n)
				n.busy = false
			}
		}
	})
}

// Close runs the functions that are still posted, halts the tree and calls the
// close hooks of its nodes, last first. Closing again does nothing.
func (t *Tree) Close() error {
	if t.closed {
		return nil
	}
	t.closed = true
	t.inbox.close()
	var errs []error
	if len(t.nodes) > 0 {
		errs = append(errs, t.work(t.inbox.runPosts), t.Halt())
	}
	for _, f := range slices.Backward(t.closers) {
		errs = append(errs, t.attempt(f))
	}
	return errors.Join(errs...)
}

// Attached returns the first thing of type T that is attached to the tree, by
// [Options.Attachments] or by [Attach]. It is meant for load time.
func Attached[T any](t *Tree) (T, bool) {
	for _, a := range t.attachments {
		if x, ok := a.(T); ok {
			return x, true
		}
	}
	var zero T
	return zero, false
}

// Attach returns the tree's attachment of type T, which create makes if there
// is none yet. It is how the nodes of one tree share something.
func Attach[T any](t *Tree, create func() T) T {
	x, ok := Attached[T](t)
	if !ok {
		x = create()
		t.attachments = append(t.attachments, x)
	}
	return x
}
