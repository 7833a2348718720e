package ports

import (
	"strings"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/bt/script"
	"bt_executor/bt/value"
	"bt_executor/msgs"
)

// Outputs spreads a message over one node's output ports.
type Outputs struct {
	fields []output
	last   *msgs.Message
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

// Write sets the ports from m, unless m is nil.
func (o *Outputs) Write(m *msgs.Message) error {
	if m == nil {
		return nil
	}
	o.last = m
	for _, f := range o.fields {
		x, err := f.path.Get(m)
		if err == nil && f.seconds {
			var seconds float64
			err = f.path.To(m, &seconds)
			x = seconds
		}
		if err == nil {
			err = f.port.Set(value.Of(x))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Update is Write, unless m is what was last written.
func (o *Outputs) Update(m *msgs.Message) error {
	if m == o.last {
		return nil
	}
	return o.Write(m)
}

// Test is a script that judges a message.
type Test struct {
	Source  string
	script  *script.Script
	subject blackboard.Ref
	last    *msgs.Message
}

// NewTest compiles source, in which key stands for a message of type t and other
// names for the node's keys. Mistakes are reported at the attribute attr. A blank
// source gives nil, which every message passes.
func NewTest(c *bt.Config, attr, source, key string, t *msgs.Type) *Test {
	if strings.TrimSpace(source) == "" {
		return nil
	}
	board := blackboard.New(c.Node().Blackboard())
	board.Autoremap()
	board.SetLiteral(key, "")
	test := &Test{Source: source, script: c.ScriptOn(board, attr, source), subject: board.Resolve(key)}
	if test.script != nil {
		if err := CheckFields(source, key, t); err != nil {
			c.Errorf(attr, "unknown-field", "%s: %v", attr, err)
		}
	}
	return test
}

// CheckFields checks that a script parses, and that t has the fields which it reads of key.
func CheckFields(source, key string, t *msgs.Type) error {
	program, err := script.Parse(source)
	if err != nil {
		return err
	}
	for _, use := range program.Uses(nil) {
		if field, ok := strings.CutPrefix(use.Name, key+"."); ok {
			if _, err := t.Path(strings.TrimSuffix(field, ".length")); err != nil {
				return err
			}
		}
	}
	return nil
}

// Passes reports whether the script holds for m.
func (t *Test) Passes(m *msgs.Message) (bool, error) {
	if t == nil {
		return true, nil
	}
	if m != t.last {
		t.last = m
		if err := t.subject.Set(value.Of(m)); err != nil {
			return false, err
		}
	}
	return t.script.Test()
}
