package model

import "iter"

// SubtreeUses yields every <SubTree> of the document's trees.
func (d *Document) SubtreeUses() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for _, tree := range d.Trees {
			for n := range tree.Root.All() {
				if n.Subtree != "" && !yield(n) {
					return
				}
			}
		}
	}
}

// Used returns the IDs that the document's trees name as subtrees.
func (d *Document) Used() map[string]bool {
	used := map[string]bool{}
	for n := range d.SubtreeUses() {
		used[n.Subtree] = true
	}
	return used
}

// Forest is a document with its trees, and their entries in a <TreeNodesModel>, by ID.
type Forest struct {
	*Document
	ByID     map[string]*Tree
	Declared map[string]*Declaration
}

// NewForest indexes a document, which must not change afterwards.
func NewForest(doc *Document) Forest {
	f := Forest{doc, make(map[string]*Tree, len(doc.Trees)), map[string]*Declaration{}}
	for _, tree := range doc.Trees {
		f.ByID[tree.ID] = tree
	}
	for i, d := range doc.Declarations {
		if d.Kind == "SubTree" {
			f.Declared[d.ID] = &doc.Declarations[i]
		}
	}
	return f
}

// Part returns the document cut down to one tree and those that it uses, so that
// building each of many trees takes linear time in all. It is not complete if one is missing.
func (f Forest) Part(id string) (part *Document, complete bool) {
	part, complete = &Document{Main: id, Pos: f.Pos, Sources: f.Sources}, true
	seen := map[string]bool{id: true}
	for queue := []string{id}; len(queue) > 0; queue = queue[1:] {
		tree := f.ByID[queue[0]]
		if tree == nil {
			complete = false
			continue
		}
		part.Trees = append(part.Trees, tree)
		if d := f.Declared[tree.ID]; d != nil {
			part.Declarations = append(part.Declarations, *d)
		}
		for n := range tree.Root.All() {
			if n.Subtree != "" && !seen[n.Subtree] {
				seen[n.Subtree], queue = true, append(queue, n.Subtree)
			}
		}
	}
	return part, complete
}
