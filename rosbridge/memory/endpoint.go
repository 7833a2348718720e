package memory

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"

	"bt_executor/rosbridge/transport"
)

type channelKey struct {
	name    string
	service bool
}

// channel is a topic or a service.
type channel struct {
	key       channelKey
	senders   []*endpoint // publishers or clients
	receivers []*endpoint // subscriptions or servers
}

// endpoint is a publisher, subscription, client or server.
type endpoint struct {
	transport.Endpoint
	node    *Transport
	channel *channel
	sender  bool
	gid     [16]byte
	closed  bool
	arrived int // deliveries so far, which tells how many are queued behind one

	latched [][]byte                         // of a publisher
	receive func([]byte)                     // of a subscription
	handle  func([]byte, func([]byte) error) // of a server
}

// add puts e on the graph.
func (t *Transport) add(e *endpoint, service bool) error {
	n := t.net
	n.mu.Lock()
	defer n.mu.Unlock()
	if t.closed {
		return errClosed
	}
	key := channelKey{e.Name, service}
	c := n.channels[key]
	if c == nil {
		c = &channel{key: key}
		n.channels[key] = c
	}
	n.lastGID++
	binary.BigEndian.PutUint64(e.gid[8:], n.lastGID)
	e.node, e.channel = t, c
	*e.side() = append(*e.side(), e)
	t.endpoints = append(t.endpoints, e)
	if !e.sender {
		for _, p := range c.senders {
			p.replayTo(e)
		}
	}
	n.graphChanged()
	return nil
}

func (e *endpoint) side() *[]*endpoint {
	if e.sender {
		return &e.channel.senders
	}
	return &e.channel.receivers
}

func (e *endpoint) others() []*endpoint {
	if e.sender {
		return e.channel.receivers
	}
	return e.channel.senders
}

// matches reports whether e and o, from the two sides of a channel, are connected.
func (e *endpoint) matches(o *endpoint) bool {
	offered, asked := e.QoS, o.QoS
	if !e.sender {
		offered, asked = asked, offered
	}
	return e.Type == o.Type && e.node.sees(o.node) &&
		(asked.BestEffort || !offered.BestEffort) &&
		(offered.TransientLocal || !asked.TransientLocal)
}

// Matched counts the endpoints that e is connected to.
// CatchUp has nothing to do: this transport holds nothing back.
func (*endpoint) CatchUp() {}

// Postpone has nothing to do either.
func (*endpoint) Postpone(time.Duration) {}

func (e *endpoint) Matched() int {
	e.node.net.mu.Lock()
	defer e.node.net.mu.Unlock()
	count := 0
	for _, o := range e.others() {
		if !e.closed && e.matches(o) {
			count++
		}
	}
	return count
}

// Close takes the endpoint off the graph.
func (e *endpoint) Close() error {
	t := e.node
	t.net.mu.Lock()
	defer t.net.mu.Unlock()
	if !e.closed {
		e.closed = true
		t.endpoints = without(t.endpoints, e)
		e.unlist()
	}
	return nil
}

func (e *endpoint) unlist() {
	n, c := e.node.net, e.channel
	*e.side() = without(*e.side(), e)
	if len(c.senders)+len(c.receivers) == 0 {
		delete(n.channels, c.key)
	}
	n.graphChanged()
}

func without(list []*endpoint, e *endpoint) []*endpoint {
	return slices.DeleteFunc(list, func(o *endpoint) bool { return o == e })
}

// delivery is bytes on their way from one endpoint to another.
type delivery struct {
	kind     Kind
	from, to *endpoint
	cdr      []byte
	consume  func(cdr []byte) // runs with the lock held
}

// send puts a copy of d's bytes on the wire, where faults befall them.
func (n *Network) send(d delivery) {
	d.cdr = transport.Copy(d.cdr)
	if !d.from.node.reaches(d.to.node) {
		if !d.to.QoS.BestEffort && !d.to.closed && d.from.node.sees(d.to.node) {
			n.held = append(n.held, d)
		}
		return
	}
	if n.faults == nil {
		n.arrive(d)
		return
	}
	fate := n.faults(Packet{Kind: d.kind, Name: d.to.Name, From: d.from.node.id, To: d.to.node.id, CDR: d.cdr})
	if fate.Lost {
		return
	}
	if fate.Repeat > 0 {
		again := d
		again.cdr = bytes.Clone(d.cdr)
		n.after(fate.Delay+fate.Repeat, func() { n.arrive(again) })
	}
	if fate.Delay > 0 {
		n.after(fate.Delay, func() { n.arrive(d) })
	} else {
		n.arrive(d)
	}
}

// arrive queues d at its receiver, which keeps only the newest Depth.
func (n *Network) arrive(d delivery) {
	to := d.to
	to.arrived++
	place := to.arrived
	n.post(func() {
		pushedOut := to.QoS.Depth > 0 && to.arrived-place >= to.QoS.Depth
		if !to.closed && !pushedOut {
			d.consume(d.cdr)
		}
	})
}
