package bt_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
	"bt_executor/bt/clock"
)

func TestATimerOnlyWakesAndTheHaltHappensInTheTick(t *testing.T) {
	h := bttest.New(t, `<Timeout msec="100"><Drive/></Timeout>`, bttest.Leaf("Drive", "R"))
	h.Tick()
	h.Clock.Advance(99 * time.Millisecond)
	assert.False(t, h.Tree.Woken())
	assert.Equal(t, []bt.Detail{{Name: "time left", Value: time.Millisecond}}, h.Tree.Root().Details())
	h.Clock.Advance(time.Millisecond)
	assert.True(t, h.Tree.Woken())
	assert.Equal(t, []string{"Drive.start"}, h.Calls())
	assert.Equal(t, bt.Failure, h.Tick())
	assert.Equal(t, []string{"Drive.halted"}, h.Calls())

	h.Tick()
	h.Halt()
	_, pending := h.Clock.Next()
	assert.False(t, pending, "a halted tree leaves no timer")
}

type jumpingClock struct {
	*clock.Manual
	now time.Time
}

func (c *jumpingClock) Now() time.Time { return c.now }

func TestTreeTimeIgnoresTheStartOfAClockAndJumpsBack(t *testing.T) {
	c := &jumpingClock{Manual: clock.NewManual(time.Time{})}
	tree, _ := build(t, `<Sleep msec="3000"/>`, bt.Options{Clock: c})
	for _, step := range []struct {
		reading time.Time
		want    bt.Status
	}{
		{time.Time{}, bt.Running}, {time.Unix(500, 0), bt.Running}, {time.Unix(502, 0), bt.Running},
		{time.Unix(7, 0), bt.Running}, {time.Unix(8, 0), bt.Success},
	} {
		c.now = step.reading
		status, err := tree.Tick()
		require.NoError(t, err)
		assert.Equal(t, step.want, status, step.reading)
	}
}

func TestPauseStopsActionsAndKeepsThePlace(t *testing.T) {
	h := bttest.New(t, `<Timeout msec="100"><Sequence><Done/><Drive _skipIf="skip" _onHalted="halted := 1"/></Sequence></Timeout>`,
		bttest.Leaf("Done", "S"), bttest.Leaf("Drive", "R"))
	h.Set("skip", false)
	h.Tick()
	require.NoError(t, h.Tree.Pause())
	require.NoError(t, h.Tree.Pause())
	assert.Equal(t, bt.Running, h.Run(time.Minute))
	assert.Equal(t, []string{"Done.start", "Drive.start", "Drive.halted"}, h.Calls())
	assert.Nil(t, h.Get("halted"))

	h.Set("skip", true)
	require.NoError(t, h.Tree.Resume())
	assert.Equal(t, bt.Running, h.Run(10*time.Millisecond))
	assert.Equal(t, []string{"Drive.start", "Drive.running"}, h.Calls())

	require.NoError(t, h.Tree.Pause())
	h.Halt()
	assert.Equal(t, []string{"Drive.halted"}, h.Calls(), "once, for the pause")
	assert.EqualValues(t, 1, h.Get("halted"))
}

func TestObserversSeeEachChange(t *testing.T) {
	h := bttest.New(t, `<Sequence><A _skipIf="true"/><A name="B"/></Sequence>`, bttest.Leaf("A", "RS"))
	var seen []string
	remove := h.Tree.Observe(func(n *bt.Node, from, to bt.Status) { seen = append(seen, fmt.Sprint(n.Name(), " ", from, ">", to)) })
	h.Run(time.Second)
	remove()
	h.Tick()
	assert.Equal(t, []string{
		"Sequence IDLE>RUNNING", "A IDLE>SKIPPED", "B IDLE>RUNNING", "B RUNNING>SUCCESS",
		"A SKIPPED>IDLE", "B SUCCESS>IDLE", "Sequence RUNNING>SUCCESS", "Sequence SUCCESS>IDLE",
	}, seen)
}

func TestHooksHoldAndReplace(t *testing.T) {
	h := bttest.New(t, `<Parallel><A _post="posts += 1"/></Parallel>`, bttest.Leaf("A", "SSR"))
	h.Set("posts", 0)
	before, after := bt.Running, bt.Running
	h.Tree.Nodes()[1].SetHooks(bt.Hooks{
		Before: func(*bt.Node) bt.Status { return before },
		After: func(_ *bt.Node, result bt.Status) bt.Status {
			return map[bool]bt.Status{true: result, false: after}[after == bt.Idle]
		},
	})
	assert.Equal(t, bt.Running, h.Tick())
	assert.Empty(t, h.Calls())

	before = bt.Idle
	assert.Equal(t, bt.Running, h.Run(time.Second))
	after = bt.Idle
	assert.Equal(t, bt.Success, h.Tick())
	assert.Equal(t, []string{"A.start"}, h.Calls())
	assert.EqualValues(t, 1, h.Get("posts"))

	after = bt.Running
	h.Tick()
	h.Halt()
	assert.Equal(t, []string{"A.start"}, h.Calls(), "a held result is dropped without a halt")

	after = bt.Failure
	assert.Equal(t, bt.Failure, h.Tick())
	assert.Equal(t, []string{"A.start", "A.halted"}, h.Calls())

	before, after = bt.Success, bt.Idle
	assert.Equal(t, bt.Success, h.Tick())
	assert.Empty(t, h.Calls())
}

func TestNodesShareAttachmentsAndAreClosedLastFirst(t *testing.T) {
	var closed []string
	spec := &bt.Spec{ID: "A", New: func(c *bt.Config) (bt.Behavior, error) {
		count := bt.Attach(c.Tree(), func() *int { return new(int) })
		*count++
		prefix, _ := bt.Attached[string](c.Tree())
		name := fmt.Sprint(prefix, *count)
		c.OnClose(func() { closed = append(closed, name) })
		return bt.TickFunc(func(*bt.Node) (bt.Status, error) { return bt.Success, nil }), nil
	}}
	opts := bt.Options{Attachments: []any{"node"}}
	tree, _ := build(t, `<Sequence><A/><A/></Sequence>`, opts, spec)
	tree.Post(func() { closed = append(closed, "posted") })
	require.NoError(t, tree.Close())
	require.NoError(t, tree.Close())
	assert.Equal(t, []string{"posted", "node2", "node1"}, closed)

	closed = nil
	tree, _ = build(t, `<Sequence><A/><Unknown/></Sequence>`, opts, spec)
	assert.Nil(t, tree)
	assert.Equal(t, []string{"node1"}, closed)
}
