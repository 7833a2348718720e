package nodes

import (
	"slices"
	"strings"

	"bt_executor/bt"
)

// endpoint is the client, publisher or feed that a port names.
type endpoint[T any] struct {
	port *bt.In[string] // nil if the name is known at load
	open func(name string) (T, error)

	name    string // as last opened
	current T
}

// bindEndpoint takes the name from the first of the ports that is written, or
// else from the default of the first. A literal name is opened at load.
func bindEndpoint[T any](c *bt.Config, open func(name string) (T, error), names ...string) *endpoint[T] {
	e := &endpoint[T]{open: open}
	port, text := names[0], c.Node().Spec().Port(names[0]).Default
	for _, name := range slices.Backward(names) {
		if attr, _ := c.Attr(name); attr.Value != "" {
			port, text = name, attr.Value
		}
	}
	if _, isKey := bt.KeyOf(port, text); isKey {
		e.port = bt.Input[string](c, port)
	} else if text == "" {
		c.Errorf(port, "missing-port", "%s needs a value for its port %q", c.Node().Spec().ID, port)
	} else if err := e.connect(text); err != nil {
		c.Errorf(port, "bad-port", "port %q: %v", port, err)
	}
	return e
}

// get returns the endpoint that the port names now.
func (e *endpoint[T]) get() (T, error) {
	if e.port == nil {
		return e.current, nil
	}
	name, err := e.port.Get()
	if err == nil && (name != e.name || name == "") {
		err = e.connect(name)
	}
	return e.current, err
}

func (e *endpoint[T]) connect(name string) error {
	opened, err := e.open(strings.TrimSpace(name))
	if err == nil {
		e.name, e.current = name, opened
	}
	return err
}

// isFixed reports whether the endpoint was opened at load.
func (e *endpoint[T]) isFixed() bool { return e.port == nil && e.name != "" }

// isKnown reports whether the endpoint can be opened before the tree runs: its
// name is a literal, here or on a <SubTree>.
func (e *endpoint[T]) isKnown() bool {
	_, err := e.get()
	return err == nil && e.name != ""
}
