package clock

import (
	"container/heap"
	"sync"
	"time"
)

// Manual is a clock that moves only when told to. Due calls run on the
// goroutine that moves it, in order of deadline and then of arming, which makes
// everything driven by it repeatable.
type Manual struct {
	mu      sync.Mutex
	now     time.Time
	armed   uint64
	pending timerHeap
}

// NewManual returns a clock that stands at start.
func NewManual(start time.Time) *Manual { return &Manual{now: start} }

// Now returns the time the clock stands at.
func (m *Manual) Now() time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.now
}

// AfterFunc calls f when the clock has been advanced by d.
func (m *Manual) AfterFunc(d time.Duration, f func()) Timer {
	t := &manualTimer{clock: m, call: f, index: -1}
	t.Reset(d)
	return t
}

// Advance moves the clock on by d and makes every call that falls due,
// including those that the calls themselves arm.
func (m *Manual) Advance(d time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	end := m.now.Add(d)
	for len(m.pending) > 0 && !m.pending[0].due.After(end) {
		t := heap.Pop(&m.pending).(*manualTimer)
		m.moveTo(t.due)
		m.callUnlocked(t.call)
	}
	m.moveTo(end)
}

// Next returns how long it is until the next pending call, if there is one.
func (m *Manual) Next() (time.Duration, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.pending) == 0 {
		return 0, false
	}
	return max(0, m.pending[0].due.Sub(m.now)), true
}

func (m *Manual) moveTo(t time.Time) {
	if t.After(m.now) {
		m.now = t
	}
}

func (m *Manual) callUnlocked(f func()) {
	m.mu.Unlock()
	defer m.mu.Lock()
	f()
}

type manualTimer struct {
	clock *Manual
	call  func()
	due   time.Time
	order uint64
	index int // in the clock's heap, or -1
}

func (t *manualTimer) Stop() bool {
	t.clock.mu.Lock()
	defer t.clock.mu.Unlock()
	return t.disarm()
}

func (t *manualTimer) Reset(d time.Duration) bool {
	m := t.clock
	m.mu.Lock()
	defer m.mu.Unlock()
	wasArmed := t.disarm()
	m.armed++
	t.due, t.order = m.now.Add(max(0, d)), m.armed
	heap.Push(&m.pending, t)
	return wasArmed
}

func (t *manualTimer) disarm() bool {
	if t.index < 0 {
		return false
	}
	heap.Remove(&t.clock.pending, t.index)
	return true
}

type timerHeap []*manualTimer

func (h timerHeap) Len() int { return len(h) }

func (h timerHeap) Less(i, j int) bool {
	if c := h[i].due.Compare(h[j].due); c != 0 {
		return c < 0
	}
	return h[i].order < h[j].order
}

func (h timerHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *timerHeap) Push(x any) {
	t := x.(*manualTimer)
	t.index = len(*h)
	*h = append(*h, t)
}

func (h *timerHeap) Pop() any {
	last := len(*h) - 1
	t := (*h)[last]
	(*h)[last] = nil
	*h = (*h)[:last]
	t.index = -1
	return t
}
