package bt

import (
	"fmt"
	"maps"
	"slices"

	"bt_executor/bt/script"
)

// Registry holds the types of node, and the enums, that trees may use. Once
// filled it may be used by several goroutines.
type Registry struct {
	specs map[string]*Spec
	own   map[string]bool // added by Register
	enums script.Enums
	hints map[string]string
}

// NewRegistry returns a registry of the built-in nodes.
func NewRegistry() *Registry {
	return &Registry{specs: maps.Clone(builtins()), own: map[string]bool{}, enums: script.Enums{}, hints: map[string]string{}}
}

// Clone returns a copy that can be added to separately.
func (r *Registry) Clone() *Registry {
	return &Registry{maps.Clone(r.specs), maps.Clone(r.own), maps.Clone(r.enums), maps.Clone(r.hints)}
}

// Register adds a user's own nodes. They win over built-in and bundled nodes
// of the same ID, but two of them cannot have one ID.
func (r *Registry) Register(specs ...*Spec) error {
	for _, s := range specs {
		switch {
		case s.ID == "" || s.New == nil:
			return fmt.Errorf("the node %q needs both an ID and a constructor", s.ID)
		case r.own[s.ID]:
			return fmt.Errorf("the node %q is registered twice", s.ID)
		}
		r.specs[s.ID], r.own[s.ID] = s, true
	}
	return nil
}

// Bundle adds nodes that come with a program. They give way to a user's own,
// whichever is added first.
func (r *Registry) Bundle(specs ...*Spec) {
	for _, s := range specs {
		if !r.own[s.ID] {
			r.specs[s.ID] = s
		}
	}
}

// SetHint says what to tell a user whose tree has a node "ID", or a port "ID.port"
// of a bundled node (".port" for any), that the registry lacks, instead of the nearest name.
func (r *Registry) SetHint(name, hint string) { r.hints[name] = hint }

// Lookup returns the spec with that ID, or nil.
func (r *Registry) Lookup(id string) *Spec { return r.specs[id] }

// IsBundled reports whether the node with that ID was added by Bundle.
func (r *Registry) IsBundled(id string) bool {
	return !r.own[id] && r.specs[id] != builtins()[id]
}

// IDs returns the IDs of all nodes, sorted.
func (r *Registry) IDs() []string { return slices.Sorted(maps.Keys(r.specs)) }

// SetEnum names an integer for scripts, Switch cases and ports of named integer types.
func (r *Registry) SetEnum(name string, n int) { r.enums[name] = n }

// Builtin returns the built-in node with that ID, or nil. It must not be changed.
func Builtin(id string) *Spec { return builtins()[id] }
