//go:build ros2 || cyclone

package native

import (
	"time"

	"bt_executor/rosbridge/transport"
)

type publisher struct {
	endpoint
	writer Writer
}

func (n *node) Publisher(at transport.Endpoint) (transport.Publisher, error) {
	p := new(publisher)
	create := func(at transport.Endpoint, _ *Bell) (Writer, error) { return n.driver.Writer(at) }
	if err := attach(n, &p.endpoint, bounded(at), &p.writer, create, nil); err != nil {
		return nil, err
	}
	return p, nil
}

// bounded is an endpoint whose writer cannot block.
func bounded(at transport.Endpoint) transport.Endpoint {
	if at.QoS.Depth == 0 {
		at.QoS.Depth = writerDepth
	}
	return at
}

func (p *publisher) Publish(cdr []byte) error {
	if err := checkCDR(cdr); err != nil {
		return err
	}
	if !p.enter() {
		return errClosed
	}
	defer p.leave()
	return p.writer.Write(cdr)
}

func (p *publisher) Matched() int { return p.count(p.writer.Matched) }

func (e *endpoint) count(matched func() int) int {
	if !e.enter() {
		return 0
	}
	defer e.leave()
	return matched()
}

type subscription struct {
	endpoint
	reader Reader
	take   func() (deliver func())
}

func (n *node) Subscribe(at transport.Endpoint, receive func(cdr []byte)) (transport.Subscription, error) {
	s := new(subscription)
	s.take = func() func() {
		cdr := s.reader.Take()
		if cdr == nil {
			return nil
		}
		return func() { receive(cdr) }
	}
	if err := attach(n, &s.endpoint, at, &s.reader, n.driver.Reader, s.take); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *subscription) Matched() int { return s.count(s.reader.Matched) }

func (s *subscription) Postpone(d time.Duration) {
	if batch := s.batch.Load(); batch != nil && batch.Stop() {
		batch.Reset(d)
	}
}

func (s *subscription) CatchUp() {
	if !s.enter() {
		return
	}
	defer s.leave()
	for events := s.bell.missed(); events > 0; events = s.bell.missed() {
		s.drain(events, s.take) // which rings for what is left after its turn
	}
}
