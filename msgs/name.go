package msgs

import (
	"fmt"
	"slices"
	"strings"
)

// The categories of definition, which are also their folders and file extensions.
const (
	msgCategory    = "msg"
	srvCategory    = "srv"
	actionCategory = "action"
)

var categories = []string{msgCategory, srvCategory, actionCategory}

// typeName is a name such as nav2_msgs/action/Spin.
type typeName struct{ pkg, category, base string }

func (n typeName) String() string { return n.pkg + "/" + n.category + "/" + n.base }

// file is the definition's place in its package.
func (n typeName) file() string { return n.category + "/" + n.base + "." + n.category }

// parseTypeName reads pkg/category/Type, or pkg/Type in the given category.
func parseTypeName(text, category string) (typeName, error) {
	parts := strings.Split(strings.ReplaceAll(strings.TrimSpace(text), "::", "/"), "/")
	if len(parts) == 2 {
		parts = slices.Insert(parts, 1, category)
	}
	malformed := func(part string) bool {
		name, rest := cutName(part)
		return name == "" || rest != ""
	}
	if len(parts) != 3 || slices.ContainsFunc(parts, malformed) {
		return typeName{}, fmt.Errorf("%w %s: want a name of the form package/%s/Type", ErrUnknownType, quote(text), category)
	}
	return typeName{parts[0], parts[1], parts[2]}, nil
}

// declared returns the name of the service or action that n is derived from, or
// else n. ROS 2 allows no underscore in a declared name.
func (n typeName) declared() typeName {
	if n.category != msgCategory {
		n.base, _, _ = strings.Cut(n.base, "_")
	}
	return n
}
