// Package model describes behavior trees as their files state them, before any
// node is created. Package btxml fills it and package bt builds trees from it.
package model

import "fmt"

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
	// V3 marks a node of a BehaviorTree.CPP version 3 file.
	V3 bool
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
	HasDefault               bool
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
	Main         string // main_tree_to_execute, if given
	Trees        []*Tree
	Declarations []Declaration
}
