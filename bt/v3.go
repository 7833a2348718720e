package bt

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"bt_executor/bt/model"
)

// v4Names says what to write in version 4 for a node that only version 3 has.
var v4Names = map[string]string{
	"SequenceStar":          "SequenceWithMemory",
	"FallbackStar":          "Fallback",
	"RetryUntilSuccesful":   "RetryUntilSuccessful",
	"ParallelNode":          "Parallel",
	"SubTreePlus":           "SubTree",
	"BlackboardCheckInt":    "Precondition",
	"BlackboardCheckDouble": "Precondition",
	"BlackboardCheckString": "Precondition",
	"BlackboardCheckBool":   "Precondition",
}

// v3Specs returns the nodes of BehaviorTree.CPP 3.8 that version 4 lacks or
// runs differently, and the older names for them.
var v3Specs = sync.OnceValue(func() map[string]*Spec {
	specs := map[string]*Spec{}
	for _, s := range v3Nodes() {
		specs[s.ID] = s
	}
	specs["FallbackStar"] = oldName(Builtin("Fallback"))
	specs["RetryUntilSuccesful"] = oldName(specs["RetryUntilSuccessful"])
	specs["ParallelNode"] = oldName(specs["Parallel"])
	return specs
})

// oldName returns a copy of spec that warns of the name it is used under.
func oldName(spec *Spec) *Spec {
	old := *spec
	old.New = func(c *Config) (Behavior, error) {
		e := c.node.element
		c.builder.warnf(e.Pos, "old-name", "write "+spec.ID, "%s is an old name for %s", e.Type, spec.ID)
		return spec.New(c)
	}
	return &old
}

// SpecOf returns the spec of an element, or nil. Unlike Lookup, it gives a
// built-in node of a version 3 file the meaning that it has in version 3.
func (r *Registry) SpecOf(e *model.Node) *Spec {
	spec := r.Lookup(e.Type)
	if !e.V3 {
		return spec
	}
	old := v3Specs()[e.Type]
	isCount := func(a model.Attr) bool { return strings.HasSuffix(a.Name, "_count") }
	if old == nil || spec != Builtin(e.Type) || old.Concurrent && slices.ContainsFunc(e.Attrs, isCount) {
		return spec
	}
	return old
}

// keyOf is KeyOf for a port of the node being made. In version 3 an output
// port also takes a key with no braces.
func (c *Config) keyOf(port *Port, text string) (string, bool) {
	key, ok := KeyOf(port.Name, text)
	if !ok && c.node.element.V3 && port.Direction == DirOut {
		return text, text != ""
	}
	return key, ok
}

// v3NameFix returns the fix for a version 3 name in a version 4 file, or "".
func v3NameFix(id string) string {
	if name, ok := v4Names[id]; ok {
		return fmt.Sprintf(`that is a version 3 node: use %s, or mark the file BTCPP_format="3"`, name)
	}
	return ""
}
