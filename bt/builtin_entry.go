package bt

import (
	"errors"
	"fmt"
	"strings"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/value"
)

func entrySpecs() []*Spec {
	return []*Spec{
		{
			ID: "SetBlackboard", Kind: KindAction, Doc: "Writes a literal, or the value of another key, to a key.",
			Ports: []Port{
				{Name: "value", Need: Expected, Doc: "What to write."},
				{Name: "output_key", Need: Expected, Doc: "The name of the key, without braces."},
			},
			New: newSetBlackboard,
		},
		Action("UnsetBlackboard", "Removes a key.", unsetBlackboard{}),
		Action("WasEntryUpdated", "Succeeds if a key was written since this node last looked.", wasUpdated{}),
		Decorator("SkipUnlessUpdated", "Runs its child if a key was written since it last looked, and is skipped if not.",
			ifUpdated{otherwise: Skipped}),
		Decorator("WaitValueUpdate", "Runs its child once a key has been written since it last looked.",
			ifUpdated{otherwise: Running}),
	}
}

// source is a port that a built-in node reads with no conversion.
type source struct {
	ref     blackboard.Ref
	keyed   bool
	seen    uint64
	literal value.Value
}

func (s *source) bind(c *Config, name string) {
	b := c.binding(name)
	*s = source{ref: b.ref, keyed: b.key != "", literal: b.literal}
}

func (s *source) changed() bool {
	seen := s.seen
	s.seen = s.ref.Version()
	return s.seen != seen
}

// namedKey is the key whose name a port gives.
type namedKey struct {
	name string
	ref  blackboard.Ref
}

func (k *namedKey) resolve(n *Node, port *In[string]) (blackboard.Ref, error) {
	name, err := port.Get()
	if err == nil && (name != k.name || k.ref.Entry() == nil) {
		k.name, k.ref = name, n.Blackboard().Resolve(name)
	}
	return k.ref, err
}

type setBlackboard struct {
	from source
	key  In[string]
	to   namedKey
}

func newSetBlackboard(c *Config) (Behavior, error) {
	s := new(setBlackboard)
	s.from.bind(c, "value")
	if a, _ := c.Attr("value"); a.Value == "=" { // here it does not stand for {=}
		s.from = source{literal: value.String(a.Value)}
	}
	s.key.bind(c, "output_key")
	if s.key.given && s.key.key == "" {
		s.to = namedKey{s.key.val, c.Key("output_key", s.key.val, DirOut)}
	}
	return s, nil
}

func (s *setBlackboard) Tick(n *Node) (Status, error) {
	to, err := s.to.resolve(n, &s.key)
	switch {
	case err != nil:
		return Failure, err
	case !s.from.keyed && s.from.literal.IsEmpty():
		return Failure, &portError{"value", ErrNoValue}
	case !s.from.keyed:
		return Success, to.Copy(value.StringType, s.from.literal)
	}
	from := s.from.ref
	v, err := from.Load()
	switch {
	case err != nil:
		return Failure, err
	case !v.IsEmpty():
		return Success, to.Copy(from.Entry().Type(), v)
	case !from.Exists():
		return Failure, fmt.Errorf("the key %q does not exist", from.Entry().Key())
	case !to.Exists():
		err = to.Declare(from.Entry().Type())
	}
	status, _ := n.Fail("the key to copy has no value")
	return status, err
}

type unsetBlackboard struct {
	Key In[string] `port:"key,expected" doc:"The name of the key, without braces."`

	target namedKey
}

func (u *unsetBlackboard) Init(c *Config) error {
	if strings.HasPrefix(u.Key.val, "@") {
		c.Warnf("key", "no-effect", "as in BehaviorTree.CPP, UnsetBlackboard does not remove a key that is written with @")
	}
	return nil
}

func (u *unsetBlackboard) Tick(n *Node) (Status, error) {
	ref, err := u.target.resolve(n, &u.Key)
	if err == nil && !strings.HasPrefix(u.target.name, "@") {
		ref.Unset()
	}
	return Success, err
}

// watch notices writes to a key.
type watch struct {
	Entry In[value.Value] `port:"entry,required" doc:"The key to watch, with or without braces."`

	ref    blackboard.Ref
	writes uint64
}

func (w *watch) Init(c *Config) error {
	if w.ref = w.Entry.ref; w.Entry.key != "" || w.Entry.err != nil {
		return w.Entry.err
	}
	if w.Entry.val.Str() == "" {
		return &portError{"entry", errors.New("it names no key")}
	}
	w.ref = c.Key("entry", w.Entry.val.Str(), DirIn)
	return nil
}

func (w *watch) updated() bool {
	if !w.ref.Exists() {
		return false
	}
	before := w.writes
	w.writes = w.ref.Writes()
	return w.writes != before
}

type wasUpdated struct{ watch }

func (w *wasUpdated) Tick(*Node) (Status, error) { return StatusOf(w.updated()), nil }

type ifUpdated struct {
	watch
	otherwise Status
}

func (u *ifUpdated) Tick(n *Node) (Status, error) {
	if n.Child().status != Running && !u.updated() {
		return u.otherwise, nil
	}
	return n.Child().Tick(), nil
}
