package bt

import "bt_executor/bt/value"

// Kind is the category of a node.
type Kind uint8

// The kinds of node. Actions and conditions are leaves.
const (
	KindAction Kind = iota
	KindCondition
	KindControl
	KindDecorator
	KindSubTree
)

// String returns the kind as a TreeNodesModel spells it.
func (k Kind) String() string {
	return [...]string{"Action", "Condition", "Control", "Decorator", "SubTree"}[k]
}

// IsLeaf reports whether nodes of the kind have no children.
func (k Kind) IsLeaf() bool { return k <= KindCondition }

// Direction says whether a port is read, written or both.
type Direction uint8

// The directions of a port.
const (
	DirIn Direction = iota
	DirOut
	DirInOut
)

// String returns "input", "output" or "inout".
func (d Direction) String() string { return [...]string{"input", "output", "inout"}[d] }

// Need says what happens when a port with no default is left out.
type Need uint8

// The needs of a port. In a struct tag they follow the name: `port:"x,required"`.
const (
	Optional Need = iota
	Expected      // a warning at load
	Required      // an error at load
)

// Port describes one port of a type of node.
type Port struct {
	Name         string
	Direction    Direction
	Type         *value.Type // nil accepts anything, and reads a literal as a string
	Default      string      // as attribute text; "" for none, unless EmptyDefault is set
	EmptyDefault bool
	Need         Need
	Doc          string
}

// Spec describes a type of node.
type Spec struct {
	ID    string
	Kind  Kind
	Doc   string
	Ports []Port
	// OpenPorts, if set, is asked about each attribute that is not among Ports,
	// such as "goal.pose.x". It need not fill in the port's name.
	OpenPorts func(name string) (Port, bool)
	// MinChildren and MaxChildren, if not 0, bound the children of a control.
	MinChildren, MaxChildren int
	// Concurrent marks a control whose children run side by side.
	Concurrent bool
	// New makes the behavior of one node, at load. It must not block.
	New func(c *Config) (Behavior, error)
}

// Port returns the port of that name among s.Ports, or nil. It may be changed
// until the spec is used, for example to give it a type made at run time.
func (s *Spec) Port(name string) *Port {
	for i := range s.Ports {
		if s.Ports[i].Name == name {
			return &s.Ports[i]
		}
	}
	return nil
}
