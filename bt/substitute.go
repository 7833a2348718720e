package bt

import (
	"path"
	"slices"
	"strings"

	"bt_executor/bt/model"
)

// Substitution replaces some nodes with another type of node.
type Substitution struct {
	// Match is a node's name, its type's or subtree's ID, or a pattern for its
	// [Node.Path] in which * stands for any text and ? for one character.
	Match string
	// With replaces the node, and all below it if it is a leaf. It keeps the
	// node's conditions, and ignores the attributes that are not its own ports.
	With *Spec
}

func (s Substitution) names(e *model.Node) bool {
	return s.Match != "" && (s.Match == e.Name || s.Match == e.Type || s.Match == e.Subtree)
}

func (s Substitution) matchesPath(nodePath string) bool {
	// Here * also spans the slashes between subtrees.
	flatten := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	matched, err := path.Match(flatten(s.Match), flatten(nodePath))
	return matched && err == nil
}

func (b *builder) substitute(n *Node) *Spec {
	for _, s := range b.Substitutions {
		if s.names(n.element) || s.matchesPath(n.Path()) {
			spec := *s.With
			if spec.OpenPorts == nil {
				spec.OpenPorts = func(string) (Port, bool) { return Port{}, true }
			}
			return &spec
		}
	}
	return nil
}

func (b *builder) substitutedByName(e *model.Node) bool {
	return slices.ContainsFunc(b.Substitutions, func(s Substitution) bool { return s.names(e) })
}
