// Package groot2 serves trees to Groot2, in version 2 of the protocol of
// BehaviorTree.CPP's Groot2Publisher: the tree, statuses, blackboards, recording
// and hooks.
//
// One [Server] lasts for many trees. A breakpoint holds its node as RUNNING and
// blocks nothing, so the guards above it, pauses and stops work while it is held.
package groot2

import (
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"bt_executor/bt"
	"bt_executor/bt/clock"
	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/btlog"
)

// DefaultPort is where Groot2 looks first.
const DefaultPort = 1667

// Server answers on one port, and announces breakpoints on the next. Of trees that
// run side by side it shows the oldest, and after the last has ended, that one.
type Server struct {
	address monitor.Address
	clock   clock.Clock
	sockets *sockets

	// mu is also taken by ticks, so it is never held during I/O.
	mu      sync.Mutex
	running []*session
	shown   *session
	id      uuid.UUID // changes when the shown tree is a different one
	heard   time.Time // the last request
	hooks   hooks
	tape    tape
}

// Listen starts a server. The clock times the client's silence and its recordings.
func Listen(address monitor.Address, clk clock.Clock) (*Server, error) {
	s := &Server{clock: clk, hooks: hooks{all: map[hookKey]*hook{}}}
	const attempts = 20 // at finding two free ports in a row
	var err error
	for range attempts {
		if s.sockets, s.address, err = listen(address); err == nil {
			s.sockets.serve(s.answer)
			return s, nil
		}
		if address.Port != 0 {
			break
		}
	}
	return nil, err
}

func listen(address monitor.Address) (*sockets, monitor.Address, error) {
	requests, address, err := address.Listen()
	if err != nil {
		return nil, address, err
	}
	if address.Port == math.MaxUint16 {
		return nil, address, errors.Join(errors.New("the next port is needed too, and there is none"), requests.Close())
	}
	notices, _, err := monitor.Address{Host: address.Host, Port: address.Port + 1}.Listen()
	if err != nil {
		return nil, address, errors.Join(err, requests.Close())
	}
	return newSockets(requests, notices), address, nil
}

// Address returns where the server answers.
func (s *Server) Address() monitor.Address { return s.address }

// Close drops the clients, and lets go of every node that is held.
func (s *Server) Close() {
	s.sockets.close()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hooks.clear()
}

// Watch offers a tree to clients. Call it, and end once the tree has been halted,
// on the goroutine that runs the tree.
func (s *Server) Watch(tree *bt.Tree) (end func(), err error) {
	if err := btlog.Fits(tree); err != nil {
		return nil, err
	}
	ses := newSession(tree)
	tree.Observe(func(n *bt.Node, from, to bt.Status) { s.observe(ses, n, from, to) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = append(s.running, ses)
	s.show(s.running[0])
	return func() { s.end(ses) }, nil
}

func (s *Server) end(ses *session) {
	ses.boards.Keep()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running = slices.DeleteFunc(s.running, func(other *session) bool { return other == ses }); len(s.running) > 0 {
		s.show(s.running[0])
	}
}

// show keeps the client's hooks and recording if the tree is the same one again.
func (s *Server) show(ses *session) {
	if ses == s.shown {
		return
	}
	if s.shown == nil || !ses.sameTree(s.shown) {
		s.id, s.tape = uuid.New(), tape{}
		s.hooks.clear()
	}
	s.shown, s.hooks.held = ses, nil
	for key, h := range s.hooks.all {
		h.released = false
		s.install(key.UID)
	}
}

func (s *Server) observe(ses *session, n *bt.Node, from, to bt.Status) {
	const idleAfter = 10 // plus the former status
	status := byte(to)
	if to == bt.Idle {
		status = idleAfter + byte(from)
	}
	s.mu.Lock()
	ses.statuses[n.UID()] = status
	if s.tape.on && ses == s.shown {
		s.tape.add(monitor.Transition{At: s.clock.Now().Sub(s.tape.start), UID: int32(n.UID()), Status: to})
	}
	s.mu.Unlock()
}

// session is one run of a tree.
type session struct {
	tree      *bt.Tree
	instances func() []*btlog.Instance
	xml       func() []byte
	boards    *monitor.Boards
	statuses  []byte // by UID; guarded by the server's mutex
}

func newSession(tree *bt.Tree) *session {
	return &session{
		tree: tree, boards: monitor.NewBoards(tree), statuses: make([]byte, len(tree.Nodes())+1),
		instances: sync.OnceValue(func() []*btlog.Instance { return btlog.Instances(tree) }),
		xml:       sync.OnceValue(func() []byte { return btlog.TreeXML(tree) }),
	}
}

// sameTree reports whether both trees were built from the same elements.
func (s *session) sameTree(other *session) bool {
	return slices.EqualFunc(s.tree.Nodes(), other.tree.Nodes(), func(a, b *bt.Node) bool { return a.Element() == b.Element() })
}
