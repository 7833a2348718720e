package memory

import (
	"io"

	"bt_executor/rosbridge/transport"
)

// Client opens a service for calling.
func (t *Transport) Client(e transport.Endpoint) (transport.Client, error) {
	c := &endpoint{Endpoint: e, sender: true}
	if err := t.add(c, true); err != nil {
		return nil, err
	}
	return c, nil
}

// Serve answers a service.
func (t *Transport) Serve(e transport.Endpoint, handle func(request []byte, reply func(response []byte) error)) (io.Closer, error) {
	s := &endpoint{Endpoint: e, handle: handle}
	if err := t.add(s, true); err != nil {
		return nil, err
	}
	return s, nil
}

// Ready reports whether a server is matched.
func (e *endpoint) Ready() (bool, error) { return e.Matched() > 0, nil }

// Call sends a request to every matched server. The first response counts.
func (e *endpoint) Call(request []byte, reply func(response []byte)) (forget func(), err error) {
	n := e.node.net
	n.mu.Lock()
	defer n.mu.Unlock()
	if e.closed {
		return nil, errClosed
	}
	c := &call{client: e, reply: reply}
	for _, s := range e.channel.receivers {
		if e.matches(s) {
			n.send(delivery{kind: Request, from: e, to: s, cdr: request, consume: func(cdr []byte) { c.serve(s, cdr) }})
		}
	}
	return c.forget, nil
}

type call struct {
	client *endpoint
	reply  func([]byte) // nil once answered or forgotten
}

func (c *call) serve(server *endpoint, request []byte) {
	n := server.node.net
	n.unlocked(func() {
		server.handle(request, func(response []byte) error {
			n.mu.Lock()
			defer n.mu.Unlock()
			if server.closed {
				return errClosed
			}
			n.send(delivery{kind: Response, from: server, to: c.client, cdr: response, consume: c.answer})
			return nil
		})
	})
}

func (c *call) answer(response []byte) {
	if reply := c.reply; reply != nil {
		c.reply = nil
		c.client.node.net.unlocked(func() { reply(response) })
	}
}

func (c *call) forget() {
	n := c.client.node.net
	n.mu.Lock()
	defer n.mu.Unlock()
	c.reply = nil
}
