package memory

import (
	"bytes"

	"bt_executor/rosbridge/transport"
)

// Publisher opens a topic for writing.
func (t *Transport) Publisher(e transport.Endpoint) (transport.Publisher, error) {
	p := &endpoint{Endpoint: e, sender: true}
	if err := t.add(p, false); err != nil {
		return nil, err
	}
	return p, nil
}

// Subscribe reads a topic.
func (t *Transport) Subscribe(e transport.Endpoint, receive func(cdr []byte)) (transport.Subscription, error) {
	s := &endpoint{Endpoint: e, receive: func(cdr []byte) {
		t.net.unlocked(func() { receive(cdr) })
	}}
	if err := t.add(s, false); err != nil {
		return nil, err
	}
	return s, nil
}

// Publish sends cdr to every matched subscription.
func (e *endpoint) Publish(cdr []byte) error {
	e.node.net.mu.Lock()
	defer e.node.net.mu.Unlock()
	if e.closed {
		return errClosed
	}
	if e.QoS.TransientLocal {
		e.latched = append(e.latched, bytes.Clone(cdr))
		if depth := e.QoS.Depth; depth > 0 && len(e.latched) > depth {
			e.latched = e.latched[1:]
		}
	}
	for _, s := range e.channel.receivers {
		e.publishTo(s, cdr)
	}
	return nil
}

func (e *endpoint) publishTo(s *endpoint, cdr []byte) {
	if e.matches(s) {
		e.node.net.send(delivery{kind: Message, from: e, to: s, cdr: cdr, consume: s.receive})
	}
}

// replayTo gives a newly matched subscription what publisher e has latched.
func (e *endpoint) replayTo(s *endpoint) {
	if s.QoS.TransientLocal && !e.closed {
		for _, cdr := range e.latched {
			e.publishTo(s, cdr)
		}
	}
}
