package script

import (
	"strings"

	"bt_executor/bt/value"
)

// expr is a node of the syntax tree. A prefix operator has only a right
// operand. A conditional is left ? right : next. In a chain of comparisons,
// next is the following link, which has no left operand of its own.
type expr struct {
	op                token
	slot              int32 // of a name, or of the joiner of an operator that can join strings
	left, right, next *expr
	literal           value.Value
}

// How tightly operators bind.
const (
	powerAssign = iota + 1
	powerConditional
	powerOr
	powerAnd
	powerCompare
	powerBitOr
	powerBitAnd
	powerAdd
	powerMul
	powerPrefix
)

func (t token) power() int {
	switch {
	case t.assigns():
		return powerAssign
	case t.compares():
		return powerCompare
	}
	return infixPowers[t]
}

var infixPowers = [tokCount]int{
	tokQuestion: powerConditional, tokOr: powerOr, tokAnd: powerAnd,
	tokBitOr: powerBitOr, tokBitXor: powerBitOr, tokBitAnd: powerBitAnd,
	tokAdd: powerAdd, tokSub: powerAdd, tokConcat: powerAdd, tokMul: powerMul, tokDiv: powerMul,
}

const notAssignable = "only a key can be assigned to"

type parser struct {
	lexer
	depth   int
	program *Program
	slots   map[string]int32
	spare   []expr
}

// node takes a node from a block, whose size it guesses from the text that is left.
func (p *parser) node(op token) *expr {
	if len(p.spare) == 0 {
		p.spare = make([]expr, min(256, 2+(len(p.source)-p.start)/5))
	}
	e := &p.spare[0]
	e.op, p.spare = op, p.spare[1:]
	return e
}

// reserveJoiner gives a slot to a finished operator that may join strings.
func (p *parser) reserveJoiner(e *expr) {
	if e.op == tokConcat || (e.op == tokAdd || e.op == tokAddAssign) && e.right.op != tokNumber {
		e.slot = p.program.joins
		p.program.joins++
	}
}

func (p *parser) slotOf(name string) int32 {
	slot, ok := p.slots[name]
	if !ok {
		slot = int32(len(p.program.names))
		p.slots[name], p.program.names = slot, append(p.program.names, name)
	}
	return slot
}

func (p *parser) statements() []*expr {
	var statements []*expr
	for p.advance(); p.tok != tokEnd; {
		statements = append(statements, p.expression(powerAssign))
		for p.tok == tokSemicolon {
			p.advance()
		}
	}
	if statements == nil {
		p.fail("the script is empty")
	}
	return statements
}

// expression parses operators that bind at least as tightly as power.
func (p *parser) expression(power int) *expr {
	if p.depth++; p.depth > MaxDepth {
		p.fail("the script is over the nesting limit of %d", MaxDepth)
	}
	defer func() { p.depth-- }()
	left := p.operand()
	for p.tok.power() >= power {
		e, at := p.node(p.tok), p.start
		e.left = left
		p.advance()
		switch {
		case e.op.assigns():
			p.checkTarget(left, at)
			e.right = p.expression(powerAssign)
			p.reserveJoiner(e)
			return e
		case e.op == tokQuestion:
			e.right = p.expression(powerAssign)
			p.expect(tokColon)
			e.next = p.expression(powerConditional)
			return e
		}
		e.right = p.expression(e.op.power() + 1)
		p.reserveJoiner(e)
		for link := e; e.op.compares() && p.tok.compares(); link = link.next {
			link.next = p.node(p.tok)
			p.advance()
			link.next.right = p.expression(powerCompare + 1)
		}
		left = e
	}
	return left
}

func (p *parser) checkTarget(target *expr, at int) {
	if target.op != tokName {
		p.program.flaws = append(p.program.flaws, &SyntaxError{at, notAssignable})
	} else if name := p.program.names[target.slot]; strings.ContainsAny(name, ".[") {
		p.fail("cannot assign to %s: fields are read-only", name)
	}
}

// foreignWords gives this language's spelling of words from others.
var foreignWords = map[string]string{"and": "&&", "or": "||", "not": "!", "True": "true", "False": "false"}

func (p *parser) operand() *expr {
	if p.tok == tokOpen {
		p.advance()
		e := p.expression(powerAssign)
		p.expect(tokClose)
		return e
	}
	e, text := p.node(p.tok), p.text()
	switch p.tok {
	case tokSub, tokNot, tokComplement:
		p.advance()
		e.right = p.expression(powerPrefix)
		return e
	case tokString:
		e.literal = value.String(text[1 : len(text)-1])
	case tokNumber:
		var err error
		e.literal, err = value.ParseNumber(text)
		if err != nil || e.literal.Kind() == value.KindReal && !strings.ContainsAny(text, ".eE") {
			p.fail("the number %.40s is out of range", text)
		}
	case tokName:
		if text == "true" || text == "false" {
			e.op, e.literal = tokNumber, truth(text == "true")
		} else {
			e.slot = p.slotOf(text)
		}
		if own := foreignWords[text]; own != "" {
			p.program.flaws = append(p.program.flaws, &SyntaxError{p.start, text + " is read as a key; write " + own})
		}
	default:
		p.fail("expected a value, found %s", p.found())
	}
	p.advance()
	return e
}

func (p *parser) expect(t token) {
	if p.tok != t {
		p.fail("expected '%s', found %s", t, p.found())
	}
	p.advance()
}

func (p *parser) found() string {
	if p.tok == tokEnd {
		return "the end of the script"
	}
	return "'" + p.text() + "'"
}
