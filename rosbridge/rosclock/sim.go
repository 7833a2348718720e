// Package rosclock has the clocks that do not keep the machine's pace: one that
// follows a simulator's /clock, and one that runs at a multiple of another.
package rosclock

import (
	"sync"
	"time"

	"bt_executor/bt/clock"
)

var epoch = time.Unix(0, 0)

// Sim follows simulated time. As a [clock.Clock] it counts the simulated time
// that has passed: it stands still until readings come and while they pause,
// and neither the first reading nor a jump back moves it, so neither fires or
// prolongs a timer. [Sim.Stamp] is the reading itself.
type Sim struct {
	timers *clock.Manual

	mu     sync.Mutex
	stamp  time.Time
	passed time.Time
}

// NewSim returns a clock that has had no reading.
func NewSim() *Sim { return &Sim{timers: clock.NewManual(epoch), stamp: epoch, passed: epoch} }

// Set takes a reading of /clock and makes the calls that fall due. Zero is
// ROS's way to say that there is no time yet. Calls must not overlap.
func (s *Sim) Set(stamp time.Time) {
	if stamp.IsZero() {
		stamp = epoch
	}
	s.mu.Lock()
	var step time.Duration
	if s.stamp.After(epoch) {
		step = max(0, stamp.Sub(s.stamp))
	}
	s.stamp, s.passed = stamp, s.passed.Add(step)
	s.mu.Unlock()
	s.timers.Advance(step)
}

// Stamp returns the latest reading, or the Unix epoch before the first.
func (s *Sim) Stamp() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stamp
}

// Now returns the Unix epoch plus the simulated time that has passed.
func (s *Sim) Now() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.passed
}

// AfterFunc calls f at the first reading by which d has passed.
func (s *Sim) AfterFunc(d time.Duration, f func()) clock.Timer {
	return convertedTimer{s.timers.AfterFunc(s.fromPresent(d), f), s.fromPresent}
}

// fromPresent makes a timer that is armed during a step count from the step's
// end, so that a periodic one does not run through all of a long jump.
func (s *Sim) fromPresent(d time.Duration) time.Duration {
	return s.Now().Add(d).Sub(s.timers.Now())
}

// convertedTimer is a timer on another clock, whose durations differ from ours.
type convertedTimer struct {
	clock.Timer
	convert func(time.Duration) time.Duration
}

func (t convertedTimer) Reset(d time.Duration) bool { return t.Timer.Reset(t.convert(d)) }
