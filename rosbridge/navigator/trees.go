package navigator

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bt_executor/bt"
	"bt_executor/bt/btxml"
	"bt_executor/bt/model"
	"bt_executor/rosbridge/mission"
)

// treeName returns the file or ID that a goal's field behavior_tree stands for.
func (nav *navigation) treeName(asked string) string { return cmp.Or(asked, nav.defaultTree.Get()) }

func (n *Navigator) tryDefaultTrees(runner *mission.Runner) error {
	for _, nav := range n.actions {
		tree, err := n.build(runner, nav, "")
		if err == nil {
			err = tree.Close()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withoutClients leaves out the constructor of a node that would open the client
// of a server, which is slow on a real graph. Its ports are still checked.
func withoutClients(element *model.Node, spec *bt.Spec) *bt.Spec {
	if spec == nil {
		return nil
	}
	for _, name := range []string{"server_name", "service_name"} {
		if attr, _ := element.Attr(name); spec.Port(name) != nil && attr.Value+spec.Port(name).Default != "" {
			hollow := *spec
			hollow.New = func(*bt.Config) (bt.Behavior, error) {
				return bt.TickFunc(func(*bt.Node) (bt.Status, error) { return bt.Failure, nil }), nil
			}
			return &hollow
		}
	}
	return spec
}

// build makes a fresh tree, with a fresh blackboard.
func (n *Navigator) build(runner *mission.Runner, nav *navigation, asked string) (*bt.Tree, error) {
	name := nav.treeName(asked)
	if name == "" {
		return nil, fmt.Errorf("%s has no default tree: install nav2_bt_navigator, which has Nav2's, or set %s", nav.name, nav.treeParameter)
	}
	isNew := name != nav.loadedName || n.params.alwaysReload.Get()
	if isNew {
		nav.loadedName = ""
		var err error
		if nav.loaded, nav.loadedID, err = n.read(name); err != nil {
			return nil, err
		}
	}
	tree, problems := runner.Build(nav.loaded, nav.loadedID, nil)
	if isNew {
		n.warnOf(problems)
	}
	if tree == nil {
		return nil, n.advise(nav.loaded, problems).Err()
	}
	nav.loadedName = name
	return tree, nil
}

func (n *Navigator) warnOf(problems model.Problems) {
	for _, p := range problems.Warnings() {
		n.log.Warn(p.Error())
	}
}

// read returns a document and the ID of the tree in it that name stands for.
func (n *Navigator) read(name string) (*model.Document, string, error) {
	options := btxml.Options{AssumeV4: n.profile.Version4}
	var docs []*model.Document
	id := name
	if !n.profile.SearchesTrees || strings.EqualFold(filepath.Ext(name), ".xml") {
		doc, problems := btxml.Load(name, options)
		n.warnOf(problems)
		if err := problems.Err(); err != nil || !n.profile.SearchesTrees {
			return doc, "", err
		}
		if docs, id = append(docs, doc), doc.Main; id == "" && len(doc.Trees) == 1 {
			id = doc.Trees[0].ID
		}
	}
	for _, folder := range n.params.searchDirectories.Get() {
		files, err := os.ReadDir(folder)
		if err != nil {
			return nil, "", fmt.Errorf("bt_search_directories: %w", err)
		}
		for _, file := range files {
			if !strings.EqualFold(filepath.Ext(file.Name()), ".xml") {
				continue
			}
			if doc, problems := btxml.Load(filepath.Join(folder, file.Name()), options); problems.Err() == nil {
				docs = append(docs, doc)
			} else {
				n.log.Warn("skipping a file of bt_search_directories: " + problems.Err().Error())
			}
		}
	}
	library, clashes := btxml.Merge(docs...)
	for _, clash := range clashes {
		n.log.Warn(clash.Error())
	}
	return library, id, nil
}

// advise says, of each unknown node, how to supply it without its C++ plugin.
func (n *Navigator) advise(doc *model.Document, problems model.Problems) model.Problems {
	foreign := slices.DeleteFunc(slices.Clone(n.params.plugins.Get()), func(library string) bool {
		return strings.HasPrefix(library, "nav2_") || strings.HasPrefix(library, "opennav_")
	})
	plugin := "a C++ plugin"
	if len(foreign) > 0 {
		plugin += " (" + strings.Join(foreign, ", ") + ")"
	}
	for _, tree := range doc.Trees {
		for element := range tree.Root.All() {
			i := slices.IndexFunc(problems, func(p model.Problem) bool { return p.Code == "unknown-node" && p.Pos == element.Pos })
			if i >= 0 {
				advice := fmt.Sprintf("if %s comes from %s, that cannot be loaded: %s", element.Type, plugin, replacement(element))
				problems[i].Fix = strings.TrimPrefix(problems[i].Fix+"; "+advice, "; ")
			}
		}
	}
	return problems
}

func replacement(element *model.Node) string {
	if len(element.Children) > 0 {
		return "a node with children has to be written in Go, in a main of your own"
	}
	var rows []string
	for _, attr := range element.Attrs {
		if !strings.HasPrefix(attr.Name, "_") && !slices.Contains([]string{"server_name", "service_name", "server_timeout"}, attr.Name) {
			rows = append(rows, attr.Name+": goal."+attr.Name)
		}
	}
	return fmt.Sprintf("list a manifest in the parameter manifests, with a row such as `%s: {action: PACKAGE/action/TYPE, server: NAME, ports: {%s}}`",
		element.Type, strings.Join(rows, ", "))
}
