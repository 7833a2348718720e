// Package stub stands in for the nodes, ports and subtrees of a tree that are
// not installed, so that it can be checked or given a dry run.
package stub

import (
	"fmt"
	"strings"

	"bt_executor/bt"
	"bt_executor/bt/model"
	"bt_executor/internal/spell"
)

// Unknown sets opts.Choose so that doc builds with what opts.Registry has, and
// returns one warning for each node type, port and subtree that it stands in for.
//
// An unknown leaf or subtree succeeds, and an unknown node with children is a
// Sequence. An unknown port is ignored. A leaf that has the name of a bundled
// one but mostly other ports is taken for the user's own, and so is unknown.
func Unknown(doc *model.Document, opts *bt.Options) model.Problems {
	s := survey{
		registry: opts.Registry, trees: map[string]bool{}, declared: map[string]model.Declaration{},
		own: map[string]bool{}, specs: map[*model.Node]*bt.Spec{}, warned: map[string]bool{},
	}
	if s.registry == nil {
		s.registry = bt.NewRegistry()
	}
	for _, d := range doc.Declarations {
		s.declared[d.ID] = d
	}
	for _, tree := range doc.Trees {
		s.trees[tree.ID] = true
		s.treeIDs = append(s.treeIDs, tree.ID)
		for e := range tree.Root.All() {
			s.noteOwn(e)
		}
	}
	for _, tree := range doc.Trees {
		for e := range tree.Root.All() {
			if spec := s.standIn(e); spec != nil {
				s.specs[e] = spec
			}
		}
	}
	opts.Choose = func(e *model.Node, registered *bt.Spec) *bt.Spec {
		if spec, ok := s.specs[e]; ok {
			return spec
		}
		return registered
	}
	return s.problems
}

// Is reports whether n stands in for a node, whose real behavior is so not known.
func Is(n *bt.Node) bool {
	_, ok := n.Behavior().(interface{ standsIn() })
	return ok
}

// maxHints bounds the searches for a nearest name in a file full of unknown ones.
const maxHints = 200

type survey struct {
	registry *bt.Registry
	nodeIDs  []string
	treeIDs  []string
	trees    map[string]bool
	declared map[string]model.Declaration
	own      map[string]bool // the registered types that the document uses for another node
	specs    map[*model.Node]*bt.Spec
	warned   map[string]bool
	problems model.Problems
}

func (s *survey) noteOwn(e *model.Node) {
	spec := s.registry.SpecOf(e)
	if spec == nil || e.Subtree != "" || s.own[e.Type] {
		return
	}
	// Version 3 has no Sleep, Script and so on, so there they may be the user's.
	if !s.registry.IsBundled(e.Type) && (!e.V3 || !spec.Kind.IsLeaf()) {
		return
	}
	known, unknown := splitPorts(e, spec)
	s.own[e.Type] = spec.Kind.IsLeaf() != (len(e.Children) == 0) || spec.Kind.IsLeaf() && len(unknown) > 0 && len(unknown) >= known
}

func splitPorts(e *model.Node, spec *bt.Spec) (known int, unknown []model.Attr) {
	for _, a := range e.Attrs {
		switch {
		case !bt.IsPortName(a.Name):
		case spec.Port(a.Name) != nil || isOpen(spec, a.Name):
			known++
		default:
			unknown = append(unknown, a)
		}
	}
	return known, unknown
}

func isOpen(spec *bt.Spec, name string) (ok bool) {
	if spec.OpenPorts != nil {
		_, ok = spec.OpenPorts(name)
	}
	return ok
}

// standIn returns the spec to use for e, or nil for the registered one.
func (s *survey) standIn(e *model.Node) *bt.Spec {
	spec := s.registry.SpecOf(e)
	switch {
	case e.Subtree != "" && s.trees[e.Subtree]:
		return nil
	case e.Subtree != "":
		s.warn(e.Pos, "unknown-subtree", e.Subtree, s.treeIDs, "unknown subtree %q is stubbed", e.Subtree)
		return s.stubSpec(e, e.Subtree)
	case spec == nil:
		if s.nodeIDs == nil {
			s.nodeIDs = s.registry.IDs()
		}
		s.warn(e.Pos, "unknown-node", e.Type, s.nodeIDs, "unknown node %q is stubbed", e.Type)
		return s.stubSpec(e, e.Type)
	}
	_, unknown := splitPorts(e, spec)
	outcome := "the port is ignored"
	if s.own[e.Type] {
		outcome = "it is taken for another node of that name, and stubbed"
	}
	for _, a := range unknown {
		s.warn(a.Pos, "unknown-port", a.Name, portNames(spec), "%s has no port %q: %s", e.Type, a.Name, outcome)
	}
	switch {
	case s.own[e.Type]:
		if spec.Kind.IsLeaf() != (len(e.Children) == 0) {
			s.warn(e.Pos, "unknown-node", e.Type, nil, "%s is not used as the %s it is: %s", e.Type, strings.ToLower(spec.Kind.String()), outcome)
		}
		return s.stubSpec(e, e.Type)
	case len(unknown) > 0:
		return ignoring(spec)
	}
	return nil
}

func portNames(spec *bt.Spec) (names []string) {
	for _, p := range spec.Ports {
		names = append(names, p.Name)
	}
	return names
}

// warn reports each message once, at its first place.
func (s *survey) warn(pos model.Pos, code, name string, candidates []string, format string, args ...any) {
	p := model.Problem{Pos: pos, Warning: true, Code: code, Message: fmt.Sprintf(format, args...)}
	if s.warned[p.Message] {
		return
	}
	if s.warned[p.Message] = true; len(s.warned) <= maxHints {
		p.Fix = spell.Hint(name, candidates)
	}
	s.problems = append(s.problems, p)
}

// ignoring returns a copy of spec that takes any port.
func ignoring(spec *bt.Spec) *bt.Spec {
	open := *spec
	open.OpenPorts = func(name string) (bt.Port, bool) {
		if isOpen(spec, name) {
			return spec.OpenPorts(name)
		}
		return bt.Port{Direction: bt.DirInOut}, true
	}
	return &open
}
