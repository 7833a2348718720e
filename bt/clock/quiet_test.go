package clock_test

import (
	"math"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bt_executor/bt/clock"
)

func TestQuietCallsEveryTimerAndNoneEarly(t *testing.T) {
	quiet := clock.Quiet()
	never := quiet.AfterFunc(math.MaxInt64, func() { t.Error("called centuries early") })
	defer never.Stop()
	var calls sync.WaitGroup
	for i := range 200 {
		calls.Add(1)
		go func() {
			began, wait := quiet.Now(), time.Duration(i%20-2)*time.Millisecond
			quiet.AfterFunc(wait, func() {
				defer calls.Done()
				assert.GreaterOrEqual(t, time.Since(began), wait)
			})
		}()
	}
	calls.Wait()
}

func TestQuietTimersStopAndReset(t *testing.T) {
	called := make(chan struct{})
	timer := clock.Quiet().AfterFunc(time.Hour, func() { called <- struct{}{} })
	assert.True(t, timer.Stop())
	assert.False(t, timer.Stop())
	assert.False(t, timer.Reset(time.Hour))
	assert.True(t, timer.Reset(time.Millisecond))
	<-called
	assert.False(t, timer.Reset(0))
	<-called
	assert.False(t, timer.Stop())
}

func TestQuietGoesOnWhileACallBlocks(t *testing.T) {
	meeting, met := make(chan int), make(chan int)
	clock.Quiet().AfterFunc(0, func() { met <- <-meeting })
	clock.Quiet().AfterFunc(time.Millisecond, func() { meeting <- 7 })
	assert.Equal(t, 7, <-met)
}
