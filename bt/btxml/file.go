package btxml

import (
	"fmt"
	"slices"
	"strings"

	"bt_executor/bt/model"
	"bt_executor/internal/spell"
)

// loadText adds one file's includes, trees and declarations to the document.
func (l *loader) loadText(name string, data []byte, v3 bool) {
	first := len(l.doc.Sources) == 0
	text := normalize(data)
	l.doc.Sources[name] = text
	root, ok := l.root(name, text)
	if !ok {
		return
	}
	if first {
		l.doc.Pos = root.pos()
		l.doc.Main = root.value("main_tree_to_execute")
	}
	v3 = l.isV3(root, v3)
	sections := slices.Collect(root.children())
	for _, e := range sections {
		if e.tag() == "include" {
			l.include(e, v3)
		}
	}
	models := 0
	for _, e := range sections {
		switch e.tag() {
		case "include":
		case "BehaviorTree":
			l.tree(e, v3, len(sections) == 1)
		case "TreeNodesModel":
			if models++; models == 2 {
				l.unportable(e.pos(), "join them", "the file has a second <TreeNodesModel>")
			}
			l.declarations(e, v3)
		default:
			fix := spell.Hint(e.tag(), []string{"BehaviorTree", "TreeNodesModel", "include"})
			if fix == "" {
				fix = "nodes belong inside a <BehaviorTree>"
			}
			l.warn(e.pos(), "ignored", fix, "<%s> means nothing directly under <root>", e.tag())
		}
	}
	if first && l.doc.Main == "" && len(l.doc.Trees) > 1 && !l.opts.Strict {
		l.doc.Main = l.evidentMain()
	}
}

// evidentMain returns the one tree of the first file that no other uses,
// or "" if there is not exactly one such tree.
func (l *loader) evidentMain() (id string) {
	used := l.doc.Used()
	for _, tree := range l.doc.Trees {
		if !used[tree.ID] && tree.Pos.File == l.doc.Pos.File {
			if id != "" {
				return ""
			}
			id = tree.ID
		}
	}
	return id
}

func (l *loader) root(name, text string) (element, bool) {
	file, ok := parse(name, text, &l.reporter)
	if !ok {
		return element{}, false
	}
	top := slices.Collect(file.children())
	if top[0].tag() != "root" {
		l.fail(top[0].pos(), "structure", `wrap the file in <root BTCPP_format="4">`, "the outermost element is <%s>, not <root>", top[0].tag())
		return element{}, false
	}
	if len(top) > 1 {
		l.warn(top[1].pos(), "ignored", "move it inside <root>", "<%s> and all that follows </root> is ignored", top[1].tag())
	}
	return top[0], true
}

// tree reads a <BehaviorTree>; alone says that <root> holds nothing else.
func (l *loader) tree(e element, v3, alone bool) {
	id := e.value("ID")
	if id == "" {
		id = fmt.Sprintf("BehaviorTree_%d", l.unnamed)
		l.unnamed++
		if !alone && !v3 {
			l.unportable(e.pos(), `add ID="…"`, "<BehaviorTree> has no ID and is not alone in the file")
		}
	} else if !v3 {
		l.checkTreeID(id, e.pos())
	}
	r := nodeReader{reporter: &l.reporter, v3: v3, nodes: make([]model.Node, e.size()), links: make([]*model.Node, e.size())}
	top := r.children(e)
	switch {
	case len(top) == 0:
		l.fail(e.pos(), "structure", "give it a node", "tree %q is empty", id)
		return
	case len(top) > 1:
		l.fail(top[1].Pos, "structure", "put them in a <Sequence>", "tree %q has %d top nodes, but takes one", id, len(top))
	}
	l.addTree(&model.Tree{ID: id, Root: top[0], Pos: e.pos()}, &l.reporter)
}

// isForbidden reports whether BehaviorTree.CPP 4.10 keeps r out of IDs and port names.
func isForbidden(r rune) bool { return r <= ' ' || strings.ContainsRune("<>&\"'/\\:*?|.\x7f", r) }

func (l *loader) checkTreeID(id string, pos model.Pos) {
	if i := strings.IndexFunc(id, isForbidden); i >= 0 {
		l.unportable(pos, "keep to letters, digits and underscores", "tree ID %q holds %q", id, id[i:i+1])
	} else if id == "Root" || id == "root" {
		l.unportable(pos, "rename the tree", "tree ID %q is a reserved word", id)
	}
}

var directions = map[string]string{"input_port": "input", "output_port": "output", "inout_port": "inout"}

// declarations reads a <TreeNodesModel>. Only a version 4 subtree's entry bears
// on how a tree runs, so faults in the others are passed over.
func (l *loader) declarations(section element, v3 bool) {
	for e := range section.children() {
		d := model.Declaration{ID: e.value("ID"), Kind: e.tag(), Pos: e.pos()}
		binding := d.Kind == "SubTree" && !v3
		if _, ok := e.attr("ID"); !ok && binding {
			l.fail(d.Pos, "structure", `add ID="…"`, "<SubTree> in the <TreeNodesModel> has no ID")
		}
		if d.ID == "" || !binding && !isKindTag(d.Kind) {
			continue
		}
		for p := range e.children() {
			direction, ok := directions[p.tag()]
			if !ok {
				continue
			}
			port := model.Port{
				Name: p.value("name"), Type: p.value("type"), Direction: direction, Default: p.value("default"),
				Doc: strings.TrimSpace(p.value("description") + " " + p.xml.Text()),
			}
			if binding {
				l.checkPortName(port.Name, p.pos())
			}
			d.Ports = append(d.Ports, port)
		}
		l.doc.Declarations = append(l.doc.Declarations, d)
	}
}

func (l *loader) checkPortName(name string, pos model.Pos) {
	switch {
	case name == "":
		l.fail(pos, "structure", `add name="…"`, "the port has no name")
	case name == "name" || name == "ID" || slices.Contains(v4Attrs, name):
		l.fail(pos, "structure", "rename the port", "port name %q is a reserved attribute", name)
	case strings.ContainsFunc(name, isForbidden) || '0' <= name[0] && name[0] <= '9':
		l.fail(pos, "structure", "start with a letter, and keep to letters, digits and underscores", "%q cannot name a port", name)
	}
}
