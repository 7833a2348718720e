package rosclock_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bt_executor/bt/clock"
	"bt_executor/rosbridge/rosclock"
)

func TestSimCountsOnlyTimeThatPassed(t *testing.T) {
	sim, fired := rosclock.NewSim(), false
	start := sim.Now()
	sim.AfterFunc(10*time.Second, func() { fired = true })
	for _, step := range []struct {
		why            string
		reading, total int64
	}{
		{"no time yet", 0, 0},
		{"the first reading", 1_700_000_000, 0},
		{"running", 1_700_000_004, 4},
		{"paused", 1_700_000_004, 4},
		{"a jump back", 50, 4},
		{"running again", 55, 9},
	} {
		sim.Set(time.Unix(step.reading, 0))
		assert.Equal(t, time.Duration(step.total)*time.Second, sim.Now().Sub(start), step.why)
		assert.Equal(t, step.reading, sim.Stamp().Unix(), step.why)
		assert.False(t, fired, step.why)
	}
	sim.Set(time.Unix(56, 0))
	assert.True(t, fired)
}

func TestSimFiresAPeriodicTimerOnceInALongJump(t *testing.T) {
	sim, calls := rosclock.NewSim(), 0
	var timer clock.Timer
	timer = sim.AfterFunc(time.Second, func() { calls++; timer.Reset(time.Second) })
	sim.Set(time.Unix(1, 0))
	sim.Set(time.Unix(1_000_000, 0))
	assert.Equal(t, 1, calls)
	sim.Set(time.Unix(1_000_001, 0))
	assert.Equal(t, 2, calls)
}

func TestScaled(t *testing.T) {
	base := clock.NewManual(time.Unix(100, 0))
	fast, calls := rosclock.Scaled(base, 10), 0
	timer := fast.AfterFunc(10*time.Second, func() { calls++ })
	base.Advance(999 * time.Millisecond)
	assert.Zero(t, calls)
	base.Advance(time.Millisecond)
	assert.Equal(t, 1, calls)
	assert.Equal(t, int64(110), fast.Now().Unix())
	timer.Reset(20 * time.Second)
	base.Advance(2 * time.Second)
	assert.Equal(t, 2, calls)

	rosclock.Scaled(base, 0.1).AfterFunc(math.MaxInt64, func() { calls++ })
	base.Advance(time.Hour)
	assert.Equal(t, 2, calls, "a very long wait must not overflow")
}
