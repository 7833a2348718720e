package bt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/clock"
	"bt_executor/bt/model"
	"bt_executor/bt/script"
	"bt_executor/internal/spell"
)

// Options configure [Build]. The zero value builds a tree of built-in nodes.
type Options struct {
	Registry *Registry
	// Blackboard becomes the board of the main tree. It may already hold values,
	// and may have a shared board as its parent.
	Blackboard *blackboard.Board
	// Clock drives tree time. The default is the machine's.
	Clock clock.Clock
	// Choose, if set, picks the spec of each element. It is given the registered
	// one, or nil if there is none, and may be asked more than once. A SubTree
	// that is given the spec of a leaf is not expanded.
	Choose func(element *model.Node, registered *Spec) *Spec
	// Substitutions replace nodes, for tests. The first that matches applies.
	Substitutions []Substitution
	// Strict refuses, as BehaviorTree.CPP 4.10 does, what is otherwise accepted
	// for a port that is not a string: an empty value, "=", " {key} " and " +5".
	Strict bool
	// Attachments are what nodes can find by type with [Attached].
	Attachments []any
}

// Build makes the tree with that ID, or the document's main tree if id is "".
// It returns every problem, warnings too, and a nil tree if any is an error.
// The trees that are not used are checked only for unknown nodes and numbers of
// children. Close the tree when done with it.
func Build(doc *model.Document, id string, opts Options) (*Tree, model.Problems) {
	b := newBuilder(doc, opts)
	b.build(id)
	b.checkUnused()
	if b.failed {
		_ = b.tree.Close() // the problems matter more than a failing close hook
		return nil, b.problems
	}
	return b.tree, b.problems
}

// Inspect is Build for checkers and viewers. It ignores the trees that are not
// used, records [Tree.KeyUses], and returns as much of a faulty tree as it can:
// nil only if the tree is unknown, recursive or over a limit. A node that could
// not be made is an error to tick.
func Inspect(doc *model.Document, id string, opts Options) (*Tree, model.Problems) {
	b := newBuilder(doc, opts)
	b.inspecting = true
	if b.build(id); len(b.tree.nodes) == 0 {
		return nil, b.problems
	}
	return b.tree, b.problems
}

type builder struct {
	Options
	doc        model.Forest
	tree       *Tree
	inspecting bool
	sizes      map[string]*size // of the trees that are used
	instances  map[instance]*Node
	scripts    map[string]*script.Script // the latest of each source
	hints      map[string]string
	reported   map[model.Problem]bool
	problems   model.Problems
	failed     bool // a problem is an error
	config     Config
	spare      []Node // room for the nodes still to be made
	links      []*Node
}

func newBuilder(doc *model.Document, opts Options) *builder {
	if opts.Registry == nil {
		opts.Registry = NewRegistry()
	}
	if opts.Blackboard == nil {
		opts.Blackboard = blackboard.New(nil)
	}
	if opts.Clock == nil {
		opts.Clock = clock.System{}
	}
	t := &Tree{board: opts.Blackboard, enums: opts.Registry.enums, attachments: slices.Clone(opts.Attachments)}
	t.inbox.signal, t.inbox.visits = make(chan struct{}, 1), make(chan func())
	t.time.clock, t.time.reading, t.time.wake, t.time.timerFor = opts.Clock, opts.Clock.Now(), t.Wake, never
	b := &builder{
		Options: opts, doc: model.NewForest(doc), tree: t,
		sizes: map[string]*size{}, instances: map[instance]*Node{},
		scripts: map[string]*script.Script{}, hints: map[string]string{}, reported: map[model.Problem]bool{},
	}
	b.config.builder = b
	return b
}

func (b *builder) report(p model.Problem) {
	if !b.reported[p] {
		b.reported[p], b.failed = true, b.failed || !p.Warning
		b.problems = append(b.problems, p)
	}
}

func (b *builder) errorf(pos model.Pos, code, fix, format string, args ...any) {
	b.report(model.Problem{Pos: pos, Code: code, Fix: fix, Message: fmt.Sprintf(format, args...)})
}

func (b *builder) warnf(pos model.Pos, code, fix, format string, args ...any) {
	b.report(model.Problem{Pos: pos, Warning: true, Code: code, Fix: fix, Message: fmt.Sprintf(format, args...)})
}

// maxHints bounds the searches for a nearest name in a file full of unknown ones.
const maxHints = 200

func (b *builder) hint(name string, candidates func() []string) string {
	hint, ok := b.hints[name]
	if !ok && len(b.hints) < maxHints {
		hint = spell.Hint(name, candidates())
		b.hints[name] = hint
	}
	return hint
}

func (b *builder) treeIDs() []string {
	ids := make([]string, len(b.doc.Trees))
	for i, t := range b.doc.Trees {
		ids[i] = t.ID
	}
	return ids
}

func (b *builder) build(id string) {
	main := b.mainTree(cmp.Or(id, b.doc.Main))
	if main == nil {
		return
	}
	count, ok := b.measure(main)
	if !ok {
		return
	}
	b.tree.id, b.tree.nodes = main.ID, make([]*Node, 0, count)
	b.spare, b.links = make([]Node, count), make([]*Node, count)
	b.node(main.Root, nil, &scope{board: b.Blackboard})
}

func (b *builder) mainTree(id string) *model.Tree {
	trees := b.doc.Trees
	switch {
	case len(trees) == 0:
		b.errorf(b.doc.Pos, "no-tree", "", "there is no <BehaviorTree> to run")
	case id == "" && len(trees) == 1:
		return trees[0]
	case id == "":
		b.errorf(b.doc.Pos, "no-main-tree", "name one in main_tree_to_execute",
			"there are %d trees and none is the main one", len(trees))
	case b.doc.ByID[id] == nil:
		b.errorf(b.doc.Pos, "unknown-tree", b.hint(id, b.treeIDs), "there is no tree %q", id)
	}
	return b.doc.ByID[id]
}

// node makes the node for an element, and all those below it.
func (b *builder) node(element *model.Node, parent *Node, in *scope) *Node {
	n := &b.spare[len(b.tree.nodes)]
	b.tree.nodes = append(b.tree.nodes, n)
	n.tree, n.parent, n.element, n.scope, n.uid = b.tree, parent, element, in, int32(len(b.tree.nodes))

	below := element.Children
	n.spec = b.specOf(element)
	if substitute := b.substitute(n); substitute != nil {
		if n.spec = substitute; substitute.Kind.IsLeaf() {
			below = nil
		}
	}
	sound := b.checkShape(element, n.spec, len(below))
	if n.spec == nil {
		n.spec = unknownSpec(element)
	}
	n.kind = n.spec.Kind
	b.construct(n, sound)
	if n.kind == KindSubTree {
		below, in = b.enterSubtree(n)
	}
	n.children, b.links = b.links[:len(below):len(below)], b.links[len(below):]
	for i, child := range below {
		n.children[i] = b.node(child, n, in)
	}
	return n
}

func (b *builder) specOf(element *model.Node) *Spec {
	spec := b.Registry.SpecOf(element)
	if b.Choose != nil {
		return b.Choose(element, spec)
	}
	return spec
}

// unknownSpec stands in for the spec of an unknown node in a faulty tree.
func unknownSpec(element *model.Node) *Spec {
	spec := &Spec{ID: element.Type, OpenPorts: func(string) (Port, bool) { return Port{Direction: DirInOut}, true }}
	if len(element.Children) > 0 {
		spec.Kind = KindControl
	}
	return spec
}

func broken(*Node) (Status, error) { return Failure, errors.New("it could not be loaded") }

// construct binds the node's attributes, and makes its behavior if it is sound.
func (b *builder) construct(n *Node, sound bool) {
	c := &b.config
	c.node = n
	c.bindAttributes()
	n.behavior = TickFunc(broken)
	if sound {
		if behavior, err := c.callConstructor(); err != nil {
			c.reportError(err)
		} else if behavior != nil {
			n.behavior = behavior
		}
	}
	n.routine = routineResults(n.kind, n.behavior)
}
