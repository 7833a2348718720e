package groot2

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"bt_executor/bt"
)

// Silence is how long after a client's last request its hooks stop working.
const Silence = 5 * time.Second

// A hook's position, and its mode.
const (
	beforeTick, afterTick = 0, 1
	breakpoint, replace   = 0, 1
)

var errNoHook = errors.New("there is no such hook")

type hookKey struct {
	UID      int `json:"uid"`
	Position int `json:"position"`
}

type hook struct {
	hookKey
	Enabled bool      `json:"enabled"`
	Mode    int       `json:"mode"`
	Once    bool      `json:"once"`
	Result  bt.Status `json:"desired_status"`

	released bool
	heldIn   uint64 // the last tick in which it held its node
}

// hooks are those of the shown tree.
type hooks struct {
	all map[hookKey]*hook
	// held is the breakpoint that the client was told of. BehaviorTree.CPP stops at
	// one at a time, so others hold their nodes in silence until it is their turn.
	held *hook
}

func (h *hooks) clear() {
	clear(h.all)
	h.held = nil
}

func (h *hooks) disable() {
	for _, hook := range h.all {
		hook.Enabled = false
	}
}

func (h *hooks) dump() ([]byte, error) {
	list := slices.AppendSeq([]*hook{}, maps.Values(h.all))
	slices.SortFunc(list, func(a, b *hook) int { return cmp.Or(a.Position-b.Position, a.UID-b.UID) })
	return json.Marshal(list)
}

func (s *Server) insertHooks(ses *session, text []byte) error {
	if text = bytes.TrimSpace(text); !bytes.HasPrefix(text, []byte("[")) {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	var list []hook
	if err := json.Unmarshal(text, &list); err != nil {
		return err
	}
	for _, h := range list {
		if h.Position != beforeTick && h.Position != afterTick || h.Mode != breakpoint && h.Mode != replace {
			return fmt.Errorf("the hook on node %d has an unknown position or mode", h.UID)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if ses != s.shown && !ses.sameTree(s.shown) {
		return errors.New("the tree has changed")
	}
	for _, h := range list {
		switch old := s.hooks.all[h.hookKey]; {
		case h.UID < 1 || h.UID > len(ses.tree.Nodes()): // ignored, as BehaviorTree.CPP does
		case old != nil:
			h.heldIn = old.heldIn
			*old = h
		default:
			s.hooks.all[h.hookKey] = &h
			s.install(h.UID)
		}
	}
	return nil
}

// install has a node of the shown tree consult the server's hooks from its next tick on.
func (s *Server) install(uid int) {
	tree := s.shown.tree
	tree.Post(func() {
		tree.Nodes()[uid-1].SetHooks(bt.Hooks{
			Before: func(n *bt.Node) bt.Status { return s.decide(n, beforeTick) },
			After:  func(n *bt.Node, result bt.Status) bt.Status { return cmp.Or(s.decide(n, afterTick), result) },
		})
	})
}

func (s *Server) removeHook(text []byte) error {
	var key hookKey
	if err := json.Unmarshal(text, &key); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hooks.all[key] == nil {
		return errNoHook
	}
	delete(s.hooks.all, key)
	return nil
}

func (s *Server) release(text []byte) error {
	var order struct {
		hookKey
		Result bt.Status `json:"desired_status"`
		Remove bool      `json:"remove_when_done"`
	}
	if err := json.Unmarshal(text, &order); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	h := s.hooks.all[order.hookKey]
	if h == nil {
		return errNoHook
	}
	h.Result, h.Once, h.released = order.Result, h.Once || order.Remove, h.Mode == breakpoint
	s.shown.tree.Wake()
	return nil
}

// decide returns Running to hold a node, a result to impose, or Idle to leave it alone.
func (s *Server) decide(n *bt.Node, position int) bt.Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	h := s.hooks.all[hookKey{n.UID(), position}]
	if h == nil || !h.Enabled || s.clock.Now().Sub(s.heard) >= Silence {
		return bt.Idle
	}
	if h.Mode == breakpoint && !h.released {
		s.hold(h, n.Tree().Ticks())
		return bt.Running
	}
	if h.Mode == replace {
		s.announce(h.UID)
	}
	if h.released = false; s.hooks.held == h {
		s.hooks.held = nil
	}
	if h.Once {
		delete(s.hooks.all, h.hookKey)
	}
	if !h.Result.Done() {
		return bt.Idle
	}
	if h.Result == bt.Failure {
		_, _ = n.Fail("Groot2 made it fail")
	}
	return h.Result
}

func (s *Server) hold(h *hook, tick uint64) {
	// A breakpoint that missed a tick was halted, disabled or removed.
	if held := s.hooks.held; held == nil || held.heldIn+1 < tick {
		s.hooks.held = h
		s.announce(h.UID)
	}
	h.heldIn = tick
}

func (s *Server) announce(uid int) {
	s.sockets.publish(binary.LittleEndian.AppendUint32([]byte{protocol, 'N'}, rand.Uint32()), []byte(strconv.Itoa(uid)))
}
