//go:build ros2 || cyclone

package native

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"bt_executor/rosbridge/transport"
)

// endpoint is the life of one handle.
type endpoint struct {
	gate
	node      *node
	handle    Handle
	bell      *Bell
	draining  sync.Mutex // keeps the callbacks in order
	lastRing  time.Time
	batch     atomic.Pointer[time.Timer] // unmutes the bell
	lastReply atomic.Pointer[time.Time]
	settled   sync.Once
	destroyed sync.Once
}

// attach makes the handle of e. If take is given, it is called for as long as
// the handle has data, and returns the callback to run for what it took.
func attach[H Handle](n *node, e *endpoint, at transport.Endpoint, handle *H,
	create func(transport.Endpoint, *Bell) (H, error), take func() (deliver func()),
) (err error) {
	if !n.enter() {
		return errClosed
	}
	defer n.leave()
	e.node, e.bell = n, n.belfry.hang()
	n.handles.Lock()
	*handle, err = create(at, e.bell)
	n.handles.Unlock()
	if err != nil {
		n.belfry.takeDown(e.bell)
		return fmt.Errorf("%s (%s): %w", at.Name, at.Type, err)
	}
	e.handle = *handle
	n.alive.Add(1)
	n.mu.Lock()
	n.endpoints[e] = struct{}{}
	n.mu.Unlock()
	if take != nil {
		e.bell.onRing(func(events int) {
			e.drain(events, take)
			if at.QoS.Slack > 0 {
				e.pace(at.QoS.Slack)
			}
		})
	}
	return nil
}

// drain takes at least once for each event: on Fast DDS a reply meant for
// another client counts as an event, and is taken as nothing.
func (e *endpoint) drain(events int, take func() func()) {
	e.draining.Lock()
	defer e.draining.Unlock()
	for left := turn; e.enter(); left-- {
		if left == 0 {
			e.bell.ring(max(events, 1))
			e.leave()
			return
		}
		e.node.taking.Lock()
		deliver := take()
		e.node.taking.Unlock()
		e.leave()
		events--
		if deliver != nil {
			deliver()
		} else if events <= 0 {
			return
		}
	}
}

// pace mutes the bell for a while if it has rung twice in quick succession.
func (e *endpoint) pace(slack time.Duration) {
	previous := e.lastRing
	e.lastRing = time.Now()
	if e.lastRing.Sub(previous) > slack*3/2 || !e.enter() {
		return
	}
	defer e.leave()
	if e.bell.mute() {
		e.batch.Store(time.AfterFunc(slack, func() {
			if e.enter() {
				defer e.leave()
				e.bell.unmute()
			}
		}))
	}
}

// Close leaves the handle to be destroyed in the background, since that may wait for a peer.
func (e *endpoint) Close() error {
	if e.close() {
		go func() {
			e.settle(time.Now().Add(flushLimit))
			e.destroy()
		}()
	}
	return nil
}

// settle waits for the handle's users, and for what they wrote to leave.
func (e *endpoint) settle(deadline time.Time) {
	e.settled.Do(func() {
		e.users.Wait()
		if w, ok := e.handle.(Writer); ok {
			w.Flush(max(0, time.Until(deadline)))
		}
		if last := e.lastReply.Load(); last != nil {
			time.Sleep(replyGrace - time.Since(*last))
		}
	})
}

func (e *endpoint) destroy() {
	e.destroyed.Do(func() {
		n := e.node
		n.handles.Lock()
		e.handle.Destroy()
		n.handles.Unlock()
		n.belfry.takeDown(e.bell)
		n.mu.Lock()
		delete(n.endpoints, e)
		n.mu.Unlock()
		n.alive.Done()
	})
}

// checkCDR keeps from the library what it would read past the end of.
func checkCDR(cdr []byte) error {
	if len(cdr) <= HeaderSize {
		return fmt.Errorf("%d bytes are too few for a message", len(cdr))
	}
	return nil
}
