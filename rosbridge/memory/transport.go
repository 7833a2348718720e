package memory

import (
	"errors"
	"slices"

	"bt_executor/bt/clock"
	"bt_executor/rosbridge/transport"
)

var errClosed = errors.New("the endpoint is closed")

// Transport is one node's connection to a [Network].
type Transport struct {
	net *Network
	id  transport.Identity

	endpoints []*endpoint
	closed    bool
	cut       bool        // nothing passes between it and other nodes
	expired   bool        // cut for longer than the lease, so off the graph
	lease     clock.Timer // runs while cut
}

var _ transport.Transport = (*Transport)(nil)

// sees reports whether o is on t's graph.
func (t *Transport) sees(o *Transport) bool { return t == o || !t.expired && !o.expired }

// reaches reports whether bytes pass between t and o.
func (t *Transport) reaches(o *Transport) bool { return t == o || !t.cut && !o.cut }

// Publishers lists the publishers of a topic.
func (t *Transport) Publishers(topic string) ([]transport.Peer, error) {
	return t.peers(channelKey{name: topic}, func(c *channel) []*endpoint { return c.senders })
}

// ServiceTypes returns the types under which a service is served.
func (t *Transport) ServiceTypes(service string) ([]string, error) {
	servers, err := t.peers(channelKey{name: service, service: true}, func(c *channel) []*endpoint { return c.receivers })
	var types []string
	for _, s := range servers {
		types = append(types, s.Type)
	}
	slices.Sort(types)
	return slices.Compact(types), err
}

func (t *Transport) peers(key channelKey, side func(*channel) []*endpoint) ([]transport.Peer, error) {
	t.net.mu.Lock()
	defer t.net.mu.Unlock()
	if t.closed {
		return nil, errClosed
	}
	c := t.net.channels[key]
	if c == nil {
		return nil, nil
	}
	var peers []transport.Peer
	for _, e := range side(c) {
		if t.sees(e.node) {
			peers = append(peers, transport.Peer{GID: e.gid, Type: e.Type, QoS: e.QoS})
		}
	}
	return peers, nil
}

// WatchGraph calls changed after endpoints appear or go away.
func (t *Transport) WatchGraph(changed func()) (stop func()) {
	n := t.net
	n.mu.Lock()
	defer n.mu.Unlock()
	w := &watcher{node: t, changed: changed}
	if !t.closed {
		n.watchers = append(n.watchers, w)
	}
	return func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.stopWatchers(func(o *watcher) bool { return o == w })
	}
}

// Close takes the node off the graph. What it has written is still delivered.
func (t *Transport) Close() error {
	t.net.mu.Lock()
	defer t.net.mu.Unlock()
	t.stop()
	if !t.cut || t.expired {
		t.leave()
	}
	return nil
}

// stop ends the node's callbacks and writes.
func (t *Transport) stop() {
	t.closed = true
	for _, e := range t.endpoints {
		e.closed = true
	}
	t.net.stopWatchers(func(w *watcher) bool { return w.node == t })
}

// leave takes the node's endpoints off the graph.
func (t *Transport) leave() {
	for _, e := range t.endpoints {
		e.unlist()
	}
	t.endpoints = nil
}
