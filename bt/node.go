package bt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/model"
)

// Node is one node of a built tree.
type Node struct {
	behavior Behavior
	status   Status // Skipped only for a node with children
	routine  uint8  // a bit for each result of a tick that needs only to be stored
	detour   bool   // has conditions or hooks, is observed, or was interrupted
	observed bool
	busy     bool // is being ticked or halted
	kind     Kind
	shown    Status // the status that observers were last told
	reasoned bool   // Fail was called in this tick
	blame    *Node  // the cause of the latest failure of a child
	children []*Node
	parent   *Node
	tree     *Tree

	extras      *extras
	reason      string
	deadline    time.Duration
	uid         int32
	runs        uint32
	armed       bool // is in the tree's list of deadlines
	halting     bool
	interrupted bool // counts as running, but its behavior is not to be halted
	spec        *Spec
	element     *model.Node
	scope       *scope
}

// scope is one instance of a <BehaviorTree>.
type scope struct {
	board *blackboard.Board
	owner *Node // the SubTree node; nil for the main tree
}

// Status returns the result of the node's last tick, or Idle if it was reset
// or skipped since. During a tick it is still the status from before.
func (n *Node) Status() Status {
	if n.status == Skipped {
		return Idle
	}
	return n.status
}

// underWay reports whether a node with children is running, or was skipped part
// of the way and has not been reset since.
func (n *Node) underWay() bool { return n.status == Running || n.status == Skipped }

// Runs returns how often a node with children has ended or been halted, which
// tells one run of it from the next even within a tick.
func (n *Node) Runs() uint32 { return n.runs }

// IsSynchronous reports whether the node is a leaf that cannot return Running.
func (n *Node) IsSynchronous() bool { return n.routine == 1<<Success }

// Tree returns the tree that the node is part of.
func (n *Node) Tree() *Tree { return n.tree }

// Parent returns the node above, or nil for the root.
func (n *Node) Parent() *Node { return n.parent }

// Children returns the nodes below, which for a SubTree is that tree's root.
// The slice must not be changed.
func (n *Node) Children() []*Node { return n.children }

// Child returns the only child of a decorator.
func (n *Node) Child() *Node { return n.children[0] }

// Spec returns the node's type.
func (n *Node) Spec() *Spec { return n.spec }

// Element returns the node as its file states it, with its raw attributes.
func (n *Node) Element() *model.Node { return n.element }

// Pos returns the node's place in its file.
func (n *Node) Pos() model.Pos { return n.element.Pos }

// UID numbers the nodes of a tree from 1 in document order, as BehaviorTree.CPP does.
func (n *Node) UID() int { return int(n.uid) }

// Blackboard returns the board on which the node's keys are looked up. That of
// a subtree is the board of the SubTree node's child.
func (n *Node) Blackboard() *blackboard.Board { return n.scope.board }

// Behavior returns the [Behavior] or [Stateful] that the node's spec made.
func (n *Node) Behavior() any {
	if s, ok := n.behavior.(*stateful); ok {
		return s.Stateful
	}
	return n.behavior
}

// Name returns the node's name attribute, or else its type's or subtree's ID.
func (n *Node) Name() string {
	if n.element.Name != "" {
		return n.element.Name
	}
	return typeID(n.element)
}

func typeID(element *model.Node) string {
	if element.Subtree != "" {
		return element.Subtree
	}
	return element.Type
}

// Path returns the name that BehaviorTree.CPP gives the node within the whole
// tree, such as "dock/Sleep::7".
func (n *Node) Path() string {
	var parts []string
	for ; n != nil; n = n.scope.owner {
		part := n.Name()
		if part == typeID(n.element) && (len(parts) == 0 || n.element.Name == "") {
			part += "::" + strconv.Itoa(n.UID())
		}
		parts = append(parts, part)
	}
	slices.Reverse(parts)
	return strings.Join(parts, "/")
}

// String names the node in a message, as in `Sleep "rest"`.
func (n *Node) String() string {
	if name := n.Name(); name != n.element.Type {
		return fmt.Sprintf("%s %q", n.element.Type, name)
	}
	return n.element.Type
}

// Fail records why the node fails, and returns what its Tick should.
func (n *Node) Fail(reason string) (Status, error) {
	n.reason, n.reasoned = reason, true
	return Failure, nil
}

// Failf is Fail with a formatted reason.
func (n *Node) Failf(format string, args ...any) (Status, error) {
	return n.Fail(fmt.Sprintf(format, args...))
}

// Reason returns the reason that the node gave for its latest failure, or "".
func (n *Node) Reason() string { return n.reason }

// Details returns what the node has to show, if it is a [Detailer].
func (n *Node) Details() []Detail {
	if d, ok := n.Behavior().(Detailer); ok {
		return d.Details(n)
	}
	return nil
}
