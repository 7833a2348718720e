//go:build ros2 || cyclone

package native

import (
	"sync"
	"sync/atomic"
	"time"

	"bt_executor/rosbridge/transport"
)

// settleTime keeps a client unready just after it has matched a server, which
// matches it a little later. A request that comes in between is dropped, and
// DDS takes 100 ms or more to send it again.
const settleTime = 5 * time.Millisecond

type client struct {
	endpoint
	requester Requester
	readyIn   atomic.Uint64             // the graph's generation in which it was found ready
	settledAt atomic.Pointer[time.Time] // nil while no server is matched

	mu      sync.Mutex // held across Request, so that a reply cannot come before its entry
	pending map[int64]func([]byte)
}

func (n *node) Client(at transport.Endpoint) (transport.Client, error) {
	c := &client{pending: map[int64]func([]byte){}}
	if err := attach(n, &c.endpoint, bounded(at), &c.requester, n.driver.Requester, c.take); err != nil {
		return nil, err
	}
	n.graph.changed()
	return c, nil
}

func (c *client) Ready() (bool, error) {
	if !c.enter() {
		return false, nil
	}
	defer c.leave()
	generation := c.node.graph.generation.Load()
	if c.readyIn.Load() == generation {
		return true, nil
	}
	if matched, err := c.requester.Ready(); !matched {
		c.settledAt.Store(nil)
		return false, err
	}
	if !c.hasSettled() {
		return false, nil
	}
	c.readyIn.Store(generation)
	return true, nil
}

// hasSettled counts from the graph's last change, since the match is no newer than that.
func (c *client) hasSettled() bool {
	at := c.settledAt.Load()
	if at == nil {
		at = new(c.node.graph.changedAt.Load().Add(settleTime))
		c.settledAt.Store(at)
		if wait := time.Until(*at); wait > 0 {
			time.AfterFunc(wait, c.node.graph.wake)
		}
	}
	return !time.Now().Before(*at)
}

func (c *client) Call(request []byte, reply func(response []byte)) (forget func(), err error) {
	if err := checkCDR(request); err != nil {
		return nil, err
	}
	if !c.enter() {
		return nil, errClosed
	}
	defer c.leave()
	c.mu.Lock()
	defer c.mu.Unlock()
	sequence, err := c.requester.Request(request)
	if err != nil {
		return nil, err
	}
	c.pending[sequence] = reply
	return func() { c.claim(sequence) }, nil
}

func (c *client) claim(sequence int64) (reply func([]byte)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	reply = c.pending[sequence]
	delete(c.pending, sequence)
	return reply
}

func (c *client) take() func() {
	sequence, response := c.requester.Take()
	if response == nil {
		return nil
	}
	return func() {
		if reply := c.claim(sequence); reply != nil {
			reply(response)
		}
	}
}
