package check

import (
	"slices"

	"bt_executor/bt/model"
)

// A top is a tree to build, with as much of the document as it needs.
type top struct {
	id  string
	doc *model.Document
}

// topsOf returns trees that between them use all: the main one, those that no
// other uses, and one of each cycle.
func topsOf(f model.Forest) (tops []top) {
	used, reached := f.Used(), map[string]bool{}
	rank := func(t *model.Tree) int {
		return slices.Index([]bool{t.ID == f.Main, !used[t.ID], true}, true)
	}
	for _, tree := range slices.SortedStableFunc(slices.Values(f.Trees), func(a, b *model.Tree) int { return rank(a) - rank(b) }) {
		if reached[tree.ID] {
			continue
		}
		part, complete := f.Part(tree.ID)
		for _, t := range part.Trees {
			reached[t.ID] = true
		}
		if !complete && len(tops) < maxHints { // the nearest name may be anywhere
			part = f.Document
		}
		tops = append(tops, top{tree.ID, part})
	}
	return tops
}
