package btxml

import (
	"slices"
	"strings"

	"bt_executor/bt/model"
)

// A nodeReader turns the elements of one tree into nodes.
type nodeReader struct {
	*reporter
	v3 bool
	// Room for all the tree's nodes and lists of children, allocated at once.
	nodes []model.Node
	links []*model.Node
}

// isKindTag reports whether the tag names a kind of node, whose type is then in ID.
func isKindTag(tag string) bool {
	return tag == "Action" || tag == "Condition" || tag == "Control" || tag == "Decorator"
}

func (r *nodeReader) children(parent element) []*model.Node {
	count := 0
	for range parent.children() {
		count++
	}
	if count == 0 {
		return nil
	}
	list := r.links[:0:count]
	r.links = r.links[count:]
	for e := range parent.children() {
		list = append(list, r.node(e))
	}
	return list
}

func (r *nodeReader) node(e element) *model.Node {
	n := &r.nodes[0]
	r.nodes = r.nodes[1:]
	*n = model.Node{Type: e.tag(), Tag: e.tag(), Name: e.value("name"), Pos: e.pos(), V3: r.v3}
	id, hasID := e.attr("ID")
	if attrs := slices.DeleteFunc(e.attrs(), func(a model.Attr) bool { return a.Name == "name" || a.Name == "ID" }); len(attrs) > 0 {
		n.Attrs = attrs
	}
	if r.v3 {
		upgradeKeys(n)
	}
	subtree := n.Tag == "SubTree" || n.Tag == "SubTreePlus" && r.v3
	switch {
	case (subtree || isKindTag(n.Tag)) && id.Value == "":
		r.fail(n.Pos, "structure", `add ID="…"`, "<%s> has no ID", n.Tag)
		n.Type = "AlwaysFailure" // stands in, so that the parent is not reported as well
		n.Attrs = nil
		return n
	case subtree:
		r.subtree(n, id.Value, e)
		return n
	case isKindTag(n.Tag):
		n.Type = id.Value
	case hasID && n.Tag == "SubTreePlus":
		// Package bt reports it with the other version 3 names.
	case hasID && !r.v3:
		r.fail(id.Pos, "structure", `use name="…" to label a node`, "<%s> takes no ID", n.Tag)
	}
	if strings.ContainsFunc(n.Name, isControl) {
		r.fail(n.Pos, "structure", "remove it", "name %q holds a control character", n.Name)
	}
	n.Children = r.children(e)
	return n
}

func (r *nodeReader) subtree(n *model.Node, id string, e element) {
	n.Type, n.Subtree = "SubTree", id
	if e.size() > 0 {
		r.fail(n.Pos, "structure", `define the tree in a <BehaviorTree>, and remap with attributes such as port="{key}"`, "<%s> takes no children", n.Tag)
	}
	if r.v3 {
		r.upgradeSubtree(n)
	}
}

func isControl(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0x7f }
