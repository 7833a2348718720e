// Package script implements the scripting language of BehaviorTree.CPP, and
// adds reading the fields of a message, as in result.error_code == 0.
//
// [Parse] checks a script once. [Program.Bind] then resolves its names on a
// blackboard, so that running it looks up no name.
package script

import (
	"fmt"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/value"
)

// Limits on a script.
const (
	MaxSize   = 64 << 10 // bytes of source
	MaxDepth  = 256      // nested parentheses, conditionals and assignments
	MaxString = 16 << 20 // bytes of a string that a script builds
)

// Enums gives names to integers. In a script they hide keys of the same name.
type Enums map[string]int

// SyntaxError is a mistake in a script's text.
type SyntaxError struct {
	Offset  int // in bytes
	Message string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s (at character %d)", e.Message, e.Offset+1)
}

// Use is one mention of a name.
type Use struct {
	Name        string // as written, with any fields
	Read, Write bool
	// Creates marks :=, the only assignment that can make a key exist.
	Creates bool
}

// Program is a parsed script. It is immutable.
type Program struct {
	source     string
	statements []*expr
	flaws      []*SyntaxError
	names      []string // by slot
	joins      int32    // how many operators can join strings
}

// Parse checks the syntax of source. Its error is a [*SyntaxError].
func Parse(source string) (*Program, error) {
	if len(source) > MaxSize {
		return nil, &SyntaxError{MaxSize, fmt.Sprintf("the script is over the size limit of %d KiB", MaxSize>>10)}
	}
	program := &Program{source: source}
	p := parser{lexer: lexer{source: source}, program: program, slots: map[string]int32{}}
	if program.statements = p.statements(); p.err != nil {
		return nil, p.err
	}
	return program, nil
}

// Flaws returns what is well formed but fails whenever it runs, or all but certainly does.
func (p *Program) Flaws() []*SyntaxError { return p.flaws }

// Uses returns the names that the script reads and writes, in order of
// evaluation, without those of enums.
func (p *Program) Uses(enums Enums) []Use {
	var uses []Use
	var visit func(e *expr)
	visit = func(e *expr) {
		switch {
		case e == nil:
		case e.op == tokName:
			if _, ok := enums[p.names[e.slot]]; !ok {
				uses = append(uses, Use{Name: p.names[e.slot], Read: true})
			}
		case e.op.assigns() && e.left.op == tokName:
			visit(e.right)
			uses = append(uses, Use{Name: p.names[e.left.slot], Read: e.op > tokAssign, Write: true, Creates: e.op == tokDefine})
		default:
			visit(e.left)
			visit(e.right)
			visit(e.next)
		}
	}
	for _, s := range p.statements {
		visit(s)
	}
	return uses
}

// Script is a program bound to a blackboard. It is for one goroutine.
type Script struct {
	*Program
	board   *blackboard.Board
	slots   []slot
	enums   Enums
	joiners []joiner // made when first needed
}

// Bind returns a script that runs the program on board.
func (p *Program) Bind(board *blackboard.Board, enums Enums) *Script {
	s := &Script{Program: p, board: board, slots: make([]slot, len(p.names)), enums: enums}
	for i, name := range p.names {
		n, enum := enums[name]
		s.slots[i] = slot{board.Resolve(name), enum, n}
	}
	return s
}

// On returns a script for another use of the program, on the same goroutine.
// It is s itself if the two can share everything.
func (s *Script) On(board *blackboard.Board) *Script {
	if board == s.board && s.joins == 0 {
		return s
	}
	return s.Bind(board, s.enums)
}

// Eval runs the script and returns the value of its last statement.
func (s *Script) Eval() (v value.Value, err error) {
	for _, statement := range s.statements {
		if v, err = s.eval(statement); err != nil {
			return v, s.failed(err)
		}
	}
	return v, nil
}

// Test runs the script as a condition.
func (s *Script) Test() (bool, error) {
	v, err := s.Eval()
	if err != nil {
		return false, err
	}
	holds, err := v.Bool()
	if err != nil {
		if last := s.statements[len(s.statements)-1]; s.isUnset(last) {
			err = s.noValue(last)
		}
		return false, s.failed(err)
	}
	return holds, nil
}

func (s *Script) failed(err error) error { return fmt.Errorf("script %.200q: %w", s.source, err) }
