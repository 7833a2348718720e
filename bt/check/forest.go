package check

import (
	"slices"

	"bt_executor/bt"
	"bt_executor/bt/model"
)

// A forest is a document's trees with the subtrees that each uses.
type forest struct {
	doc   *model.Document
	trees map[string]*model.Tree
	uses  map[string][]string
	ports map[string]*model.Declaration
}

func newForest(doc *model.Document) forest {
	f := forest{doc, map[string]*model.Tree{}, map[string][]string{}, map[string]*model.Declaration{}}
	for _, tree := range doc.Trees {
		f.trees[tree.ID] = tree
		for e := range tree.Root.All() {
			if e.Subtree != "" {
				f.uses[tree.ID] = append(f.uses[tree.ID], e.Subtree)
			}
		}
	}
	for i, d := range doc.Declarations {
		if d.Kind == bt.KindSubTree.String() {
			f.ports[d.ID] = &doc.Declarations[i]
		}
	}
	return f
}

// A top is a tree to build, with as much of the document as it needs.
type top struct {
	id  string
	doc *model.Document
}

// tops returns trees that between them use all: the main one, those that no
// other uses, and one of each cycle.
func (f forest) tops() (tops []top) {
	used, reached := map[string]bool{}, map[string]bool{}
	for _, ids := range f.uses {
		for _, id := range ids {
			used[id] = true
		}
	}
	rank := func(t *model.Tree) int {
		return slices.Index([]bool{t.ID == f.doc.Main, !used[t.ID], true}, true)
	}
	for _, tree := range slices.SortedStableFunc(slices.Values(f.doc.Trees), func(a, b *model.Tree) int { return rank(a) - rank(b) }) {
		if !reached[tree.ID] {
			part, complete := f.part(tree.ID, reached)
			if !complete && len(tops) < maxHints { // the nearest name may be anywhere
				part = f.doc
			}
			tops = append(tops, top{tree.ID, part})
		}
	}
	return tops
}

// part returns the document cut down to what a tree uses, so that building many
// trees takes linear time, and marks those as reached. It is not complete if a subtree is missing.
func (f forest) part(id string, reached map[string]bool) (part *model.Document, complete bool) {
	part, complete = &model.Document{}, true
	seen := map[string]bool{}
	for queue := []string{id}; len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		tree, ok := f.trees[id]
		if complete = complete && ok; !ok || seen[id] {
			continue
		}
		seen[id], reached[id] = true, true
		part.Trees, queue = append(part.Trees, tree), append(queue, f.uses[id]...)
		if d := f.ports[id]; d != nil {
			part.Declarations = append(part.Declarations, *d)
		}
	}
	return part, complete
}
