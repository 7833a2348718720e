// Package check finds what would go wrong when a tree runs, without running it.
//
// Besides the problems of loading, it reports keys that nothing writes, Parallel
// thresholds that cannot do what they seem to, nodes that are never reached, and
// loops that spin or starve. It reasons only from what is certain: a node whose
// behavior it does not know may do anything.
package check

import (
	"cmp"
	"fmt"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/bt/model"
	"bt_executor/bt/stub"
)

// Options configure [Document]. The zero value knows the built-in nodes.
type Options struct {
	Registry *bt.Registry
	// StubUnknown makes unknown nodes, ports and subtrees warnings.
	StubUnknown bool
	// Supplied, if set, reports whether the main tree is given a key from outside.
	Supplied func(tree *bt.Tree, key string) bool
}

// A Client is the behavior of a node that calls a server.
type Client interface {
	// Server returns the server's name, which is "" if it is not known at load,
	// its type, and whether the node sends it goals.
	Server() (name, typ string, sendsGoals bool)
}

// A Prompt is the behavior of a node that can return RUNNING, but may do so only
// while it is starting up or when something is amiss.
type Prompt interface {
	AnswersAtOnce() bool
}

// A Server is one that a node calls.
type Server struct {
	Name, Type string
	Pos        model.Pos
}

// A Result is what was found in a document.
type Result struct {
	Problems model.Problems
	// Servers has the first use of each server whose name is known.
	Servers []Server
}

// Document checks every tree of doc, including those that its main tree does not use.
func Document(doc *model.Document, opts Options) Result {
	if opts.Registry == nil {
		opts.Registry = bt.NewRegistry()
	}
	c := checker{Options: opts, reported: map[model.Problem]bool{}, servers: map[Server]bool{}}
	build := bt.Options{Registry: opts.Registry}
	if opts.StubUnknown {
		c.add(stub.Unknown(doc, &build)...)
	}
	f := model.NewForest(doc)
	if len(doc.Trees) == 0 && len(doc.Declarations) == 0 || doc.Main != "" && f.ByID[doc.Main] == nil {
		_, problems := bt.Inspect(doc, "", build)
		c.add(problems...)
	}
	tops := topsOf(f)
	for _, top := range tops {
		// A parent makes "@key" global, as it is in the long-running node.
		build.Blackboard = blackboard.New(blackboard.New(nil))
		tree, problems := bt.Inspect(top.doc, top.id, build)
		c.add(problems...)
		if tree != nil {
			c.checkKeys(tree, f.Declared[top.id], top.id == doc.Main || len(tops) == 1)
			c.checkFields(tree)
			c.checkFlow(tree)
			c.checkServers(tree)
			_ = tree.Close() // it never ran
		}
	}
	return c.Result
}

type checker struct {
	Options
	Result
	reported map[model.Problem]bool
	servers  map[Server]bool // without positions
}

// add drops repeats, which come from a subtree that is used more than once.
func (c *checker) add(problems ...model.Problem) {
	for _, p := range problems {
		if !c.reported[p] {
			c.reported[p] = true
			c.Problems = append(c.Problems, p)
		}
	}
}

func (c *checker) warn(pos model.Pos, code, fix, format string, args ...any) {
	c.add(model.Problem{Pos: pos, Warning: true, Code: code, Fix: fix, Message: fmt.Sprintf(format, args...)})
}

// isUnknown reports whether nothing is known of what n does.
func (c *checker) isUnknown(n *bt.Node) bool {
	return stub.Is(n) || c.Registry.SpecOf(n.Element()) == nil || n.Spec().Kind == bt.KindSubTree && len(n.Children()) == 0
}

// builtinID returns the current name of a built-in node of either version, or "".
func (c *checker) builtinID(n *bt.Node) string {
	if id := n.Element().Type; c.Registry.Lookup(id) != bt.Builtin(id) || c.isUnknown(n) {
		return ""
	}
	return n.Spec().ID
}

// at names a node for a message that is placed at another.
func at(n *bt.Node, from model.Pos) string {
	if pos := n.Pos(); pos.File != from.File {
		return fmt.Sprintf("%v (%s:%d)", n, pos.File, pos.Line)
	}
	return fmt.Sprintf("%v (line %d)", n, n.Pos().Line)
}

// attrPos returns the place of an attribute, or of its node if it is absent.
func attrPos(n *bt.Node, name string) model.Pos {
	a, _ := n.Element().Attr(name)
	return cmp.Or(a.Pos, n.Pos())
}
