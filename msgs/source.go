package msgs

import (
	"encoding/xml"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"bt_executor/internal/textfile"
)

// source is a place that holds definitions.
type source interface {
	packages() []string
	// names lists the definitions of a package.
	names(pkg string) []typeName
	// read returns a definition and its place, or fs.ErrNotExist.
	read(name typeName) (text, file string, err error)
}

// packageDir is the folder that holds a package's msg, srv and action folders.
type packageDir string

func (dir packageDir) names(pkg string) []typeName { return definitionsIn(os.DirFS(string(dir)), pkg) }

func definitionsIn(files fs.FS, pkg string) []typeName {
	var names []typeName
	for _, category := range categories {
		entries, _ := fs.ReadDir(files, category) // most packages lack one or two
		for _, e := range entries {
			if base, ok := strings.CutSuffix(e.Name(), "."+category); ok {
				names = append(names, typeName{pkg, category, base})
			}
		}
	}
	return names
}

func (dir packageDir) read(name typeName) (text, file string, err error) {
	file = filepath.Join(string(dir), name.file())
	data, err := textfile.Read(file, MaxDefinitionSize)
	return string(data), file, err
}

// installation is the prefixes of a sourced ROS 2, overlays first. The first
// that has a package's definitions hides the others'.
type installation struct {
	prefixes []string
	dirs     map[string]packageDir
}

// find returns the package's folder, or "".
func (in *installation) find(pkg string) packageDir {
	dir, known := in.dirs[pkg]
	for i := 0; !known && dir == "" && i < len(in.prefixes); i++ {
		share := filepath.Join(in.prefixes[i], "share", pkg)
		if _, err := os.Stat(share); err == nil && len(packageDir(share).names(pkg)) > 0 {
			dir = packageDir(share)
		}
	}
	in.dirs[pkg] = dir
	return dir
}

func (in *installation) packages() []string {
	var names []string
	for _, prefix := range in.prefixes {
		entries, _ := os.ReadDir(filepath.Join(prefix, "share")) // a stale prefix has none
		for _, e := range entries {
			if in.find(e.Name()) != "" {
				names = append(names, e.Name())
			}
		}
	}
	return names
}

func (in *installation) names(pkg string) []typeName { return in.find(pkg).names(pkg) }

func (in *installation) read(name typeName) (text, file string, err error) {
	return in.find(name.pkg).read(name)
}

// folders is the packages found in and below folders that the user names.
type folders struct {
	dirs func() map[string][]packageDir
}

// searchDepth reaches a package in workspace/src/repository/group/package and
// in workspace/install/package/share/package.
const searchDepth = 5

func newFolders(roots []string) folders {
	return folders{sync.OnceValue(func() map[string][]packageDir {
		found := map[string][]packageDir{}
		for _, root := range roots {
			if slices.Contains(categories, filepath.Base(root)) {
				findPackages(found, filepath.Dir(root), 0)
			}
			findPackages(found, root, searchDepth)
		}
		return found
	})}
}

func findPackages(found map[string][]packageDir, dir string, depth int) {
	if len(packageDir(dir).names("")) > 0 {
		name := packageName(dir)
		found[name] = append(found[name], packageDir(dir))
		return
	}
	if depth == 0 {
		return
	}
	entries, _ := os.ReadDir(dir) // what cannot be listed holds no packages
	for _, e := range entries {
		if !e.Type().IsRegular() && !strings.HasPrefix(e.Name(), ".") {
			findPackages(found, filepath.Join(dir, e.Name()), depth-1)
		}
	}
}

// packageName returns the name in the folder's package.xml, or else the folder's.
func packageName(dir string) string {
	var manifest struct {
		Name string `xml:"name"`
	}
	data, err := textfile.Read(filepath.Join(dir, "package.xml"), MaxDefinitionSize)
	if err != nil || xml.Unmarshal(data, &manifest) != nil || manifest.Name == "" {
		return filepath.Base(dir)
	}
	return strings.TrimSpace(manifest.Name)
}

func (f folders) packages() []string { return slices.Collect(maps.Keys(f.dirs())) }

func (f folders) names(pkg string) []typeName {
	var names []typeName
	for _, dir := range f.dirs()[pkg] {
		names = append(names, dir.names(pkg)...)
	}
	return names
}

func (f folders) read(name typeName) (text, file string, err error) {
	for _, dir := range f.dirs()[name.pkg] {
		if text, file, err = dir.read(name); !errors.Is(err, fs.ErrNotExist) {
			return text, file, err
		}
	}
	return "", "", fs.ErrNotExist
}
