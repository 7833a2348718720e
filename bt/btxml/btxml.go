// Package btxml reads BehaviorTree.CPP XML, versions 3 and 4, into a model.Document.
//
// It enforces the rules that need no knowledge of the node types. Whether a
// node, port or subtree exists is decided when package bt builds a tree.
package btxml

import (
	"fmt"
	"io/fs"
	"os"
	"slices"

	"bt_executor/bt/model"
	"bt_executor/internal/textfile"
)

// The limits. Past one, a file is refused with a problem whose code is "limit".
const (
	// MaxBytes bounds the size of a file together with all that it includes.
	MaxBytes = 32 << 20
	// MaxElements bounds the number of elements in a file.
	MaxElements = 1_000_000
	// MaxDepth bounds the nesting of nodes within one <BehaviorTree>.
	MaxDepth = 256
	// MaxFiles bounds the number of files reached through <include>.
	MaxFiles = 10_000
)

// Options adjusts how files are read. The zero value suits most callers.
type Options struct {
	// Strict refuses the harmless forms that BehaviorTree.CPP 4.10 refuses, such as
	// a space in a tree's ID. Otherwise they are warnings with the code "unportable".
	// It also leaves Main empty unless the file names it, even if it is evident.
	Strict bool
	// AssumeV4 reads a file as version 4 if it states no BTCPP_format and uses
	// nothing peculiar to either version. Otherwise such a file is version 3.
	AssumeV4 bool
	// PackageDir returns the folder that <include ros_pkg="…"> is relative to.
	// The default is PackageShare.
	PackageDir func(pkg string) (string, error)
}

// Load reads a file and all that it includes, and reports every problem found.
// The document is never nil, but it is incomplete if problems.Err() is not nil.
func Load(path string, opts Options) (*model.Document, model.Problems) {
	l := newLoader(opts)
	info, err := os.Stat(path)
	if err == nil {
		err = l.loadFile(path, info, !opts.AssumeV4)
	}
	if err != nil {
		l.unreadable(model.Pos{File: path, Line: 1, Col: 1}, "the file", err)
	}
	return l.doc, l.problems
}

// Parse is Load for a file that is already in memory. Positions carry name, and
// relative includes start from its folder.
func Parse(name string, data []byte, opts Options) (*model.Document, model.Problems) {
	l := newLoader(opts)
	err := l.spend(len(data))
	if err == nil {
		data, err = textfile.Decode(data)
	}
	if err != nil {
		l.unreadable(model.Pos{File: name, Line: 1, Col: 1}, "the file", err)
	} else {
		l.loadText(name, data, !opts.AssumeV4)
	}
	return l.doc, l.problems
}

// A loader gathers one document from its files.
type loader struct {
	reporter
	*library
	opts    Options
	bytes   int
	unnamed int // trees without an ID so far
	files   map[fileKey][]*file
}

type fileKey struct{ size, modified int64 }

type file struct {
	info fs.FileInfo
	open bool // its includes are being read
}

func newLoader(opts Options) *loader {
	if opts.PackageDir == nil {
		opts.PackageDir = PackageShare
	}
	return &loader{reporter: reporter{strict: opts.Strict}, library: newLibrary(), opts: opts, files: map[fileKey][]*file{}}
}

// A limitError says which limit was passed.
type limitError string

func (e limitError) Error() string { return string(e) }

func (l *loader) spend(size int) error {
	if l.bytes += size; l.bytes > MaxBytes {
		return limitError(fmt.Sprintf("the file size limit of %d MiB, includes counted, is passed", MaxBytes>>20))
	}
	return nil
}

// loadFile reads a file unless it has been read already. v3 is the version to
// assume if the file gives no sign of its own.
func (l *loader) loadFile(path string, info fs.FileInfo, v3 bool) error {
	// Only files of one size and age can be the same.
	key := fileKey{info.Size(), info.ModTime().UnixNano()}
	switch i := slices.IndexFunc(l.files[key], func(f *file) bool { return os.SameFile(f.info, info) }); {
	case i >= 0 && l.files[key][i].open:
		return errRecursive
	case i >= 0:
		return nil
	case len(l.doc.Sources) > MaxFiles:
		return limitError(fmt.Sprintf("the limit of %d included files is passed", MaxFiles))
	}
	if err := l.spend(int(info.Size())); err != nil {
		return err
	}
	data, err := textfile.Read(path, MaxBytes)
	if err != nil {
		return err
	}
	f := &file{info: info, open: true}
	l.files[key] = append(l.files[key], f)
	l.loadText(path, data, v3)
	f.open = false
	return nil
}

// reporter collects problems.
type reporter struct {
	problems model.Problems
	strict   bool
}

func (r *reporter) fail(pos model.Pos, code, fix, format string, args ...any) {
	r.problems = append(r.problems, model.Problem{Pos: pos, Code: code, Message: fmt.Sprintf(format, args...), Fix: fix})
}

func (r *reporter) warn(pos model.Pos, code, fix, format string, args ...any) {
	r.fail(pos, code, fix, format, args...)
	r.problems[len(r.problems)-1].Warning = true
}

// unportable reports a form whose meaning is plain but that BehaviorTree.CPP refuses.
func (r *reporter) unportable(pos model.Pos, fix, format string, args ...any) {
	r.fail(pos, "unportable", fix, format+", which BehaviorTree.CPP 4.10 refuses", args...)
	r.problems[len(r.problems)-1].Warning = !r.strict
}
