package msgs

import (
	"embed"
	"io/fs"
	"strings"
	"sync"
)

// ownPackage is the ROS package of the interfaces in this folder.
const ownPackage = "bt_executor"

// The last pattern takes both .msg and .srv files, either of which may be absent.
//
//go:embed builtin/*.txt action/*.action [ms][sr][gv]/*
var embedded embed.FS

// builtinSet is the embedded definitions of one distribution.
type builtinSet struct {
	definitions func() map[typeName]string
}

func newBuiltinSet(distro Distro) builtinSet {
	return builtinSet{sync.OnceValue(func() map[typeName]string {
		set := map[typeName]string{}
		addLayer(set, "base")
		for d := Jazzy; d <= distro; d++ {
			addLayer(set, d.String())
		}
		for _, name := range definitionsIn(embedded, ownPackage) {
			set[name] = mustRead(name.file())
		}
		return set
	})}
}

func mustRead(file string) string {
	data, err := embedded.ReadFile(file)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// addLayer applies a file in the notation that builtin/base.txt explains.
func addLayer(set map[typeName]string, layer string) {
	_, entries, _ := strings.Cut(mustRead("builtin/"+layer+".txt"), "\n[")
	for entry := range strings.SplitSeq(entries, "\n[") {
		title, body, _ := strings.Cut(entry, "]")
		var name typeName
		name.pkg, title, _ = strings.Cut(title, "/")
		name.category, name.base, _ = strings.Cut(title, "/")
		if strings.TrimSpace(body) == "removed" {
			delete(set, name)
		} else {
			set[name] = body
		}
	}
}

func (s builtinSet) packages() []string {
	var names []string
	seen := map[string]bool{}
	for name := range s.definitions() {
		if !seen[name.pkg] {
			seen[name.pkg] = true
			names = append(names, name.pkg)
		}
	}
	return names
}

func (s builtinSet) names(pkg string) []typeName {
	var names []typeName
	for name := range s.definitions() {
		if name.pkg == pkg {
			names = append(names, name)
		}
	}
	return names
}

func (s builtinSet) read(name typeName) (text, file string, err error) {
	text, ok := s.definitions()[name]
	if !ok {
		return "", "", fs.ErrNotExist
	}
	if name.pkg != ownPackage {
		text = strings.ReplaceAll(text, ";", "\n")
	}
	return text, "built-in " + name.String(), nil
}
