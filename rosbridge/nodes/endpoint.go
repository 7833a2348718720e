package nodes

import (
	"slices"
	"strings"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/value"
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

// bindType looks up the type that the port "type" names, which must be a literal.
func bindType[T any](c *bt.Config, lookup func(name string) (*T, error)) *T {
	attr, _ := c.Attr("type")
	if _, isKey := bt.KeyOf("type", attr.Value); isKey || attr.Value == "" {
		c.Errorf("type", "missing-port", "%s needs a literal type, which is checked when the tree is loaded", c.Node().Spec().ID)
		return nil
	}
	t, err := lookup(strings.TrimSpace(attr.Value))
	if err != nil {
		c.Errorf("type", "unknown-type", "%v", err)
		return nil
	}
	return t
}

var msecType = value.CodecOf[int64]().Type

func textPort(name, doc string) bt.Port { return bt.Port{Name: name, Type: value.StringType, Doc: doc} }
func msecPort(name, doc string) bt.Port { return bt.Port{Name: name, Type: msecType, Doc: doc} }

func outputPort(name string, t *value.Type, doc string) bt.Port {
	return bt.Port{Name: name, Direction: bt.DirOut, Type: t, Doc: doc}
}

// msec reads a port of milliseconds, which gives fallback if it is left out.
func msec(port *bt.In[int64], fallback time.Duration) (time.Duration, error) {
	if port == nil || !port.Given() {
		return fallback, nil
	}
	n, err := port.Get()
	return time.Duration(min(max(0, n), 1e12)) * time.Millisecond, err
}
