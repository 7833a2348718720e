package clock_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bt_executor/bt/clock"
)

func TestManualCallsInOrderOfDeadlineThenOfArming(t *testing.T) {
	m := clock.NewManual(time.Unix(0, 0))
	var calls []string
	after := func(seconds time.Duration, name string) clock.Timer {
		return m.AfterFunc(seconds*time.Second, func() { calls = append(calls, name+m.Now().UTC().Format("@5")) })
	}
	moved, stopped := after(1, "moved"), after(1, "stopped")
	after(2, "second")
	after(9, "late")
	m.AfterFunc(time.Second, func() { after(0, "nested") })
	assert.True(t, moved.Reset(2*time.Second))
	assert.True(t, stopped.Stop())
	assert.False(t, stopped.Stop())

	m.Advance(5 * time.Second)
	assert.Equal(t, []string{"nested@1", "second@2", "moved@2"}, calls)
	next, pending := m.Next()
	assert.True(t, pending)
	assert.Equal(t, 4*time.Second, next)
}
