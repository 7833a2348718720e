// Package bttest runs a tree in a test, on a fake clock, with scripted leaves.
//
//	h := bttest.New(t, `<Timeout msec="500"><Drive/></Timeout>`, bttest.Leaf("Drive", "R"))
//	assert.Equal(t, bt.Failure, h.Run(time.Second))
package bttest

import (
	"strings"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/btxml"
	"bt_executor/bt/clock"
)

// T is the part of [testing.TB] that a Harness uses.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Harness drives one tree. Any error ends the test; to expect one, call the
// methods of Tree.
type Harness struct {
	Tree  *bt.Tree
	Clock *clock.Manual

	t     T
	calls *callLog
}

// New builds a tree with the built-in nodes and specs. The XML may be a whole
// file, or just the root node of one tree.
func New(t T, xml string, specs ...*bt.Spec) *Harness {
	t.Helper()
	return NewWith(t, xml, bt.Options{}, specs...)
}

// NewWith is New with a registry, a blackboard or substitutions. The clock of
// opts, if set, must be a [clock.Manual].
func NewWith(t T, xml string, opts bt.Options, specs ...*bt.Spec) *Harness {
	t.Helper()
	h := &Harness{t: t, calls: new(callLog)}
	if opts.Clock == nil {
		opts.Clock = clock.NewManual(time.Unix(1, 0))
	}
	h.Clock = opts.Clock.(*clock.Manual)
	opts.Attachments = append([]any{h.calls}, opts.Attachments...)
	if opts.Registry == nil {
		opts.Registry = bt.NewRegistry()
	}
	opts.Registry = opts.Registry.Clone()
	h.must(opts.Registry.Register(specs...))

	doc, problems := btxml.Parse("test.xml", []byte(Document(xml)), btxml.Options{})
	h.must(problems.Err())
	h.Tree, problems = bt.Build(doc, "", opts)
	h.must(problems.Err())
	t.Cleanup(func() { h.must(h.Tree.Close()) })
	return h
}

// Document returns xml as a whole file, wrapping it if it is only a node.
func Document(xml string) string {
	if strings.Contains(xml, "<root") {
		return xml
	}
	return `<root BTCPP_format="4"><BehaviorTree ID="Main">` + xml + `</BehaviorTree></root>`
}

func (h *Harness) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatalf("%v", err)
	}
}

// Tick ticks the tree exactly once.
func (h *Harness) Tick() bt.Status {
	h.t.Helper()
	status, err := h.Tree.Tick()
	h.must(err)
	return status
}

// Halt halts the tree.
func (h *Harness) Halt() {
	h.t.Helper()
	h.must(h.Tree.Halt())
}

// maxBurst is how many ticks Run gives a tree before time has to move.
const maxBurst = 1000

// Run ticks the tree as [bt.Tree.Run] would, but on the fake clock, until it
// ends or limit has passed. It returns the last status.
func (h *Harness) Run(limit time.Duration) bt.Status {
	h.t.Helper()
	for burst := 1; ; burst++ {
		h.Tree.Woken()
		if status := h.Tick(); status != bt.Running {
			return status
		}
		if burst < maxBurst && h.Tree.Woken() {
			continue
		}
		if limit <= 0 {
			return bt.Running
		}
		step := min(limit, bt.DefaultPeriod)
		if next, ok := h.Clock.Next(); ok {
			step = min(step, next)
		}
		h.Clock.Advance(step)
		limit, burst = limit-step, 0
	}
}

// Calls returns the calls of scripted leaves since it was last called, each as
// "name.tick", "name.start", "name.running" or "name.halted".
func (h *Harness) Calls() []string {
	calls := *h.calls
	*h.calls = nil
	return calls
}

// Get returns the value of a key as nil, a bool, an int64, a float64, a string
// or its object.
func (h *Harness) Get(key string) any { return h.Tree.Blackboard().Get(key).Any() }

// Set writes a key.
func (h *Harness) Set(key string, x any) {
	h.t.Helper()
	h.must(h.Tree.Blackboard().Set(key, x))
}
