package bt

// Behavior is what one node does.
type Behavior interface {
	// Tick does a little work and must not block. An error halts the tree.
	Tick(n *Node) (Status, error)
}

// TickFunc is a Behavior with no state of its own.
type TickFunc func(n *Node) (Status, error)

// Tick calls f.
func (f TickFunc) Tick(n *Node) (Status, error) { return f(n) }

// Halter is a behavior that is told when it is interrupted. A leaf must be one
// to return Running.
type Halter interface {
	// Halt is called once, on a running node, before its children are reset.
	// It must not block.
	Halt(n *Node)
}

// Stateful is an action that takes more than one tick. Once it has ended, it is
// not called again until its parent resets it.
type Stateful interface {
	// OnStart begins the work. It may also finish it.
	OnStart(n *Node) (Status, error)
	// OnRunning is called on each later tick, until it ends or is halted.
	OnRunning(n *Node) (Status, error)
	// OnHalted interrupts the work, and must not block.
	OnHalted(n *Node)
}

// Initializer is a struct node with work to do at load, after its ports are bound.
type Initializer interface {
	Init(c *Config) error
}

// Pauser is a behavior that handles [Tree.Pause] itself while it is running. A
// running leaf that is not one is halted, and started afresh after the pause.
type Pauser interface {
	Pause(n *Node)
	Resume(n *Node)
}

// Detail is one fact about a node for a viewer to show.
type Detail struct {
	Name  string
	Value any // a bool, a number, a string, a time.Duration or an immutable message
}

// Detailer is a behavior with more to show than its status.
type Detailer interface {
	Details(n *Node) []Detail
}

// FromStateful returns s as a Behavior, for a [Spec] that is made by hand. The
// optional interfaces of s still apply.
func FromStateful(s Stateful) Behavior { return &stateful{s} }

type stateful struct{ Stateful }

func (s *stateful) Tick(n *Node) (Status, error) {
	switch n.status {
	case Running:
		return s.OnRunning(n)
	case Idle:
		return s.OnStart(n)
	}
	return n.status, nil
}

func (s *stateful) Halt(n *Node) { s.OnHalted(n) }
