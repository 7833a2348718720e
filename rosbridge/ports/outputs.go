package ports

import (
	"errors"

	"bt_executor/bt"
	"bt_executor/bt/value"
	"bt_executor/msgs"
)

// Outputs spreads a message over one node's output ports.
type Outputs struct {
	fields []output

	// last is what Update last wrote, and version that of the keys just afterwards.
	last    *msgs.Message
	version uint64
}

type output struct {
	port    *bt.Out[value.Value]
	path    *msgs.Path
	seconds bool
}

// Bind sends a field to a port, if the port has a key.
func (o *Outputs) Bind(c *bt.Config, name string, path *msgs.Path) {
	if port := bt.Output[value.Value](c, name); port.Given() {
		declared := c.Node().Spec().Port(name)
		seconds := declared != nil && declared.Type == value.RealType && is(path.Type(), durationType)
		o.fields = append(o.fields, output{port, path, seconds})
		if ft := path.Type(); ft.Shape == msgs.Single && ft.Message != nil && !seconds {
			c.Example(name, func() any { return ft.Message.Default() })
		}
	}
}

// BindAll binds the port of that name to the whole message, and each port such
// as name.a.b to a field.
func (o *Outputs) BindAll(c *bt.Config, name string, t *msgs.Type) {
	eachField(c, name, t, func(port string, path *msgs.Path) { o.Bind(c, port, path) })
}

// Any reports whether a port is bound.
func (o *Outputs) Any() bool { return len(o.fields) > 0 }

// Write sets the ports from m, unless m is nil. The key for an item that a list
// lacks is left with no value.
func (o *Outputs) Write(m *msgs.Message) error {
	if m == nil {
		return nil
	}
	for _, f := range o.fields {
		if err := f.write(m); errors.Is(err, msgs.ErrNoElement) {
			f.port.Clear()
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (f output) write(m *msgs.Message) error {
	x, err := f.path.Get(m)
	if err == nil && f.seconds {
		var seconds float64
		err = f.path.To(m, &seconds)
		x = seconds
	}
	if err != nil {
		return err
	}
	return f.port.Set(value.Of(x))
}

// Update is Write, unless the keys still hold what it last wrote of m.
func (o *Outputs) Update(m *msgs.Message) error {
	if m == o.last && o.keysVersion() == o.version {
		return nil
	}
	err := o.Write(m)
	o.last, o.version = m, o.keysVersion()
	return err
}

func (o *Outputs) keysVersion() (sum uint64) {
	for _, f := range o.fields {
		sum += f.port.Version()
	}
	return sum
}
