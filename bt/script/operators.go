package script

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"bt_executor/bt/value"
)

// Tolerance is how far apart two numbers may be and still be equal.
const Tolerance = 0x1p-23

func truth(b bool) value.Value {
	if b {
		return value.Real(1)
	}
	return value.Real(0)
}

func applyPrefix(op token, v value.Value) (value.Value, error) {
	x, err := v.Float()
	switch {
	case err != nil:
		return v, err
	case op == tokSub:
		return value.Real(-x), nil
	case op == tokNot:
		return truth(x == 0), nil
	}
	i, err := value.Real(math.Trunc(x)).Int()
	return value.Real(float64(^i)), err
}

func arithmetic(op token, x, y float64) float64 {
	switch op {
	case tokAdd:
		return x + y
	case tokSub:
		return x - y
	case tokMul:
		return x * y
	}
	return x / y
}

// infix applies, for e, an operator that is neither a comparison nor an assignment.
func (s *Script) infix(e *expr, op token, l, r value.Value) (value.Value, error) {
	x, okL := l.Number()
	y, okR := r.Number()
	switch {
	case !okL || !okR:
		if joins(op, l, r) {
			return s.joiner(e).join(l, r)
		}
		_, errL := l.Float()
		_, errR := r.Float()
		return value.Value{}, cmp.Or(errL, errR)
	case op <= tokDiv:
		return value.Real(arithmetic(op, x, y)), nil
	case op == tokConcat:
		return value.Value{}, nil // an error only once it is used, as in BehaviorTree.CPP
	case op == tokAnd, op == tokOr:
		p, errL := l.Bool()
		q, errR := r.Bool()
		if errL != nil || errR != nil {
			return value.Value{}, cmp.Or(errL, errR)
		}
		return truth(p && q || op == tokOr && p != q), nil
	}
	i, errL := l.Int()
	j, errR := r.Int()
	switch op {
	case tokBitAnd:
		i &= j
	case tokBitOr:
		i |= j
	default:
		i ^= j
	}
	if errL != nil || errR != nil {
		return value.Value{}, cmp.Or(errL, errR)
	}
	return value.Real(float64(i)), nil
}

// joins reports whether the operator makes a string of these operands.
func joins(op token, l, r value.Value) bool {
	left, right := l.Kind() == value.KindString, r.Kind() == value.KindString
	return op == tokAdd && left && right || op == tokConcat && (left || right)
}

// joiner remembers the last few strings that one operator made, so that a
// script that keeps making the same ones allocates nothing.
type joiner struct {
	recent [4]struct{ l, r, joined value.Value }
	oldest int
}

func (s *Script) joiner(e *expr) *joiner {
	if s.joiners == nil {
		s.joiners = make([]joiner, s.joins)
	}
	return &s.joiners[e.slot]
}

func (j *joiner) join(l, r value.Value) (value.Value, error) {
	for i := range j.recent {
		if m := &j.recent[i]; m.l.Same(l) && m.r.Same(r) {
			return m.joined, nil
		}
	}
	a, errL := l.Text()
	b, errR := r.Text()
	if err := cmp.Or(errL, errR); err != nil {
		return value.Value{}, err
	}
	if len(a)+len(b) > MaxString {
		return value.Value{}, fmt.Errorf("the string is over the size limit of %d MiB", MaxString>>20)
	}
	m := &j.recent[j.oldest]
	j.oldest = (j.oldest + 1) % len(j.recent)
	m.l, m.r, m.joined = l, r, value.String(a+b)
	return m.joined, nil
}

// number returns v as a real. A string may spell one, a truth value or an enum.
func (enums Enums) number(v value.Value) (float64, error) {
	if v.Kind() != value.KindString {
		return v.Float()
	}
	switch v.Str() {
	case "true":
		return 1, nil
	case "false":
		return 0, nil
	}
	if n, ok := enums[v.Str()]; ok {
		return float64(n), nil
	}
	return value.ParseFloat(v.Str())
}

func (enums Enums) compare(op token, l, r value.Value) (bool, error) {
	x, okL := l.Number()
	y, okR := r.Number()
	switch {
	case okL && okR:
	case l.Kind() == value.KindString && r.Kind() == value.KindString:
		if op <= tokNotEqual {
			return (l.Str() == r.Str()) == (op == tokEqual), nil
		}
		x, y = float64(strings.Compare(l.Str(), r.Str())), 0
	default:
		var errL, errR error
		x, errL = enums.number(l)
		y, errR = enums.number(r)
		if err := cmp.Or(errL, errR); err != nil {
			return false, err
		}
	}
	switch op {
	case tokLess:
		return x < y, nil
	case tokGreater:
		return x > y, nil
	case tokLessEqual:
		return x <= y, nil
	case tokGreaterEqual:
		return x >= y, nil
	}
	return (x == y || math.Abs(x-y) <= Tolerance) == (op == tokEqual), nil
}
