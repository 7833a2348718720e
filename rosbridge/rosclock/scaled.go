package rosclock

import (
	"math"
	"time"

	"bt_executor/bt/clock"
)

// Scaled returns a clock that starts at base's time and runs speed times as fast.
func Scaled(base clock.Clock, speed float64) clock.Clock {
	if speed == 1 {
		return base
	}
	return scaled{base, base.Now(), speed}
}

type scaled struct {
	base  clock.Clock
	start time.Time
	speed float64
}

func (s scaled) Now() time.Time {
	return s.start.Add(scale(s.base.Now().Sub(s.start), s.speed))
}

func (s scaled) AfterFunc(d time.Duration, f func()) clock.Timer {
	return convertedTimer{s.base.AfterFunc(s.toBase(d), f), s.toBase}
}

func (s scaled) toBase(d time.Duration) time.Duration { return scale(d, 1/s.speed) }

// scale rounds up, so that a timer never fires before its time, and saturates.
func scale(d time.Duration, factor float64) time.Duration {
	return time.Duration(min(math.Ceil(float64(d)*factor), 1<<62))
}
