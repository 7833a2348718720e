// Package clock is the time that trees and ROS nodes are given, so that a
// simulator or a test can supply its own.
package clock

import "time"

// Clock tells the time and calls back later. It is safe for concurrent use.
type Clock interface {
	Now() time.Time
	// AfterFunc calls f once d has passed, and never before AfterFunc returns
	// on the calling goroutine. f must not block.
	AfterFunc(d time.Duration, f func()) Timer
}

// Timer is a pending call. Its methods mean what those of [time.Timer] do.
type Timer interface {
	Stop() bool
	Reset(d time.Duration) bool
}

// System is the machine's clock. Intervals measured on it are steady.
type System struct{}

// Now returns the current time.
func (System) Now() time.Time { return time.Now() }

// AfterFunc calls f on its own goroutine after d.
func (System) AfterFunc(d time.Duration, f func()) Timer { return time.AfterFunc(d, f) }

// Seconds returns a number of seconds as a duration of at most a century.
func Seconds(s float64) time.Duration {
	const century = 100 * 365 * 24 * 3600
	return time.Duration(min(max(s, -century), century) * float64(time.Second))
}
