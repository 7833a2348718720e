//go:build ros2 || cyclone

package native

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// echoes are the pauses after which watchers are told again of the last
// change: a library announces a peer before it has matched it, and not after.
var echoes = [...]time.Duration{2 * time.Millisecond, 20 * time.Millisecond, 200 * time.Millisecond, 2 * time.Second}

// restFactor keeps the watchers to a fifth of a core while a fleet is discovered.
const restFactor = 4

// graph tells watchers of changes. It has a goroutine of its own, so that they delay no message.
type graph struct {
	generation atomic.Uint64
	changedAt  atomic.Pointer[time.Time]
	signal     chan struct{}
	stopped    chan struct{}

	mu       sync.Mutex
	watchers []*watcher
}

type watcher struct {
	changed func()
	stopped atomic.Bool
}

func newGraph(refresh func()) *graph {
	g := &graph{signal: make(chan struct{}, 1), stopped: make(chan struct{})}
	g.generation.Store(1)
	go g.run(refresh)
	return g
}

func (g *graph) changed() {
	g.changedAt.Store(new(time.Now()))
	g.generation.Add(1)
	g.wake()
}

// wake has the watchers told.
func (g *graph) wake() {
	select {
	case g.signal <- struct{}{}:
	default:
	}
}

func (g *graph) stop() { close(g.stopped) }

func (g *graph) watch(changed func()) (stop func()) {
	w := &watcher{changed: changed}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.watchers = append(g.watchers, w)
	return func() { w.stopped.Store(true) }
}

func (g *graph) run(refresh func()) {
	var echo <-chan time.Time
	for echoed := 0; ; {
		select {
		case <-g.stopped:
			return
		case <-g.signal:
			echoed = 0
		case <-echo:
			echoed++
		}
		start := time.Now()
		refresh()
		g.generation.Add(1)
		g.notify()
		time.Sleep(min(restFactor*time.Since(start), time.Second))
		if echo = nil; echoed < len(echoes) {
			echo = time.After(echoes[echoed])
		}
	}
}

func (g *graph) notify() {
	g.mu.Lock()
	g.watchers = slices.DeleteFunc(g.watchers, func(w *watcher) bool { return w.stopped.Load() })
	watchers := slices.Clone(g.watchers)
	g.mu.Unlock()
	for _, w := range watchers {
		if !w.stopped.Load() {
			w.changed()
		}
	}
}
