package executor

import (
	"fmt"
	"iter"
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
func (l linker) link(doc *model.Document) (linked, model.Problems) {
	docs := []*model.Document{doc}
	meant := map[*model.Node][]definition{}
	var uses []*model.Node
	for i := 0; i < len(docs); i++ {
		for use := range subtreeUses(docs[i]) {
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
	chosen := map[string]*model.Tree{}
	for _, tree := range merged.Trees {
		chosen[tree.ID] = tree
	}
	var problems model.Problems
	for _, use := range uses {
		if i := slices.IndexFunc(meant[use], func(t definition) bool { return t.Pos != chosen[t.ID].Pos }); i >= 0 {
			problems = append(problems, model.Problem{
				Pos: use.Pos, Code: "duplicate-tree", Fix: "rename one",
				Message: fmt.Sprintf("subtree %q is defined both at %s and at %s", use.Subtree, chosen[use.Subtree].Pos, meant[use][i].Pos),
			})
		}
	}
	return linked{merged, chosen}, problems
}

func subtreeUses(doc *model.Document) iter.Seq[*model.Node] {
	return func(yield func(*model.Node) bool) {
		for _, tree := range doc.Trees {
			for node := range tree.Root.All() {
				if node.Subtree != "" && !yield(node) {
					return
				}
			}
		}
	}
}

// topTrees returns a document's main tree and those that none of its trees
// uses, or all of them if they only use one another.
func topTrees(doc *model.Document) []*model.Tree {
	used := map[string]bool{}
	for use := range subtreeUses(doc) {
		used[use.Subtree] = true
	}
	top := slices.DeleteFunc(slices.Clone(doc.Trees), func(t *model.Tree) bool { return used[t.ID] && t.ID != doc.Main })
	if len(top) == 0 {
		return doc.Trees
	}
	return top
}

// linked is a document that holds all of its subtrees.
type linked struct {
	doc  *model.Document
	byID map[string]*model.Tree
}

// only returns a document with one tree and those that it uses, so that the
// others cost nothing to build.
func (l linked) only(tree *model.Tree) *model.Document {
	doc := *l.doc
	doc.Main, doc.Trees = tree.ID, []*model.Tree{tree}
	taken := map[string]bool{tree.ID: true}
	for i := 0; i < len(doc.Trees); i++ {
		for node := range doc.Trees[i].Root.All() {
			switch id := node.Subtree; {
			case id == "" || taken[id]:
			case l.byID[id] == nil:
				return l.doc // whose trees give the nearest name
			default:
				doc.Trees, taken[id] = append(doc.Trees, l.byID[id]), true
			}
		}
	}
	return &doc
}
