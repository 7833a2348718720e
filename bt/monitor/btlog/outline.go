package btlog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"bt_executor/bt"
	"bt_executor/bt/monitor"
)

var kindNames = []string{
	bt.KindAction.String(), bt.KindCondition.String(), bt.KindControl.String(), bt.KindDecorator.String(), bt.KindSubTree.String(),
}

// importer reads what [TreeXML] and BehaviorTree.CPP write.
type importer struct {
	outline monitor.Outline
	uids    []int32                // the outline's UID for each of the file's
	roots   map[int]*etree.Element // of the instances, by the file's UID
	kinds   map[string]string
}

func importTree(xml []byte) (*importer, error) {
	doc := etree.NewDocument()
	doc.ReadSettings.Permissive = true
	doc.ReadSettings.MaxDepth = bt.MaxDepth
	if err := doc.ReadFromBytes(bytes.ToValidUTF8(xml, []byte("\uFFFD"))); err != nil {
		return nil, err
	}
	in := &importer{uids: make([]int32, MaxNodes+1), roots: map[int]*etree.Element{}, kinds: map[string]string{}}
	for _, model := range doc.FindElements("/root/TreeNodesModel/*") {
		if slices.Contains(kindNames, model.Tag) {
			in.kinds[model.SelectAttrValue("ID", "")] = model.Tag
		}
	}
	roots := doc.FindElements("/root/BehaviorTree/*")
	if len(roots) == 0 {
		return nil, errors.New("it has no nodes")
	}
	for _, root := range roots[1:] {
		in.roots[fileUID(root)] = root
	}
	in.outline.Tree = roots[0].Parent().SelectAttrValue("ID", "")
	return in, in.add(roots[0], 0)
}

// fileUID returns 0 for an element that has no valid UID.
func fileUID(element *etree.Element) int {
	uid, err := strconv.ParseUint(element.SelectAttrValue("_uid", ""), 10, 16)
	if err != nil {
		return 0
	}
	return int(uid)
}

func (in *importer) add(element *etree.Element, parent int) error {
	uid := fileUID(element)
	if uid == 0 || in.uids[uid] != 0 {
		return fmt.Errorf("a <%s> has no _uid of its own; the format holds at most %d nodes", element.FullTag(), MaxNodes)
	}
	node, children := in.describe(element), element.ChildElements()
	node.Parent = parent
	// A subtree's root is made straight after the SubTree node.
	if root := in.roots[uid+1]; root != nil && node.Kind == bt.KindSubTree.String() {
		children = []*etree.Element{root}
	}
	in.outline.Nodes = append(in.outline.Nodes, node)
	own := len(in.outline.Nodes)
	in.uids[uid] = int32(own)
	for _, child := range children {
		if err := in.add(child, own); err != nil {
			return err
		}
	}
	return nil
}

func (in *importer) describe(element *etree.Element) monitor.Node {
	node := monitor.Node{Type: element.FullTag(), Kind: cmp.Or(in.kinds[element.FullTag()], bt.KindAction.String())}
	for _, a := range element.Attr {
		switch name := a.FullKey(); {
		case name == "ID" && slices.Contains(kindNames, element.Tag):
			node.Kind, node.Type = element.Tag, a.Value
		case name == "name":
			node.Name = a.Value
		case name == "_fullpath": // ends in a subtree's name, or else in ID::UID
			if last := a.Value[strings.LastIndex(a.Value, "/")+1:]; !strings.Contains(last, "::") {
				node.Name = last
			}
		case name != "_uid":
			node.Attrs = append(node.Attrs, monitor.Attr{Name: name, Value: a.Value})
		}
	}
	if node.Name == node.Type {
		node.Name = ""
	}
	return node
}
