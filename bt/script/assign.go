package script

import (
	"fmt"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/value"
)

// assignment is one assigning operator with its target.
type assignment struct {
	op     token
	ref    blackboard.Ref
	enums  Enums
	joined *joiner
}

func (a *assignment) assign(v value.Value) (value.Value, error) {
	if a.op <= tokAssign && a.ref.Replace(v) {
		return a.ref.Peek(), nil
	}
	return a.ref.Update(func(old value.Value, typ *value.Type) (value.Value, error) {
		if a.op <= tokAssign {
			return a.replace(old, typ, v)
		}
		result, err := a.combine(old, v)
		if err != nil {
			return result, err
		}
		return result.Like(old)
	})
}

// replace returns what an entry holds after = or := gives it v.
func (a *assignment) replace(old value.Value, typ *value.Type, v value.Value) (value.Value, error) {
	text := v.Kind() == value.KindString && old.Kind() != value.KindString
	switch {
	case typ != nil && (text || v.Kind() == value.KindObject):
		return typ.Coerce(v)
	case text && old.IsNumber():
		x, err := a.enums.number(v)
		return value.Real(x), err
	}
	return v.Like(old)
}

// combine applies the operator of += and its kin.
func (a *assignment) combine(old, v value.Value) (value.Value, error) {
	op := a.op - tokAddAssign + tokAdd
	switch {
	case old.IsEmpty():
		return old, fmt.Errorf("it has %w for %s to change", blackboard.ErrNoValue, a.op)
	case joins(op, old, v):
		if a.joined == nil {
			a.joined = new(joiner)
		}
		return a.joined.join(old, v)
	}
	return applyInfix(op, old, v)
}
