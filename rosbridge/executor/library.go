package executor

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"bt_executor/bt/btxml"
	"bt_executor/bt/model"
	"bt_executor/internal/spell"
)

// library is the trees that can be run. It never changes: a reload makes a new
// one, so a mission keeps the trees it started with.
type library struct {
	sources map[string][]string // the paths that each source gave
	files   map[string]*treeFile
	byID    map[string][]target
	// fault is what the reload that made it could not load.
	fault error
}

// treeFile is the latest version of a file that had no error.
type treeFile struct {
	own *model.Document
	// linked is own joined with the files that hold its subtrees, as they were then.
	linked model.Forest
}

// target is a tree and the trees that it may use.
type target struct {
	*model.Tree
	linked model.Forest
}

// validator reports what stops a tree from being built.
type validator func(doc *model.Document, treeID string) model.Problems

// reload returns the library of sources. Where a source or a file has an error
// it keeps what l had from there, if anything.
func (l *library) reload(sources []string, validate validator) (next *library, warnings model.Problems) {
	next = &library{sources: map[string][]string{}, files: map[string]*treeFile{}, byID: map[string][]target{}}
	var faults []error
	// accept sorts a file's problems, and tells whether it is fit for use.
	accept := func(path string, problems model.Problems) bool {
		warnings = append(warnings, problems.Warnings()...)
		err := problems.Err()
		if err != nil && l.files[path] != nil {
			next.files[path] = l.files[path]
			faults = append(faults, fmt.Errorf("%w\nkeeping the trees loaded earlier from %s", err, path))
		} else if err != nil {
			faults = append(faults, fmt.Errorf("%w\nskipping %s", err, path))
		}
		return err == nil
	}

	for _, source := range sources {
		paths, err := TreeFiles(source)
		if err != nil {
			paths, faults = l.sources[source], append(faults, err)
		} else if len(paths) == 0 {
			warnings = append(warnings, EmptyFolder(source))
		}
		next.sources[source] = paths
	}
	parsed, links := map[string]*model.Document{}, linker{}
	for _, path := range next.paths() {
		if doc, problems := btxml.Load(path, btxml.Options{}); accept(path, problems) {
			parsed[path] = doc
			links.offer(doc)
		} else if kept := next.files[path]; kept != nil {
			links.offer(kept.own)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(parsed)) {
		linked, problems := links.link(parsed[path])
		for _, tree := range topTrees(parsed[path]) {
			problems = append(problems, validate(target{tree, linked}.document(), tree.ID)...)
		}
		if accept(path, distinct(problems)) {
			next.files[path] = &treeFile{parsed[path], linked}
		}
	}
	next.index()
	next.fault = errors.Join(faults...)
	return next, warnings
}

// distinct drops the repeats that a subtree gives when several trees use it.
func distinct(problems model.Problems) model.Problems {
	seen := map[model.Problem]bool{}
	return slices.DeleteFunc(problems, func(p model.Problem) bool {
		repeat := seen[p]
		seen[p] = true
		return repeat
	})
}

func (l *library) paths() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(l.sources))...))))
}

func (l *library) index() {
	for _, path := range slices.Sorted(maps.Keys(l.files)) {
		for _, tree := range l.files[path].own.Trees {
			if !slices.ContainsFunc(l.byID[tree.ID], func(t target) bool { return t.Pos == tree.Pos }) {
				l.byID[tree.ID] = append(l.byID[tree.ID], target{tree, l.files[path].linked})
			}
		}
	}
}

// list returns the ID and the file of each tree, in order of ID.
func (l *library) list() (ids, files []string) {
	for _, id := range slices.Sorted(maps.Keys(l.byID)) {
		for _, t := range l.byID[id] {
			ids, files = append(ids, id), append(files, t.Pos.File)
		}
	}
	return ids, files
}

// find returns the tree with an ID, or the main tree of the file with a name or
// path. With no name, there must be just one main tree.
func (l *library) find(name string) (target, error) {
	found := l.byID[name]
	if len(found) == 0 {
		found = l.mainTrees(name)
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		places := make([]string, len(found))
		for i, t := range found {
			places[i] = fmt.Sprintf("%s in %s", t.ID, t.Pos.File)
		}
		return target{}, fmt.Errorf("target_tree %q could be %s; give an ID or a file name that only one has", name, strings.Join(places, " or "))
	}
	ids, _ := l.list()
	hint := "see the parameter behavior_trees"
	if len(ids) > 0 {
		hint = cmp.Or(spell.Hint(name, ids), "the trees are "+strings.Join(ids, ", "))
	}
	return target{}, errors.Join(fmt.Errorf("no tree %q is loaded; %s", name, hint), l.fault)
}

func (l *library) mainTrees(fileName string) []target {
	var found []target
	for _, path := range slices.Sorted(maps.Keys(l.files)) {
		if fileName != "" && fileName != filepath.Base(path) && fileName != path && !slices.Equal(l.sources[fileName], []string{path}) {
			continue
		}
		file := l.files[path]
		for _, tree := range topTrees(file.own) {
			if file.own.Main == "" || file.own.Main == tree.ID {
				found = append(found, target{tree, file.linked})
			}
		}
	}
	return found
}
