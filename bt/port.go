package bt

import (
	"cmp"
	"fmt"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/model"
	"bt_executor/bt/script"
	"bt_executor/bt/value"
)

// ErrNoValue is wrapped by the error for reading a port that was left out, or
// whose key holds nothing.
var ErrNoValue = blackboard.ErrNoValue

// In is an input port. T is any type that [value.CodecOf] knows; value.Value
// and any accept everything. A value is converted once, not once a read.
type In[T any] struct {
	ref   blackboard.Ref // zero for a literal
	seen  uint64         // one more than the version of ref that val comes from
	val   T
	err   error
	codec *value.Codec[T]
	port  *Port
	key   string
	enums script.Enums
	given bool
}

// Input binds the input port of that name, for a [Spec] that is made by hand.
func Input[T any](c *Config, name string) *In[T] {
	p := new(In[T])
	p.bind(c, name)
	return p
}

func (p *In[T]) describe() (Direction, *value.Type) { return DirIn, value.CodecOf[T]().Type }

func (p *In[T]) bind(c *Config, name string) {
	b := c.binding(name)
	*p = In[T]{ref: b.ref, codec: value.CodecOf[T](), port: b.port, key: b.key, enums: c.enums(), given: b.given}
	switch {
	case b.key != "":
	case b.err != nil:
		p.err = &portError{name, b.err}
	default:
		if p.accept(b.literal); p.err != nil && b.port.Type == nil && !c.builder.Strict {
			p.accept(tidy(b.literal.Str()))
		}
	}
}

// Get returns the port's value: its literal, what its key holds, or its default.
func (p *In[T]) Get() (T, error) {
	if p.key != "" {
		p.refresh()
	}
	return p.val, p.err
}

func (p *In[T]) refresh() {
	version := p.ref.Version() + 1
	if version == p.seen {
		return
	}
	p.seen = version
	v := p.ref.Peek()
	if !v.IsNumber() || p.port.Type != p.codec.Type {
		var err error
		if v, err = p.load(); err != nil {
			p.refuse(err)
			return
		}
	}
	p.accept(v)
}

// load returns what the key holds, as a value of the port's type.
func (p *In[T]) load() (value.Value, error) {
	v, err := p.ref.Load()
	switch {
	case err != nil:
		return v, err
	case v.IsEmpty():
		return v, fmt.Errorf("the key %q has %w", p.key, ErrNoValue)
	}
	return coerce(p.port.Type, v, p.enums)
}

func (p *In[T]) accept(v value.Value) {
	if p.val, p.err = p.codec.From(v); p.err != nil {
		p.refuse(p.err)
	}
}

func (p *In[T]) refuse(err error) {
	var zero T
	p.val, p.err = zero, &portError{p.port.Name, err}
}

// Given reports whether the port has a literal, a key or a default.
func (p *In[T]) Given() bool { return p.given }

// Key returns the key that the port reads, or "" if it reads none.
func (p *In[T]) Key() string { return p.key }

// Writes returns how often the port's key was written; 0 for a literal.
func (p *In[T]) Writes() uint64 {
	if p.key == "" {
		return 0
	}
	return p.ref.Writes()
}

func coerce(typ *value.Type, v value.Value, enums script.Enums) (value.Value, error) {
	if typ.IsEnum() && v.Kind() == value.KindString {
		if n, ok := enums[v.Str()]; ok {
			v = value.Int(int64(n))
		}
	}
	return typ.Coerce(v)
}

// Out is an output port.
type Out[T any] struct {
	ref  blackboard.Ref
	to   func(T) value.Value // nil if the port has no key
	port *Port
}

// Output binds the output port of that name, for a [Spec] that is made by hand.
func Output[T any](c *Config, name string) *Out[T] {
	p := new(Out[T])
	p.bind(c, name)
	return p
}

func (p *Out[T]) describe() (Direction, *value.Type) { return DirOut, value.CodecOf[T]().Type }

func (p *Out[T]) bind(c *Config, name string) {
	*p = Out[T]{}
	if b := c.binding(name); b.key != "" {
		*p = Out[T]{b.ref, value.CodecOf[T]().To, b.port}
	}
}

// Set writes x to the port's key, if it has one. It fails if the key has a type
// that x cannot take.
func (p *Out[T]) Set(x T) error {
	if p.to == nil {
		return nil
	}
	if err := p.ref.Write(p.port.Type, p.to(x)); err != nil {
		return &portError{p.port.Name, err}
	}
	return nil
}

// Clear leaves the port's key, if it has one, with no value.
func (p *Out[T]) Clear() {
	if p.to != nil {
		_ = p.ref.Set(value.Value{}) // no type refuses that
	}
}

// Version returns a number that grows whenever anything writes the port's key.
func (p *Out[T]) Version() uint64 {
	if p.to == nil {
		return 0
	}
	return p.ref.Version()
}

// Given reports whether the port has a key to write to.
func (p *Out[T]) Given() bool { return p.to != nil }

// InOut is a port that is both read and written.
type InOut[T any] struct {
	In[T]
	out Out[T]
}

func (p *InOut[T]) describe() (Direction, *value.Type) { return DirInOut, value.CodecOf[T]().Type }

func (p *InOut[T]) bind(c *Config, name string) {
	p.In.bind(c, name)
	p.out.bind(c, name)
}

// Set writes x as [Out.Set] does.
func (p *InOut[T]) Set(x T) error { return p.out.Set(x) }

// Variable binds a key of board that the node uses without having a port for
// it. typ may be nil for the type of T. Checkers see the key as written if
// direction says so, and otherwise as read by default.
func Variable[T any](c *Config, board *blackboard.Board, key string, direction Direction, typ *value.Type) *InOut[T] {
	codec := value.CodecOf[T]()
	port := &Port{Name: key, Direction: direction, Type: cmp.Or(typ, codec.Type)}
	ref := board.Resolve(key)
	if c.builder.inspecting {
		c.recordUse(KeyUse{
			Attr: model.Attr{Pos: c.node.Pos()}, Key: key, Ref: ref, Port: port, Default: true,
			Read: direction != DirOut, Write: direction != DirIn,
		})
	}
	return &InOut[T]{
		In:  In[T]{ref: ref, codec: codec, port: port, key: key, enums: c.enums(), given: true},
		out: Out[T]{ref, codec.To, port},
	}
}

type portError struct {
	port string
	err  error
}

func (e *portError) Error() string { return fmt.Sprintf("port %q: %v", e.port, e.err) }
func (e *portError) Unwrap() error { return e.err }
