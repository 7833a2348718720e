package btlog

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/beevik/etree"

	"bt_executor/bt"
	"bt_executor/bt/catalog"
	"bt_executor/bt/monitor"
)

// Instance is the main tree, or one use of a subtree.
type Instance struct {
	ID    string
	Path  string     // "" for the main tree
	Nodes []*bt.Node // the root first, without those of subtrees
}

// Instances splits a tree as BehaviorTree.CPP does, the main tree first. Like
// [TreeXML], it may be called by any goroutine.
func Instances(tree *bt.Tree) []*Instance {
	instances := []*Instance{{ID: tree.ID()}}
	homes := make([]*Instance, len(tree.Nodes())+1)
	for _, n := range tree.Nodes() {
		home := instances[0]
		switch parent := n.Parent(); {
		case parent == nil:
		case parent.Spec().Kind == bt.KindSubTree:
			home = &Instance{ID: parent.Element().Subtree, Path: parent.Path()}
			instances = append(instances, home)
		default:
			home = homes[parent.UID()]
		}
		homes[n.UID()], home.Nodes = home, append(home.Nodes, n)
	}
	return instances
}

// TreeXML describes a tree to Groot2: each instance with its nodes' UIDs, and then
// the types of node.
func TreeXML(tree *bt.Tree) []byte {
	doc := etree.NewDocument()
	doc.WriteSettings.CanonicalAttrVal = true // keeps the line ends in a script
	root := doc.CreateElement("root")
	root.CreateAttr("BTCPP_format", "4")
	for _, instance := range Instances(tree) {
		element := root.CreateElement("BehaviorTree")
		element.CreateAttr("ID", instance.ID)
		element.CreateAttr("_fullpath", instance.Path)
		exportNode(element, instance.Nodes[0])
	}
	root.AddChild(catalog.Model(models(tree)))
	xml, _ := doc.WriteToBytes() // into memory, which cannot fail
	return xml
}

var plainTag = regexp.MustCompile(`^[A-Za-z_][\w.-]*$`)

func exportNode(parent *etree.Element, n *bt.Node) {
	id, kind := n.Element().Type, n.Spec().Kind
	element := parent.CreateElement(kind.String())
	switch {
	case kind == bt.KindSubTree:
		element.CreateAttr("ID", n.Element().Subtree)
		element.CreateAttr("_fullpath", n.Path())
	case n.Element().Subtree != "": // replaced by a leaf
		element.CreateAttr("ID", n.Element().Subtree)
	case plainTag.MatchString(id):
		element.Tag = id
	default:
		element.CreateAttr("ID", id)
	}
	if kind != bt.KindSubTree {
		element.CreateAttr("name", n.Name())
		for _, child := range n.Children() {
			exportNode(element, child)
		}
	}
	element.CreateAttr("_uid", strconv.Itoa(n.UID()))
	for _, a := range monitor.AttrsOf(n) {
		element.CreateAttr(a.Name, a.Value)
	}
}

// models returns the built-in types of node and the tree's own, each with the
// open-ended ports that the tree gives it.
func models(tree *bt.Tree) []*bt.Spec {
	specs := map[string]*bt.Spec{}
	for _, n := range tree.Nodes() {
		id := n.Element().Type
		if n.Element().Subtree != "" {
			if id = n.Element().Subtree; n.Spec().Kind == bt.KindSubTree {
				continue
			}
		}
		if specs[id] == nil {
			specs[id] = &bt.Spec{ID: id, Kind: n.Spec().Kind, Ports: slices.Clone(n.Spec().Ports)}
		}
		addOpenPorts(specs[id], n)
	}
	for _, id := range bt.NewRegistry().IDs() {
		if specs[id] == nil {
			specs[id] = bt.Builtin(id)
		}
	}
	var sorted []*bt.Spec
	for _, id := range slices.Sorted(maps.Keys(specs)) {
		sorted = append(sorted, specs[id])
	}
	return sorted
}

func addOpenPorts(model *bt.Spec, n *bt.Node) {
	open := n.Spec().OpenPorts
	for _, a := range n.Element().Attrs {
		if open == nil || !bt.IsPortName(a.Name) || model.Port(a.Name) != nil {
			continue
		}
		if port, ok := open(a.Name); ok {
			port.Name = a.Name
			model.Ports = append(model.Ports, port)
		}
	}
}
