//go:build ros2 || cyclone

package native

import (
	"bytes"
	"errors"
	"io"
	"sync"
	"time"

	"bt_executor/rosbridge/transport"
)

const (
	// matchLimit is how long a reply is kept for a client whose reader is not matched.
	matchLimit = 10 * time.Second
	matchPoll  = 2 * time.Millisecond
	// knownLimit bounds the memory of clients: each ros2 command is a new one.
	knownLimit = 256
)

// service answers known clients at once. A new client's request can arrive
// before its reader is matched, so its first replies are left to a goroutine,
// which may wait.
type service struct {
	endpoint
	responder Responder

	mu      sync.Mutex
	known   map[[16]byte]bool
	backlog map[[16]byte][]response
}

type response struct {
	id  RequestID
	cdr []byte
}

func (n *node) Serve(at transport.Endpoint, handle func([]byte, func([]byte) error)) (io.Closer, error) {
	s := &service{known: map[[16]byte]bool{}, backlog: map[[16]byte][]response{}}
	take := func() func() {
		id, request := s.responder.Take()
		if request == nil {
			return nil
		}
		return func() { handle(request, func(cdr []byte) error { return s.reply(id, cdr) }) }
	}
	if err := attach(n, &s.endpoint, bounded(at), &s.responder, n.driver.Responder, take); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *service) reply(id RequestID, cdr []byte) error {
	if err := checkCDR(cdr); err != nil {
		return err
	}
	if !s.enter() {
		return errClosed
	}
	defer s.leave()
	s.mu.Lock()
	known := s.known[id.Client]
	s.mu.Unlock()
	if known {
		if err := s.respond(response{id, cdr}); !errors.Is(err, ErrUnmatched) {
			return err
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.known, id.Client) // if it was, it is back from a partition
	queue, greeting := s.backlog[id.Client]
	s.backlog[id.Client] = append(queue, response{id, bytes.Clone(cdr)})
	if !greeting {
		s.users.Go(func() { s.greet(id.Client) })
	}
	return nil
}

func (s *service) respond(r response) error {
	s.lastReply.Store(new(time.Now()))
	return s.responder.Respond(r.id, r.cdr)
}

// greet sends a new client's backlog, in order.
func (s *service) greet(client [16]byte) {
	deadline := time.Now().Add(matchLimit)
	for {
		batch := s.nextBatch(client)
		if len(batch) == 0 {
			return
		}
		for _, r := range batch {
			for errors.Is(s.respond(r), ErrUnmatched) {
				if time.Now().After(deadline) || !s.enter() {
					s.mu.Lock()
					delete(s.backlog, client)
					s.mu.Unlock()
					return
				}
				s.leave()
				time.Sleep(matchPoll)
			}
		}
	}
}

// nextBatch empties a client's backlog. When there is none, the client becomes known.
func (s *service) nextBatch(client [16]byte) []response {
	s.mu.Lock()
	defer s.mu.Unlock()
	batch := s.backlog[client]
	s.backlog[client] = nil
	if len(batch) == 0 {
		delete(s.backlog, client)
		if len(s.known) >= knownLimit {
			clear(s.known)
		}
		s.known[client] = true
	}
	return batch
}
