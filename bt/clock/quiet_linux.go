package clock

import (
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Quiet returns a clock like [System] whose timers cost a sleeping process less.
// A timer of Go's own wakes the poller twice, as that counts whole milliseconds,
// and has the runtime's monitor spin until it has run. These share one timer of
// the kernel and one goroutine, which last as long as the process.
func Quiet() Clock { return sharedQuiet() }

var sharedQuiet = sync.OnceValue(func() Clock {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return System{}
	}
	q := &quiet{fd: fd, queue: NewManual(time.Now())}
	go q.listen(os.NewFile(uintptr(fd), "timer"))
	return q
})

type quiet struct {
	System
	fd int

	mu    sync.Mutex
	queue *Manual   // stands where the alarm last rang
	alarm time.Time // what fd is set to; zero if nothing
}

func (q *quiet) AfterFunc(d time.Duration, f func()) Timer {
	t := quietTimer{q, &manualTimer{clock: q.queue, call: func() { go f() }, index: -1}}
	t.Reset(d)
	return t
}

func (q *quiet) listen(alarm *os.File) {
	var rings [8]byte
	for {
		_, _ = alarm.Read(rings[:]) // cannot fail: the file is never closed
		q.mu.Lock()
		q.queue.Advance(time.Since(q.queue.Now()))
		q.alarm = time.Time{}
		q.setAlarm()
		q.mu.Unlock()
	}
}

// setAlarm makes the kernel's timer follow the head of the queue.
func (q *quiet) setAlarm() {
	var due time.Time
	var setting unix.ItimerSpec // zero stops the timer
	if next, pending := q.queue.Next(); pending {
		due = q.queue.Now().Add(next)
		setting.Value = unix.NsecToTimespec(int64(min(max(time.Until(due), 1), 24*time.Hour))) // 32-bit seconds hold a day
	}
	if !due.Equal(q.alarm) {
		q.alarm = due
		_ = unix.TimerfdSettime(q.fd, 0, &setting, nil) // cannot fail: the setting is in range
	}
}

type quietTimer struct {
	clock  *quiet
	queued Timer
}

func (t quietTimer) Stop() bool {
	t.clock.mu.Lock()
	defer t.clock.mu.Unlock()
	defer t.clock.setAlarm()
	return t.queued.Stop()
}

func (t quietTimer) Reset(d time.Duration) bool {
	t.clock.mu.Lock()
	defer t.clock.mu.Unlock()
	defer t.clock.setAlarm()
	return t.queued.Reset(time.Now().Add(d).Sub(t.clock.queue.Now()))
}
