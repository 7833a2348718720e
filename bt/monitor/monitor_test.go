package monitor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
	"bt_executor/bt/monitor"
)

func TestAddressIsLoopbackUnlessAHostIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"80": "127.0.0.1:80", " :80 ": "127.0.0.1:80", "0": "127.0.0.1:0", "0.0.0.0:80": "0.0.0.0:80", "[::1]:80": "[::1]:80", "LocalHost:80": "LocalHost:80",
	} {
		address, err := monitor.ParseAddress(text)
		require.NoError(t, err)
		assert.Equal(t, want, address.String())
		assert.Equal(t, text != "0.0.0.0:80", address.IsLoopback(), text)
	}
	for _, text := range []string{"", "true", "65536", "-1", "robot", "http://robot:80", "::1"} {
		_, err := monitor.ParseAddress(text)
		assert.Error(t, err, text)
	}
}

func TestTapThatNobodyFollowsIsBoundedAndCatchesUp(t *testing.T) {
	h := bttest.New(t, `<Fallback><Repeat num_cycles="600000"><AlwaysSuccess/></Repeat><Sleep msec="1"/></Fallback>`)
	all := 0
	h.Tree.Observe(func(*bt.Node, bt.Status, bt.Status) { all++ })
	tap := monitor.NewTap(h.Tree)
	for h.Tick() == bt.Running {
	}
	tap.End(monitor.Ending{Status: "SUCCESS"})
	tap.End(monitor.Ending{Status: "too late"})

	kept, lost, last := 0, 0, map[int32]bt.Status{}
	ending := tap.Follow(func(batch monitor.Batch) {
		if lost += batch.Lost; batch.Lost == 0 {
			kept += len(batch.Transitions)
		}
		for _, change := range batch.Transitions {
			last[change.UID] = change.Status
		}
	})
	assert.Equal(t, "SUCCESS", ending.Status)
	assert.Positive(t, lost)
	assert.Equal(t, all, kept+lost)
	assert.Equal(t, map[int32]bt.Status{1: bt.Idle, 2: bt.Idle, 3: bt.Idle}, last)
}

func BenchmarkTap(b *testing.B) {
	h := bttest.New(b, `<Sequence><AlwaysSuccess/><AlwaysSuccess/></Sequence>`)
	tap := monitor.NewTap(h.Tree)
	go tap.Follow(func(monitor.Batch) {})
	defer tap.End(monitor.Ending{})
	for b.Loop() {
		_, _ = h.Tree.Tick()
	}
}
