package script

import (
	"errors"
	"fmt"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/value"
)

type evalFunc func() (value.Value, error)

// compiler turns a syntax tree into closures over blackboard entries.
type compiler struct {
	board *blackboard.Board
	enums Enums
}

func (c compiler) sequence(statements []*expr) evalFunc {
	if len(statements) == 1 {
		return c.compile(statements[0])
	}
	steps := make([]evalFunc, len(statements))
	for i, s := range statements {
		steps[i] = c.compile(s)
	}
	return func() (v value.Value, err error) {
		for _, step := range steps {
			if v, err = step(); err != nil {
				break
			}
		}
		return v, err
	}
}

func (c compiler) compile(e *expr) evalFunc {
	switch {
	case e.op == tokNumber, e.op == tokString:
		return constant(e.literal)
	case e.op == tokName:
		return c.variable(e.name)
	case e.op.assigns():
		return c.assignment(e)
	case e.op.compares():
		return c.comparison(e)
	case e.op == tokQuestion:
		return c.conditional(e)
	case e.left == nil:
		return c.prefix(e)
	}
	return c.infix(e)
}

func constant(v value.Value) evalFunc { return func() (value.Value, error) { return v, nil } }

func (c compiler) variable(name string) evalFunc {
	if n, ok := c.enums[name]; ok {
		return constant(value.Real(float64(n)))
	}
	ref := c.board.Resolve(name)
	return func() (value.Value, error) {
		if v := ref.Peek(); !v.IsEmpty() {
			return v, nil
		}
		v, err := ref.Load()
		if err == nil && v.IsEmpty() && !ref.Exists() {
			err = fmt.Errorf("the key %q has %w", name, blackboard.ErrNoValue)
		}
		return v, err
	}
}

// explain adds to the error of an operator the key that had no value, if its
// operands name one.
func (c compiler) explain(e *expr, err error) error {
	for _, operand := range []*expr{e.left, e.right} {
		if operand == nil || operand.op != tokName {
			continue
		}
		if _, enum := c.enums[operand.name]; !enum && c.board.Get(operand.name).IsEmpty() {
			return fmt.Errorf("the key %q has %w", operand.name, blackboard.ErrNoValue)
		}
	}
	return fmt.Errorf("operator %s: %w", e.op, err)
}

func (c compiler) prefix(e *expr) evalFunc {
	operand := c.compile(e.right)
	return func() (value.Value, error) {
		v, err := operand()
		if err != nil {
			return v, err
		}
		if v, err = applyPrefix(e.op, v); err != nil {
			return v, c.explain(e, err)
		}
		return v, nil
	}
}

func (c compiler) infix(e *expr) evalFunc {
	left, right, op := c.compile(e.left), c.compile(e.right), e.op
	var joined *joiner
	return func() (value.Value, error) {
		l, err := left()
		if err != nil {
			return l, err
		}
		r, err := right()
		if err != nil {
			return r, err
		}
		if x, ok := l.Number(); ok && op <= tokDiv {
			if y, ok := r.Number(); ok {
				return value.Real(arithmetic(op, x, y)), nil
			}
		}
		if joins(op, l, r) {
			if joined == nil {
				joined = new(joiner)
			}
			l, err = joined.join(l, r)
		} else {
			l, err = applyInfix(op, l, r)
		}
		if err != nil {
			return l, c.explain(e, err)
		}
		return l, nil
	}
}

func (c compiler) comparison(e *expr) evalFunc {
	type link struct {
		*expr
		operand evalFunc
	}
	first := c.compile(e.left)
	var links []link
	for ; e != nil; e = e.next {
		links = append(links, link{e, c.compile(e.right)})
	}
	return func() (value.Value, error) {
		l, err := first()
		if err != nil {
			return l, err
		}
		for _, link := range links {
			r, err := link.operand()
			if err != nil {
				return r, err
			}
			holds, err := c.enums.compare(link.op, l, r)
			if err != nil {
				return r, c.explain(link.expr, err)
			}
			if !holds {
				return truth(false), nil
			}
			l = r
		}
		return truth(true), nil
	}
}

func (c compiler) conditional(e *expr) evalFunc {
	condition, yes, no := c.compile(e.left), c.compile(e.right), c.compile(e.next)
	return func() (value.Value, error) {
		v, err := condition()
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
			return v, c.explain(e, err)
		case x != 0:
			return yes()
		}
		return no()
	}
}

func (c compiler) assignment(e *expr) evalFunc {
	if e.left.op != tokName {
		return func() (value.Value, error) { return value.Value{}, errors.New(notAssignable) }
	}
	target := &assignment{op: e.op, ref: c.board.Resolve(e.left.name), enums: c.enums}
	operand := c.compile(e.right)
	return func() (value.Value, error) {
		if target.ref.Peek().IsEmpty() && !target.ref.Exists() {
			if e.op != tokDefine {
				return value.Value{}, fmt.Errorf("the key %q does not exist; create it with :=", e.left.name)
			}
			if err := target.ref.Declare(nil); err != nil {
				return value.Value{}, err
			}
		}
		v, err := operand()
		if err != nil {
			return v, err
		}
		if v.IsEmpty() {
			return v, c.explain(&expr{op: e.op, right: e.right}, blackboard.ErrNoValue)
		}
		return target.assign(v)
	}
}
