package ports

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/bt/value"
	"bt_executor/msgs"
)

// Builder makes one node's message from its input ports.
type Builder struct {
	reader Reader
	base   *msgs.Message
	inputs []*input

	built   *msgs.Message
	stamped bool // built holds the time at which it was made
}

type input struct {
	name     string
	path     *msgs.Path
	port     *bt.In[value.Value] // nil for a literal
	optional bool
	key      *blackboard.Ref // only for a field of text, which takes 007 as it was written

	value  value.Value
	writes uint64
}

// Builder returns a builder of messages that are base with some fields set.
func (r Reader) Builder(base *msgs.Message) *Builder { return &Builder{reader: r, base: base} }

// Fix gives a field a value that no port supplies.
func (b *Builder) Fix(name string, path *msgs.Path, v value.Value) error {
	in := &input{name: name, path: path, value: v}
	// Other ports may supply the items of a list that come before this one.
	if _, _, err := b.apply([]*input{in}); err != nil && !errors.Is(err, msgs.ErrNoElement) {
		return err
	}
	// The whole goes before its parts, whatever the order of the attributes.
	at := slices.IndexFunc(b.inputs, func(other *input) bool { return len(other.path.String()) > len(path.String()) })
	if at < 0 {
		at = len(b.inputs)
	}
	b.inputs = slices.Insert(b.inputs, at, in)
	return nil
}

// Bind takes a field from a port, if the port is given. A literal that does not
// fit is a load error. A key with no value leaves an optional field as it is.
func (b *Builder) Bind(c *bt.Config, name string, path *msgs.Path, optional bool) {
	port := bt.Input[value.Value](c, name)
	attr, _ := c.Attr(name)
	literal, err := port.Get()
	switch {
	case port.Key() != "":
		literal = value.Value{}
	case err != nil: // left out, or already reported
		return
	case attr.Value == "" && literal.Kind() == value.KindString && literal.Str() == "" && !path.Type().Kind.Text():
		return // an editor's unfilled port
	case attr.Value != "" && literal.Kind() == value.KindObject:
		literal = value.String(attr.Value) // so that "stamp: now" is the time of sending
	}
	if err := b.Fix(name, path, literal); err != nil {
		c.Errorf(name, "bad-literal", "%v", err)
	} else if port.Key() != "" {
		in := b.inputs[slices.IndexFunc(b.inputs, func(in *input) bool { return in.name == name })]
		in.port, in.optional = port, optional
		if ft := path.Type(); ft.Shape == msgs.Single && ft.Kind.Text() {
			in.key = new(c.Node().Blackboard().Resolve(port.Key()))
		}
	}
}

// BindAll binds the port of that name to the whole message, and each port such
// as name.a.b to a field.
func (b *Builder) BindAll(c *bt.Config, name string) {
	eachField(c, name, b.base.Type(), func(port string, path *msgs.Path) { b.Bind(c, port, path, false) })
	keyed := slices.ContainsFunc(b.inputs, func(in *input) bool { return in.port != nil })
	if _, _, err := b.apply(b.inputs); err != nil && (!keyed || !errors.Is(err, msgs.ErrNoElement)) {
		c.Errorf("", "bad-literal", "%v", err)
	}
}

// Build returns the message as the ports now give it.
func (b *Builder) Build() (*msgs.Message, error) {
	if b.stamped {
		b.built = nil
	}
	return b.Current()
}

// Current is like Build, but returns the same pointer as before unless a port
// has changed, and allocates nothing then.
func (b *Builder) Current() (m *msgs.Message, err error) {
	for _, in := range b.inputs {
		changed, err := in.refresh()
		if changed || err != nil {
			b.built = nil
		}
		if err != nil {
			return nil, err
		}
	}
	if b.built == nil {
		b.built, b.stamped, err = b.apply(b.inputs)
	}
	return b.built, err
}

func (in *input) refresh() (changed bool, err error) {
	if in.port == nil {
		return false, nil
	}
	v, err := in.port.Get()
	if err != nil && (!in.optional || !errors.Is(err, bt.ErrNoValue)) {
		return false, err
	}
	writes := in.port.Writes()
	changed = !v.Same(in.value)
	if v.Kind() == value.KindObject && in.value.Kind() == value.KindObject {
		m, isMessage := v.Any().(*msgs.Message)
		before, _ := in.value.Any().(*msgs.Message)
		changed = m != before || !isMessage && writes != in.writes
	}
	in.value, in.writes = v, writes
	return changed, nil
}

func (in *input) asWritten() value.Value {
	if in.key != nil {
		if text := in.key.Spelling(); text != "" {
			return value.String(text)
		}
	}
	return in.value
}

func (b *Builder) apply(inputs []*input) (*msgs.Message, bool, error) {
	edits := make([]msgs.Edit, 0, len(inputs))
	var names []string
	for _, in := range inputs {
		if in.value.IsEmpty() {
			continue
		}
		x, err := b.reader.Adapt(in.path.Type(), in.asWritten())
		if err != nil {
			return nil, false, fmt.Errorf("port %q: %w", in.name, err)
		}
		edits, names = append(edits, msgs.Edit{Path: in.path, Value: x}), append(names, in.name)
	}
	m, stamped, err := b.base.WithAt(b.reader.Now(), edits...)
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", strings.Join(names, ", "), err)
	}
	return m, stamped, nil
}

// Open returns a [bt.Spec.OpenPorts] that accepts name.a.b for each of the ports.
func Open(wholes ...bt.Port) func(string) (bt.Port, bool) {
	return func(name string) (bt.Port, bool) {
		for _, whole := range wholes {
			if strings.HasPrefix(name, whole.Name+".") {
				return bt.Port{Direction: whole.Direction}, true
			}
		}
		return bt.Port{}, false
	}
}

// eachField calls bind for the attribute of that name and those that go on into its fields.
func eachField(c *bt.Config, name string, t *msgs.Type, bind func(port string, path *msgs.Path)) {
	for _, attr := range c.Node().Element().Attrs {
		field, ok := strings.CutPrefix(attr.Name, name+".")
		if attr.Name == name {
			field = ""
		} else if !ok {
			continue
		}
		if path, err := t.Path(field); err != nil {
			c.Errorf(attr.Name, "unknown-field", "port %q: %v", attr.Name, err)
		} else {
			bind(attr.Name, path)
		}
	}
}
