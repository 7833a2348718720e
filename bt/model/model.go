// Package model describes behavior trees as their files state them, before any
// node is created. Package btxml fills it and package bt builds trees from it.
package model

import (
	"fmt"
	"iter"
)

// Pos is a place in a file. Lines and columns count from 1; 0 means unknown.
type Pos struct {
	File      string
	Line, Col int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col) }

// Attr is one attribute of a node: a port, a remap or a pre- or post-condition.
type Attr struct {
	Name, Value string
	Pos         Pos
}

// FindAttr returns the attribute with the given name.
func FindAttr(attrs []Attr, name string) (Attr, bool) {
	for i := range attrs {
		if attrs[i].Name == name {
			return attrs[i], true
		}
	}
	return Attr{}, false
}

// Node is one element of a tree.
type Node struct {
	// Type is the registered ID: the tag, or the ID of an <Action ID="…"/> and its kin.
	// It is "SubTree" for a subtree, whose target is in Subtree.
	Type string
	// Tag is the element's tag as written.
	Tag      string
	Name     string
	Subtree  string
	Attrs    []Attr // all but name and ID, in document order
	Children []*Node
	Pos      Pos
	// V3 marks a node of a BehaviorTree.CPP version 3 file. Its keys, and the
	// remaps of a subtree, are already in version 4 form.
	V3 bool
	// SharedBlackboard marks a subtree that uses its parent's blackboard itself.
	SharedBlackboard bool
}

// Attr returns the attribute with the given name.
func (n *Node) Attr(name string) (Attr, bool) { return FindAttr(n.Attrs, name) }

// All yields the node and its descendants in document order. It does not enter subtrees.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Tree is one <BehaviorTree>.
type Tree struct {
	ID   string
	Root *Node
	Pos  Pos
}

// Port is a port that a <TreeNodesModel> declares.
type Port struct {
	Name, Type, Default, Doc string
	Direction                string // "input", "output" or "inout"
}

// Declaration is one entry of a <TreeNodesModel>.
type Declaration struct {
	ID    string
	Kind  string // "Action", "Condition", "Control", "Decorator" or "SubTree"
	Ports []Port
	Pos   Pos
}

// Document is a file with everything it includes.
type Document struct {
	Main         string // main_tree_to_execute, or among several trees the only one that no other uses
	Trees        []*Tree
	Declarations []Declaration
	Pos          Pos // of the first file's <root>
	// Sources holds the text of each file, by the name that positions give it.
	Sources map[string]string
}
