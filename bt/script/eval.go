package script

import (
	"errors"
	"fmt"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/value"
)

// slot is what one name of a program stands for in one Script.
type slot struct {
	ref  blackboard.Ref
	enum bool
	n    int
}

func (s *Script) eval(e *expr) (value.Value, error) {
	switch op := e.op; {
	case op <= tokString:
		return e.literal, nil
	case op == tokName:
		slot := &s.slots[e.slot]
		if slot.enum {
			return value.Real(float64(slot.n)), nil
		}
		if v := slot.ref.Peek(); !v.IsEmpty() {
			return v, nil
		}
		return s.variable(e)
	case op <= tokDivAssign:
		return s.assignment(e)
	case op <= tokGreater:
		return s.comparison(e)
	case e.left == nil:
		return s.prefix(e)
	case op == tokQuestion:
		return s.conditional(e)
	}
	l, err := s.eval(e.left)
	if err != nil {
		return l, err
	}
	r := e.right.literal
	if r.IsEmpty() {
		if r, err = s.eval(e.right); err != nil {
			return guarded(e.op, l, err)
		}
	}
	if l, err = s.infix(e, e.op, l, r); err != nil {
		return l, s.explain(e, err)
	}
	return l, nil
}

// guarded forgives a missing item on the right of && or || if the left decides,
// as in list.length > 0 && list[0].
func guarded(op token, l value.Value, err error) (value.Value, error) {
	holds, notBool := l.Bool()
	if notBool == nil && errors.Is(err, value.ErrNoItem) && (op == tokAnd && !holds || op == tokOr && holds) {
		return truth(holds), nil
	}
	return value.Value{}, err
}

func (s *Script) variable(e *expr) (value.Value, error) {
	ref := s.slots[e.slot].ref
	v, err := ref.Load()
	if err == nil && v.IsEmpty() && !ref.Exists() {
		err = s.noValue(e)
	}
	return v, err
}

func (s *Script) noValue(e *expr) error {
	return fmt.Errorf("the key %q has %w", s.names[e.slot], blackboard.ErrNoValue)
}

// isUnset reports whether e names a key that has no value.
func (s *Script) isUnset(e *expr) bool {
	if e == nil || e.op != tokName || s.slots[e.slot].enum {
		return false
	}
	v, _ := s.slots[e.slot].ref.Load()
	return v.IsEmpty()
}

// explain adds to the error of an operator the key that had no value, if its
// operands name one.
func (s *Script) explain(e *expr, err error) error {
	for _, operand := range []*expr{e.right, e.left} {
		if s.isUnset(operand) {
			return s.noValue(operand)
		}
	}
	return fmt.Errorf("operator %s: %w", e.op, err)
}

func (s *Script) prefix(e *expr) (value.Value, error) {
	v, err := s.eval(e.right)
	if err != nil {
		return v, err
	}
	if v, err = applyPrefix(e.op, v); err != nil {
		return v, s.explain(e, err)
	}
	return v, nil
}

func (s *Script) comparison(e *expr) (value.Value, error) {
	l, err := s.eval(e.left)
	if err != nil {
		return l, err
	}
	for ; e != nil; e = e.next {
		r := e.right.literal
		if r.IsEmpty() {
			if r, err = s.eval(e.right); err != nil {
				return r, err
			}
		}
		holds, err := s.enums.compare(e.op, l, r)
		if err != nil {
			return r, s.explain(e, err)
		}
		if !holds {
			return truth(false), nil
		}
		l = r
	}
	return truth(true), nil
}

func (s *Script) conditional(e *expr) (value.Value, error) {
	v, err := s.eval(e.left)
	if err != nil {
		return v, err
	}
	var x float64
	if v.Kind() == value.KindString {
		x, err = value.ParseFloat(v.Str())
	} else {
		x, err = v.Float()
	}
	switch {
	case err != nil:
		return v, s.explain(e, err)
	case x != 0:
		return s.eval(e.right)
	}
	return s.eval(e.next)
}

func (s *Script) assignment(e *expr) (value.Value, error) {
	if e.left.op != tokName {
		return value.Value{}, errors.New(notAssignable)
	}
	ref := s.slots[e.left.slot].ref
	if ref.Peek().IsEmpty() && !ref.Exists() {
		if e.op != tokDefine {
			return value.Value{}, fmt.Errorf("the key %q does not exist; create it with :=", s.names[e.left.slot])
		}
		if err := ref.Declare(nil); err != nil {
			return value.Value{}, err
		}
	}
	v, err := s.eval(e.right)
	if err != nil {
		return v, err
	}
	if v.IsEmpty() {
		return v, s.explain(e, blackboard.ErrNoValue)
	}
	if e.op <= tokAssign && ref.Replace(v) {
		return ref.Peek(), nil
	}
	if old := ref.Peek(); old.IsNumber() && v.IsNumber() {
		if result, err := s.assigned(e, old, nil, v); err == nil && ref.Replace(result) {
			return result, nil
		}
	}
	return ref.Update(func(old value.Value, typ *value.Type) (value.Value, error) { return s.assigned(e, old, typ, v) })
}

// assigned returns what an entry of that type holds once e has assigned v to it.
func (s *Script) assigned(e *expr, old value.Value, typ *value.Type, v value.Value) (value.Value, error) {
	var err error
	switch text := v.Kind() == value.KindString && old.Kind() != value.KindString; {
	case e.op > tokAssign && old.IsEmpty():
		return old, fmt.Errorf("it has %w for %s to change", blackboard.ErrNoValue, e.op)
	case e.op > tokAssign:
		if v, err = s.infix(e, e.op-tokAddAssign+tokAdd, old, v); err != nil {
			return v, err
		}
	case typ != nil && (text || v.Kind() == value.KindObject):
		return typ.Coerce(v)
	case text && old.IsNumber():
		x, err := s.enums.number(v)
		return value.Real(x), err
	}
	return v.Like(old)
}
