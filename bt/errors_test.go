package bt_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
)

func leafOf(id string, tick bt.TickFunc) *bt.Spec {
	return &bt.Spec{ID: id, New: func(*bt.Config) (bt.Behavior, error) { return tick, nil }}
}

func assertAllIdle(t *testing.T, tree *bt.Tree) {
	t.Helper()
	for _, n := range tree.Nodes() {
		assert.Equal(t, bt.Idle, n.Status(), n.Path())
	}
}

func TestAnErrorHaltsTheWholeTreeAndNamesTheNode(t *testing.T) {
	for message, tick := range map[string]bt.TickFunc{
		"no gripper":                    func(*bt.Node) (bt.Status, error) { return bt.Success, errors.New("no gripper") },
		"panic: boom":                   func(*bt.Node) (bt.Status, error) { panic("boom") },
		"returned IDLE":                 func(*bt.Node) (bt.Status, error) { return bt.Idle, nil },
		"returned Status(200)":          func(*bt.Node) (bt.Status, error) { return 200, nil },
		"returned RUNNING, but it is a": func(*bt.Node) (bt.Status, error) { return bt.Running, nil },
	} {
		h := bttest.New(t, "<Fallback><Parallel><Drive/>\n<Inverter><Bad name='grip'/></Inverter></Parallel><Drive name='recover'/></Fallback>",
			leafOf("Bad", tick), bttest.Leaf("Drive", "R"))
		shown := map[*bt.Node]bt.Status{}
		h.Tree.Observe(func(n *bt.Node, _, to bt.Status) { shown[n] = to })
		flushed := false
		h.Tree.Post(func() { h.Tree.Defer(func() { flushed = true }) })

		_, err := h.Tree.Tick()
		require.ErrorContains(t, err, `test.xml:2:11: Bad "grip": `+message)
		failed, _ := errors.AsType[*bt.NodeError](err)
		assert.Equal(t, "grip", failed.Node.Name())
		assert.Equal(t, []string{"Drive.start", "Drive.halted"}, h.Calls(), "the Fallback must not handle an error")
		assert.True(t, flushed)
		assertAllIdle(t, h.Tree)
		for n, status := range shown {
			assert.Equal(t, bt.Idle, status, n.Path())
		}
	}
}

type faultyControl struct{}

func (faultyControl) Tick(n *bt.Node) (bt.Status, error) {
	n.Children()[0].Tick()
	panic("after the child")
}

func TestAPanicInAControlHaltsItsChildren(t *testing.T) {
	h := bttest.New(t, `<Faulty><Drive/></Faulty>`, bt.Control("Faulty", "", faultyControl{}), bttest.Leaf("Drive", "R"))
	shown := map[string]bt.Status{}
	h.Tree.Observe(func(n *bt.Node, _, to bt.Status) { shown[n.Name()] = to })
	_, err := h.Tree.Tick()
	assert.ErrorContains(t, err, "Faulty: panic: after the child")
	assert.Equal(t, []string{"Drive.start", "Drive.halted"}, h.Calls())
	assert.Equal(t, map[string]bt.Status{"Faulty": bt.Idle, "Drive": bt.Idle}, shown)
}

type stubborn struct{ halts *int }

func (stubborn) Tick(*bt.Node) (bt.Status, error) { return bt.Running, nil }

func (s stubborn) Halt(*bt.Node) {
	*s.halts++
	panic("cannot stop")
}

func TestHaltGoesOnPastErrorsAndHaltsEachNodeOnce(t *testing.T) {
	halts := 0
	h := bttest.New(t, `<Parallel><Stubborn/><Drive _onHalted="missing += 1"/>
		<TryCatch catch_on_halt="true"><Stubborn/><Script code="missing = 1"/></TryCatch><Stubborn/><Stubborn/><Drive name="last"/></Parallel>`,
		bt.Action("Stubborn", "", stubborn{&halts}), bttest.Leaf("Drive", "R"))
	h.Tick()
	err := h.Tree.Halt()
	assert.ErrorContains(t, err, "cannot stop")
	assert.ErrorContains(t, err, `_onHalted: script "missing += 1"`)
	assert.Equal(t, 4, halts)
	assert.Equal(t, []string{"Drive.start", "last.start", "Drive.halted", "last.halted"}, h.Calls())
	assertAllIdle(t, h.Tree)

	h.Halt()
	assert.Equal(t, 4, halts)
	assert.Empty(t, h.Calls())
}

func TestFailureNamesTheNodeThatDecided(t *testing.T) {
	blocked := leafOf("Blocked", func(n *bt.Node) (bt.Status, error) { return n.Failf("%s is blocked", n.Name()) })
	for xml, want := range map[string][2]string{
		`<Sequence><ForceSuccess><Blocked name="a"/></ForceSuccess><Blocked name="b"/></Sequence>`:               {"b", "b is blocked"},
		`<Fallback><Blocked name="a"/><Sequence><Blocked name="b"/></Sequence></Fallback>`:                       {"b", "b is blocked"},
		`<Inverter><Fallback><Blocked/><AlwaysSuccess/></Fallback></Inverter>`:                                   {"Inverter", "its child succeeded"},
		`<TryCatch><Blocked name="try"/><Blocked name="catch"/></TryCatch>`:                                      {"try", "try is blocked"},
		`<Timeout msec="20"><RetryUntilSuccessful num_attempts="-1"><Blocked/></RetryUntilSuccessful></Timeout>`: {"Timeout", "timed out after 20ms"},
		`<Sequence><ScriptCondition code="1 > 2"/></Sequence>`:                                                   {"ScriptCondition", "1 > 2 is false"},
		`<Sequence><Blocked _failureIf="true"/></Sequence>`:                                                      {"Blocked", "its _failureIf holds"},
		`<AlwaysFailure/>`: {"AlwaysFailure", ""},
	} {
		h := bttest.New(t, xml, blocked)
		require.Equal(t, bt.Failure, h.Run(bt.DefaultPeriod*5), xml)
		assert.Equal(t, want, [2]string{h.Tree.Failure().Name(), h.Tree.Failure().Reason()}, xml)
	}
}
