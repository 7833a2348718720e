package blackboard

import (
	"errors"
	"fmt"
	"sync/atomic"

	"bt_executor/bt/value"
)

// ErrNoValue is wrapped by the error for reading something that has no value.
var ErrNoValue = errors.New("no value")

// Ref is a resolved key. One Ref is for one goroutine, even on a shared board.
type Ref struct {
	entry *Entry
	field *field // for a key with dots: what to read while its own entry is empty
	local bool   // reached without a remap
}

// field reads a part of another key's value, once for each such value.
type field struct {
	base  Ref
	steps []string
	path  string
	seen  uint64 // one more than the version of base that val was read from
	val   value.Value
	err   error
}

// Entry returns the storage of the key, or nil for the zero Ref.
func (r Ref) Entry() *Entry { return r.entry }

// Source returns the entry whose field the key names, or else its own entry.
func (r Ref) Source() *Entry {
	if r.field != nil {
		return r.field.base.Source()
	}
	return r.entry
}

// Version returns a number that grows whenever the value may have changed.
func (r Ref) Version() uint64 {
	version := atomic.LoadUint64(&r.entry.version)
	for f := r.field; f != nil; f = f.base.field {
		version += atomic.LoadUint64(&f.base.entry.version)
	}
	return version
}

// Writes returns how often the key was written since it came to exist.
func (r Ref) Writes() uint64 {
	r.entry.lock()
	writes := r.entry.version - r.entry.born
	r.entry.unlock()
	if r.field != nil {
		writes += r.field.base.Writes()
	}
	return writes
}

// Exists reports whether the key was declared or written, and not unset since.
func (r Ref) Exists() bool {
	r.entry.lock()
	exists := r.entry.exists
	r.entry.unlock()
	return exists || r.field != nil && r.field.base.Exists()
}

// Peek returns the value if that takes no lock and no field lookup. Otherwise
// it returns the empty value, and Load gives the answer.
func (r Ref) Peek() value.Value {
	if r.entry.mu != nil {
		return value.Value{}
	}
	return r.entry.val
}

// Load returns the value, which is empty if there is none. It fails only for
// a field that the value does not have.
func (r Ref) Load() (value.Value, error) {
	r.entry.lock()
	v := r.entry.val
	r.entry.unlock()
	if r.field != nil && v.IsEmpty() {
		return r.field.load()
	}
	return v, nil
}

func (f *field) load() (value.Value, error) {
	version := f.base.Version() + 1
	if version == f.seen {
		return f.val, f.err
	}
	f.seen = version
	f.val, f.err = f.base.Load()
	for _, step := range f.steps {
		if f.val.IsEmpty() {
			break
		}
		if f.val, f.err = f.val.Field(step); f.err != nil {
			f.err = fmt.Errorf("%s: %w", f.path, f.err)
		}
	}
	return f.val, f.err
}

// Spelling returns the text that the present value was read from, such as 007
// for the number 7, or "" if it was not read from text.
func (r Ref) Spelling() string {
	r.entry.lock()
	defer r.entry.unlock()
	return r.entry.spelling()
}

// Declare makes the key exist for a port of type typ. The first declaration
// fixes the entry's type, and a later one must agree, unless the entry is a
// string, which any port can parse.
func (r Ref) Declare(typ *value.Type) error {
	e := r.entry
	e.lock()
	defer e.unlock()
	if !e.exists {
		e.exists, e.typ = true, typ
		return nil
	}
	if !e.typ.Clashes(typ) || e.typ == value.StringType {
		return nil
	}
	if text := e.spelling(); text != "" {
		if v, err := typ.Coerce(value.String(text)); err == nil {
			e.val, e.typ = v, typ
			return nil
		}
	}
	return e.clash(typ)
}

func (e *Entry) clash(typ *value.Type) error {
	return fmt.Errorf("the key %q has type %s, and cannot also have type %s", e.key, e.typ, typ)
}

// Unset removes the key, with its type. A remapped key is left alone.
func (r Ref) Unset() {
	e := r.entry
	e.lock()
	defer e.unlock()
	if r.local && e.exists {
		e.store(value.Value{})
		e.exists, e.typ, e.literal, e.born = false, nil, "", e.version
	}
}
