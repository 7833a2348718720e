package executor

import (
	"fmt"
	"slices"

	"bt_executor/bt/btxml"
	"bt_executor/bt/model"
)

// linker finds subtrees in other files. It holds the definitions of each ID.
type linker map[string][]definition

type definition struct {
	*model.Tree
	doc *model.Document
}

func (l linker) offer(doc *model.Document) {
	for _, tree := range doc.Trees {
		l[tree.ID] = append(l[tree.ID], definition{tree, doc})
	}
}

// link joins a document with those that hold the subtrees it lacks. A subtree
// that could be either of two trees is a problem: neither is picked.
func (l linker) link(doc *model.Document) (model.Forest, model.Problems) {
	docs := []*model.Document{doc}
	meant := map[*model.Node][]definition{}
	var uses []*model.Node
	for i := 0; i < len(docs); i++ {
		for use := range docs[i].SubtreeUses() {
			candidates := l[use.Subtree]
			if own := slices.IndexFunc(candidates, func(t definition) bool { return t.doc == docs[i] }); own >= 0 {
				candidates = candidates[own : own+1]
			}
			if len(candidates) > 0 && !slices.Contains(docs, candidates[0].doc) {
				docs = append(docs, candidates[0].doc)
			}
			uses, meant[use] = append(uses, use), candidates
		}
	}
	merged, _ := btxml.Merge(docs...) // equal IDs matter only where one is used, as checked below
	linked := model.NewForest(merged)
	chosen := linked.ByID
	var problems model.Problems
	for _, use := range uses {
		if i := slices.IndexFunc(meant[use], func(t definition) bool { return t.Pos != chosen[t.ID].Pos }); i >= 0 {
			problems = append(problems, model.Problem{
				Pos: use.Pos, Code: "duplicate-tree", Fix: "rename one",
				Message: fmt.Sprintf("subtree %q is defined both at %s and at %s", use.Subtree, chosen[use.Subtree].Pos, meant[use][i].Pos),
			})
		}
	}
	return linked, problems
}

// topTrees returns a document's main tree and those that none of its trees
// uses, or all of them if they only use one another.
func topTrees(doc *model.Document) []*model.Tree {
	used := doc.Used()
	top := slices.DeleteFunc(slices.Clone(doc.Trees), func(t *model.Tree) bool { return used[t.ID] && t.ID != doc.Main })
	if len(top) == 0 {
		return doc.Trees
	}
	return top
}

// document returns what it takes to build the target. If a subtree is missing that
// is all of the trees, which give the nearest name.
func (t target) document() *model.Document {
	if part, complete := t.linked.Part(t.ID); complete {
		return part
	}
	return t.linked.Document
}
