package ports

import (
	"fmt"
	"strings"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/bt/script"
	"bt_executor/bt/value"
	"bt_executor/msgs"
)

// Test is a script that judges a message.
type Test struct {
	Source   string
	script   *script.Script
	subject  blackboard.Ref
	last     *msgs.Message
	usesKeys bool
}

// NewTest compiles source, in which key stands for a message of type t, the names of
// t's constants for their values and other names for the node's keys. Mistakes are
// reported at the attribute attr. A blank source gives nil, which every message passes.
func NewTest(c *bt.Config, attr, source, key string, t *msgs.Type) *Test {
	if strings.TrimSpace(source) == "" {
		return nil
	}
	board := blackboard.New(c.Node().Blackboard())
	board.SetLiteral(key, "")
	usesKeys := false
	if program, err := script.Parse(source); err == nil {
		for _, use := range program.Uses(nil) {
			name, _ := value.SplitPath(use.Name)
			if constant, ok := t.Constant(name); ok {
				board.SetLiteral(name, fmt.Sprint(constant))
			} else if name != key {
				board.Remap(name, name)
				usesKeys = true
			}
			usesKeys = usesKeys || use.Write
		}
	}
	test := &Test{Source: source, script: c.ScriptOn(board, attr, source), subject: board.Resolve(key), usesKeys: usesKeys}
	if test.script != nil {
		if err := CheckFields(source, key, t); err != nil {
			c.Errorf(attr, "unknown-field", "%s: %v", attr, err)
		}
	}
	return test
}

// CheckFields checks that a script parses, and that t has the fields which it reads of key.
func CheckFields(source, key string, t *msgs.Type) error {
	program, err := script.Parse(source)
	if err != nil {
		return err
	}
	for _, use := range program.Uses(nil) {
		if field, ok := strings.CutPrefix(use.Name, key+"."); ok {
			if _, err := t.Path(strings.TrimSuffix(field, ".length")); err != nil {
				return err
			}
		}
	}
	return nil
}

// IsPure reports whether the script reads nothing but the message, and writes nothing.
func (t *Test) IsPure() bool { return t == nil || !t.usesKeys }

// Passes reports whether the script holds for m.
func (t *Test) Passes(m *msgs.Message) (bool, error) {
	if t == nil {
		return true, nil
	}
	if m != t.last {
		t.last = m
		if err := t.subject.Set(value.Of(m)); err != nil {
			return false, err
		}
	}
	return t.script.Test()
}
