package blackboard

import (
	"fmt"

	"bt_executor/bt/value"
)

// Set writes v, converted to the entry's type if it has one.
func (r Ref) Set(v value.Value) error {
	r.entry.lock()
	defer r.entry.unlock()
	return r.entry.set(v)
}

// SetSpelt is Set for a value that was read from text, which [Ref.Spelling] then gives.
func (r Ref) SetSpelt(v value.Value, text string) error {
	e := r.entry
	e.lock()
	defer e.unlock()
	err := e.set(v)
	if err == nil {
		e.literal, e.spelt = text, e.version
	}
	return err
}

func (e *Entry) set(v value.Value) error {
	if e.typ != value.StringType && !v.IsEmpty() {
		var err error
		if v, err = e.typ.Coerce(v); err != nil {
			return e.refuse(err)
		}
	}
	e.store(v)
	return nil
}

func (e *Entry) refuse(err error) error { return fmt.Errorf("cannot write the key %q: %w", e.key, err) }

// Replace writes v if it can simply take the place of a value of its own kind,
// and reports whether it did.
func (r Ref) Replace(v value.Value) bool {
	e := r.entry
	if e.mu != nil || !e.val.Overwrite(v) {
		return false
	}
	e.version++
	return true
}

// Write writes v as an output port of type typ does.
func (r Ref) Write(typ *value.Type, v value.Value) error {
	e := r.entry
	if e.mu == nil && e.typ == typ && r.Replace(v) {
		return nil
	}
	e.lock()
	defer e.unlock()
	text := typ == value.StringType
	switch {
	case typ == nil:
		return e.set(v)
	case !e.exists && text:
		// A new string may later be parsed as anything, so it fixes no type.
	case !e.exists, e.typ == nil && r.local:
		e.typ = typ
	case e.typ == nil, e.typ.Name == typ.Name && !typ.IsStrict():
	case !typ.IsStrict() || !e.typ.IsStrict():
		return e.set(v)
	case r.local:
		return e.writeStrict(typ, v)
	case !text && e.typ != typ:
		return e.clash(typ)
	}
	e.store(v)
	return nil
}

// writeStrict follows BehaviorTree.CPP: a string is parsed, a number must fit,
// and what the entry already holds keeps its kind.
func (e *Entry) writeStrict(typ *value.Type, v value.Value) error {
	if e.typ != typ {
		if typ != value.StringType && (e.typ == value.StringType || e.typ == value.BoolType) {
			return e.clash(typ)
		}
		converted, err := e.typ.Coerce(v)
		if err != nil {
			return e.refuse(err)
		}
		if typ == value.StringType {
			v = converted
		}
	}
	v, err := v.Like(e.val)
	if err != nil {
		return e.refuse(err)
	}
	e.store(v)
	return nil
}

// Copy writes v as SetBlackboard does. If the key does not exist it gets the
// type typ, that of the entry which v comes from.
func (r Ref) Copy(typ *value.Type, v value.Value) error {
	e := r.entry
	e.lock()
	defer e.unlock()
	if !e.exists {
		e.typ = typ
	}
	if v.Kind() != value.KindString && e.typ.IsStrict() && !e.typ.Holds(v) {
		return e.refuse(fmt.Errorf("it has type %s, and SetBlackboard does not convert %s; use a Script", e.typ, v.Describe()))
	}
	return e.set(v)
}

// Update replaces the value with what change makes of it and of the entry's
// type, in one step even on a shared board, and returns the new value.
func (r Ref) Update(change func(old value.Value, typ *value.Type) (value.Value, error)) (value.Value, error) {
	e := r.entry
	e.lock()
	defer e.unlock()
	v, err := change(e.val, e.typ)
	if err != nil {
		return value.Value{}, e.refuse(err)
	}
	e.store(v)
	return v, nil
}
