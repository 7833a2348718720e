package bt

import (
	"cmp"
	"slices"
	"strings"

	"bt_executor/bt/model"
)

// Limits on a tree once its subtrees are expanded.
const (
	MaxNodes = 1_000_000
	MaxDepth = 5_000
	MaxText  = 64 << 20 // bytes of attributes
)

// size is what a tree amounts to once its subtrees are expanded.
type size struct {
	nodes, depth, text int
	open               bool // it is still being measured
}

// measurer sizes each tree once, so that a file which would expand beyond the
// limits is refused before any node is made.
type measurer struct {
	*builder
	chain   []string // the trees being measured
	refused bool
}

func (b *builder) measure(main *model.Tree) (nodes int, ok bool) {
	m := measurer{builder: b}
	if main.Root == nil {
		b.errorf(main.Pos, "child-count", "", "the tree %q is empty", main.ID)
		return 0, false
	}
	return m.tree(main, 0).nodes, !m.refused
}

func (m *measurer) tree(t *model.Tree, level int) size {
	s := m.sizes[t.ID]
	if s == nil {
		m.checkTreeID(t)
		s = &size{open: true}
		m.sizes[t.ID], m.chain = s, append(m.chain, t.ID)
		*s = m.element(t.Root, level+1)
		m.chain = m.chain[:len(m.chain)-1]
	}
	return *s
}

func (m *measurer) element(e *model.Node, level int) size {
	total := size{nodes: 1}
	if m.refused || !m.within(e, size{depth: level}) {
		return total
	}
	for _, a := range e.Attrs {
		total.text += len(a.Name) + len(a.Value)
	}
	add := func(s size) {
		total.nodes, total.text, total.depth = total.nodes+s.nodes, total.text+s.text, max(total.depth, s.depth)
	}
	for _, child := range e.Children {
		add(m.element(child, level+1))
	}
	if target := m.doc.ByID[e.Subtree]; e.Subtree != "" && target != nil && target.Root != nil {
		s := m.tree(target, level)
		if s.open {
			m.refused = true
			cycle := slices.Concat(m.chain[slices.Index(m.chain, target.ID):], []string{target.ID})
			m.errorf(e.Pos, "recursive-subtree", "", "the tree %q contains itself: %s", target.ID, strings.Join(cycle, " → "))
		}
		add(s)
	}
	total.depth++
	m.within(e, total)
	return total
}

func (m *measurer) within(e *model.Node, s size) bool {
	const prefix = "with its subtrees expanded, the tree is over the "
	switch {
	case m.refused:
	case s.depth > MaxDepth:
		m.errorf(e.Pos, "limit", "", prefix+"nesting limit of %d levels", MaxDepth)
	case s.nodes > MaxNodes:
		m.errorf(e.Pos, "limit", "", prefix+"limit of %d nodes", MaxNodes)
	case s.text > MaxText:
		m.errorf(e.Pos, "limit", "", prefix+"limit of %d MiB of attributes", MaxText>>20)
	default:
		return true
	}
	m.refused = true
	return false
}

// checkShape reports whether the element is known and has the right number of children.
func (b *builder) checkShape(e *model.Node, spec *Spec, children int) bool {
	switch {
	case spec == nil:
		b.errorf(e.Pos, "unknown-node", cmp.Or(b.Registry.hints[e.Type], b.unknownNodeFix(e.Type)), "unknown node %q", e.Type)
	case spec.Kind == KindControl && children == 0:
		b.errorf(e.Pos, "child-count", "", "%s needs at least one child", e.Type)
	case spec.Kind == KindDecorator && children != 1:
		b.errorf(e.Pos, "child-count", "", "%s needs exactly one child, and has %d", e.Type, children)
	case (spec.Kind.IsLeaf() || spec.Kind == KindSubTree) && children > 0:
		b.errorf(e.Pos, "child-count", "", "%s cannot have children", e.Type)
	case children < spec.MinChildren:
		b.errorf(e.Pos, "child-count", "", "%s needs at least %d children, and has %d", e.Type, spec.MinChildren, children)
	case children > spec.MaxChildren && spec.MaxChildren > 0:
		b.errorf(e.Pos, "child-count", "", "%s can have at most %d children, and has %d", e.Type, spec.MaxChildren, children)
	case spec.ID == "ReactiveSequence" && !e.V3 && countOfType(e.Children, "AsyncSequence") > 1:
		b.errorf(e.Pos, "child-count", "", "a ReactiveSequence cannot have more than one AsyncSequence")
	default:
		return true
	}
	return false
}

func (b *builder) unknownNodeFix(id string) string {
	if b.doc.ByID[id] != nil {
		return `to run the tree of that name, write <SubTree ID="` + id + `"/>`
	}
	return cmp.Or(v3NameFix(id), b.hint(id, b.Registry.IDs))
}

func countOfType(elements []*model.Node, id string) (count int) {
	for _, e := range elements {
		if e.Type == id {
			count++
		}
	}
	return count
}

// checkUnused makes the checks that BehaviorTree.CPP makes on every tree of a
// file, whether or not it is used.
func (b *builder) checkUnused() {
	var check func(e *model.Node)
	check = func(e *model.Node) {
		if !b.substitutedByName(e) {
			b.checkShape(e, b.specOf(e), len(e.Children))
		}
		for _, child := range e.Children {
			check(child)
		}
	}
	for _, t := range b.doc.Trees {
		if b.sizes[t.ID] == nil && t.Root != nil {
			b.checkTreeID(t)
			check(t.Root)
		}
	}
}

func (b *builder) checkTreeID(t *model.Tree) {
	if b.Registry.Lookup(t.ID) != nil && !b.Registry.IsBundled(t.ID) && !t.Root.V3 {
		b.errorf(t.Pos, "tree-id", "rename the tree", "the tree %q has the name of a node", t.ID)
	}
}
