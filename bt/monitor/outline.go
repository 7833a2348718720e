package monitor

import (
	"slices"

	"bt_executor/bt"
)

// Outline is the shape of a tree with its subtrees expanded.
type Outline struct {
	Tree  string `json:"tree"`  // the ID of the main tree
	Nodes []Node `json:"nodes"` // in document order: the node with UID n is at n-1
}

// Node is one node of an [Outline].
type Node struct {
	Parent int    `json:"parent"`         // its UID; 0 for the root
	Kind   string `json:"kind"`           // as [bt.Kind] spells it
	Type   string `json:"type"`           // for a subtree, the ID of its tree
	Name   string `json:"name,omitempty"` // if it has one of its own
	Attrs  []Attr `json:"attrs,omitempty"`
	Place  string `json:"place,omitempty"` // file:line:col
}

// Attr is a port or a condition, as it is written.
type Attr struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// OutlineOf describes a tree. It reads only what never changes, so any goroutine
// may call it.
func OutlineOf(tree *bt.Tree) *Outline {
	o := &Outline{Tree: tree.ID(), Nodes: make([]Node, len(tree.Nodes()))}
	for i, n := range tree.Nodes() {
		element := n.Element()
		node := Node{Kind: n.Spec().Kind.String(), Type: element.Type, Attrs: AttrsOf(n), Place: n.Pos().String()}
		if element.Subtree != "" {
			node.Type = element.Subtree
		}
		if element.Name != node.Type {
			node.Name = element.Name
		}
		if parent := n.Parent(); parent != nil {
			node.Parent = parent.UID()
		}
		o.Nodes[i] = node
	}
	return o
}

// AttrsOf returns a node's attributes, without those that an earlier export left.
func AttrsOf(n *bt.Node) []Attr {
	var attrs []Attr
	for _, a := range n.Element().Attrs {
		if a.Name != "_uid" && a.Name != "_fullpath" {
			attrs = append(attrs, Attr{a.Name, a.Value})
		}
	}
	return attrs
}

// Node returns the node with that UID.
func (o *Outline) Node(uid int) *Node { return &o.Nodes[uid-1] }

// Has reports whether there is a node with that UID.
func (o *Outline) Has(uid int) bool { return uid >= 1 && uid <= len(o.Nodes) }

// Path returns the UIDs from the root down to a node.
func (o *Outline) Path(uid int) []int {
	var path []int
	for ; uid != 0; uid = o.Node(uid).Parent {
		path = append(path, uid)
	}
	slices.Reverse(path)
	return path
}
