//go:build ros2 || cyclone

package native

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"bt_executor/rosbridge/transport"
)

const (
	// flushLimit is how long a closing publisher waits for acknowledgements.
	flushLimit = 200 * time.Millisecond
	// replyGrace keeps a closing service alive behind its last reply, which
	// could otherwise be overtaken by the news that the service is gone.
	replyGrace = 50 * time.Millisecond
	// closeLimit bounds Close, since Cyclone lingers on each writer whose peer has died.
	closeLimit = 3 * time.Second
	// turn is how many messages an endpoint may deliver while others wait.
	turn = 64
)

var errClosed = errors.New("the endpoint or its node is closed")

// gate counts the users of a handle, so that it is destroyed only after the last.
type gate struct {
	mu    sync.Mutex
	shut  bool
	users sync.WaitGroup
}

func (g *gate) enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.shut {
		g.users.Add(1)
	}
	return !g.shut
}

func (g *gate) leave() { g.users.Done() }

// close refuses new users, and reports whether it was the first to.
func (g *gate) close() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	first := !g.shut
	g.shut = true
	return first
}

type node struct {
	gate   // of the driver
	driver Driver
	belfry *belfry
	graph  *graph

	handles sync.Mutex // held to make or destroy an endpoint
	taking  sync.Mutex // held for each Take

	mu        sync.Mutex
	endpoints map[*endpoint]struct{}
	alive     sync.WaitGroup // endpoints not yet destroyed
}

// Open makes a transport of a driver, which rings graphBell when the graph changes.
func Open(open func(graphBell *Bell) (Driver, error)) (transport.Transport, error) {
	tower, err := newBelfry()
	if err != nil {
		return nil, err
	}
	bell := tower.hang()
	driver, err := open(bell)
	if err != nil {
		tower.demolish()
		return nil, err
	}
	n := &node{driver: driver, belfry: tower, endpoints: map[*endpoint]struct{}{}}
	n.graph = newGraph(func() {
		if n.enter() {
			defer n.leave()
			driver.Refresh()
		}
	})
	bell.onRing(func(int) { n.graph.changed() })
	return n, nil
}

func (n *node) Publishers(topic string) ([]transport.Peer, error) {
	if !n.enter() {
		return nil, errClosed
	}
	defer n.leave()
	return n.driver.Publishers(topic)
}

func (n *node) ServiceTypes(service string) ([]string, error) {
	if !n.enter() {
		return nil, errClosed
	}
	defer n.leave()
	return n.driver.ServiceTypes(service)
}

func (n *node) WatchGraph(changed func()) (stop func()) { return n.graph.watch(changed) }

func (n *node) Close() error {
	if !n.close() {
		return nil
	}
	n.graph.stop()
	n.users.Wait()
	n.mu.Lock()
	endpoints := slices.Collect(maps.Keys(n.endpoints))
	n.mu.Unlock()
	for _, e := range endpoints {
		e.close()
	}

	destroyed := make(chan struct{})
	go func() {
		deadline := time.Now().Add(flushLimit)
		for _, e := range endpoints {
			e.settle(deadline)
		}
		for _, e := range endpoints {
			e.destroy()
		}
		n.alive.Wait()
		n.driver.Destroy()
		close(destroyed)
		n.belfry.demolish() // waits for the callback under way, which may be this Close's caller
	}()
	select {
	case <-destroyed:
	case <-time.After(closeLimit):
	}
	return nil
}
