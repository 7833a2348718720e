// Package draw pictures behavior trees as SVG, Graphviz DOT or Mermaid.
//
// It works from the document alone, so a tree whose nodes are not installed can
// be drawn. Names and values are plain text in every format.
package draw

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"bt_executor/bt/model"
	"bt_executor/internal/spell"
)

// Direction is the way in which a picture grows from its root.
type Direction string

// The directions. Auto is Down unless that is too wide for a screen.
const (
	Auto  Direction = ""
	Down  Direction = "down"
	Right Direction = "right"
)

// Options says what to draw.
type Options struct {
	// Tree is the ID of the tree to draw. The default is the document's main tree,
	// or all its trees if it names none.
	Tree      string
	Direction Direction
	// HidePorts leaves out the nodes' attributes.
	HidePorts bool
	// Kind, if set, returns "Action", "Condition", "Control" or "Decorator" for a
	// node type that it knows, and otherwise "". Other kinds come from the document.
	Kind func(nodeType string) string
}

// A Diagram is trees laid out for drawing. A subtree is opened where it is first
// used and is a single box elsewhere, so a diagram is never larger than its files.
type Diagram struct {
	title         string
	roots         []*box
	boxes         []*box // parents before their children
	direction     Direction
	width, height int
}

type box struct {
	index    int
	style    *style
	title    string
	name     string
	attrs    []model.Attr
	children []*box
	geometry
}

// New lays out a document's trees.
func New(doc *model.Document, opts Options) (*Diagram, error) {
	if len(doc.Trees) == 0 {
		return nil, errors.New("there is no <BehaviorTree> to draw")
	}
	c := collector{opts: opts, trees: map[string]*model.Tree{}, opened: map[string]bool{}, declared: map[string]string{}}
	var ids []string
	for _, tree := range doc.Trees {
		c.trees[tree.ID] = tree
		ids = append(ids, tree.ID)
	}
	for _, d := range doc.Declarations {
		c.declared[d.ID] = d.Kind
	}
	if id := cmp.Or(opts.Tree, doc.Main); id == "" {
		c.addAll(doc.Trees)
	} else if tree, ok := c.trees[id]; ok {
		c.addRoot(tree)
	} else {
		return nil, fmt.Errorf("there is no tree %q%s", id, spell.Suffix(id, ids))
	}
	c.title = c.roots[0].title
	c.layOut(opts.Direction)
	return &c.Diagram, nil
}

type collector struct {
	Diagram
	opts     Options
	trees    map[string]*model.Tree
	opened   map[string]bool
	declared map[string]string
}

// addAll starts from the trees that no other uses; what is then left are cycles.
func (c *collector) addAll(trees []*model.Tree) {
	used := map[string]bool{}
	for _, tree := range trees {
		for n := range tree.Root.All() {
			used[n.Subtree] = true
		}
	}
	for _, cycles := range []bool{false, true} {
		for _, tree := range trees {
			if used[tree.ID] == cycles && !c.opened[tree.ID] {
				c.addRoot(tree)
			}
		}
	}
}

func (c *collector) addRoot(tree *model.Tree) {
	root := c.newBox(rootStyle, tree.ID)
	c.roots = append(c.roots, root)
	c.open(root, tree)
}

func (c *collector) newBox(s *style, title string) *box {
	b := &box{index: len(c.boxes), style: s, title: title}
	c.boxes = append(c.boxes, b)
	return b
}

func (c *collector) open(b *box, tree *model.Tree) {
	c.opened[tree.ID] = true
	b.children = []*box{c.add(tree.Root)}
}

func (c *collector) add(n *model.Node) *box {
	b := c.newBox(c.styleOf(n), cmp.Or(n.Subtree, n.Type))
	if n.Name != b.title {
		b.name = n.Name
	}
	for _, a := range n.Attrs {
		if !c.opts.HidePorts && a.Value != "" && !editorAttrs[a.Name] {
			b.attrs = append(b.attrs, a)
		}
	}
	if tree, ok := c.trees[n.Subtree]; ok && !c.opened[tree.ID] {
		c.open(b, tree)
	}
	for _, child := range n.Children {
		b.children = append(b.children, c.add(child))
	}
	return b
}

var editorAttrs = map[string]bool{"_description": true, "_collapsed": true, "_favorite": true, "_hardcoded": true, "_uid": true, "_fullpath": true}

func (c *collector) styleOf(n *model.Node) *style {
	var known string
	if c.opts.Kind != nil {
		known = c.opts.Kind(n.Type)
	}
	kind := cmp.Or(c.declared[n.Type], known, n.Tag)
	switch {
	case n.Subtree != "":
		return subtreeStyle
	case len(n.Children) == 0 && kind == "Condition":
		return conditionStyle
	case len(n.Children) == 0:
		return actionStyle
	case strings.Contains(n.Type, "Sequence"):
		return sequenceStyle
	case strings.Contains(n.Type, "Fallback"):
		return fallbackStyle
	case strings.HasPrefix(n.Type, "Parallel"):
		return parallelStyle
	case len(n.Children) > 1 || kind == "Control":
		return controlStyle
	}
	return decoratorStyle
}
