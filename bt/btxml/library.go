package btxml

import (
	"maps"

	"bt_executor/bt/model"
)

// Merge joins documents into one library, in which any tree can use any other as
// a subtree. The library has no main tree, and shares its nodes with docs.
//
// A file that several documents include counts once. Where two different trees
// have one ID, the earlier stays and a problem is placed at the later.
func Merge(docs ...*model.Document) (*model.Document, model.Problems) {
	lib := newLibrary()
	var r reporter
	declared := map[model.Pos]bool{}
	for _, doc := range docs {
		maps.Copy(lib.doc.Sources, doc.Sources)
		for _, tree := range doc.Trees {
			if earlier, ok := lib.trees[tree.ID]; !ok || !samePlace(earlier.Pos, tree.Pos) {
				lib.addTree(tree, &r)
			}
		}
		for _, d := range doc.Declarations {
			if !declared[d.Pos] {
				declared[d.Pos] = true
				lib.doc.Declarations = append(lib.doc.Declarations, d)
			}
		}
	}
	return lib.doc, r.problems
}

func samePlace(a, b model.Pos) bool {
	return a == b || a.Line == b.Line && a.Col == b.Col && realPath(a.File) == realPath(b.File)
}

// A library is a document whose trees have distinct IDs.
type library struct {
	doc   *model.Document
	trees map[string]*model.Tree
}

func newLibrary() *library {
	return &library{&model.Document{Sources: map[string]string{}}, map[string]*model.Tree{}}
}

func (lib *library) addTree(tree *model.Tree, r *reporter) {
	if earlier, ok := lib.trees[tree.ID]; ok {
		r.fail(tree.Pos, "duplicate-tree", "rename one of them", "tree %q is already defined at %s", tree.ID, earlier.Pos)
		return
	}
	lib.trees[tree.ID] = tree
	lib.doc.Trees = append(lib.doc.Trees, tree)
}
