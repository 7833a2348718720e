//go:build !linux

package clock

// Quiet returns [System]. On Linux it returns a clock with cheaper timers.
func Quiet() Clock { return System{} }
