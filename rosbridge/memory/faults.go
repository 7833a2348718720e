package memory

import (
	"math/rand/v2"
	"slices"
	"time"

	"bt_executor/rosbridge/transport"
)

// Kind is what a packet carries.
type Kind uint8

// The kinds of packet.
const (
	Message Kind = iota
	Request
	Response
)

// Packet is bytes on their way to one receiver.
type Packet struct {
	Kind     Kind
	Name     string // of the topic or service
	From, To transport.Identity
	CDR      []byte
}

// Fate is what happens to a packet. The zero value delivers it at once.
type Fate struct {
	Lost   bool
	Delay  time.Duration // unequal delays reorder packets
	Repeat time.Duration // if positive, a copy arrives this long after the first
}

// SetFaults has decide choose the fate of every packet from now on; nil ends
// that. decide is called with the network locked, so it must not use it.
func (n *Network) SetFaults(decide func(Packet) Fate) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.faults = decide
}

// Noise describes a bad link.
type Noise struct {
	Loss, Duplication float64 // chances, from 0 to 1
	MaxDelay          time.Duration
}

// Faults returns an argument for [Network.SetFaults] that draws fates from r.
func (z Noise) Faults(r *rand.Rand) func(Packet) Fate {
	delay := func() time.Duration { return time.Duration(r.Int64N(int64(z.MaxDelay) + 1)) }
	return func(Packet) Fate {
		fate := Fate{Lost: r.Float64() < z.Loss, Delay: delay()}
		if r.Float64() < z.Duplication {
			fate.Repeat = 1 + delay()
		}
		return fate
	}
}

// Kill ends the node without a goodbye, as SIGKILL does. It falls silent at
// once, and stays on the graph for the [Lease].
func (t *Transport) Kill() {
	t.net.mu.Lock()
	defer t.net.mu.Unlock()
	t.stop()
	t.disconnect()
}

// Disconnect cuts the node off from all others. Reliable traffic is held back
// until [Transport.Reconnect]. After the [Lease] it is dropped, and the two
// sides leave each other's graph.
func (t *Transport) Disconnect() {
	t.net.mu.Lock()
	defer t.net.mu.Unlock()
	t.disconnect()
}

func (t *Transport) disconnect() {
	if !t.cut {
		t.cut = true
		t.lease = t.net.after(Lease, t.expire)
	}
}

func (t *Transport) expire() {
	if !t.cut {
		return
	}
	n := t.net
	t.expired = true
	n.held = slices.DeleteFunc(n.held, func(d delivery) bool { return !d.from.node.sees(d.to.node) })
	if t.closed {
		t.leave()
	}
	n.graphChanged()
}

// Reconnect heals the partition that [Transport.Disconnect] made.
func (t *Transport) Reconnect() {
	n := t.net
	n.mu.Lock()
	defer n.mu.Unlock()
	if !t.cut || t.closed {
		return
	}
	t.lease.Stop()
	rediscovered := t.expired
	t.cut, t.expired = false, false
	held := n.held
	n.held = nil
	for _, d := range held {
		n.send(d)
	}
	if rediscovered {
		t.exchangeLatched()
		n.graphChanged()
	}
}

func (t *Transport) exchangeLatched() {
	for _, e := range t.endpoints {
		for _, o := range e.others() {
			switch {
			case o.node == t:
			case e.sender:
				e.replayTo(o)
			default:
				o.replayTo(e)
			}
		}
	}
}
