package bt

import (
	"context"
	"sync"
	"sync/atomic"
)

// inbox is the part of a tree that other goroutines touch.
type inbox struct {
	woken    atomic.Bool
	signal   chan struct{} // has room for one
	visits   chan func()
	hasPosts atomic.Bool

	mu     sync.Mutex
	posts  []func()
	closed bool
}

// Wake asks for a tick as soon as possible. Any goroutine may call it; it never
// blocks, and calls that come together cause one tick.
func (t *Tree) Wake() {
	if !t.inbox.woken.Swap(true) {
		t.Nudge()
	}
}

// Yield asks for another tick straight after this one, for a node that returns
// Running only to let the rest of the tree react.
func (n *Node) Yield() { n.tree.yielded = true }

// Woken reports whether a tick was asked for since it was last called: by Wake,
// by Yield or by a deadline. It is for callers that tick by hand.
func (t *Tree) Woken() bool {
	woken := t.yielded
	t.yielded = false
	return t.inbox.woken.Load() && t.inbox.woken.Swap(false) || woken
}

// Post has f called on the ticking goroutine before the next tick, even during
// a pause, or at the latest by Close. It wakes the tree. Any goroutine may call
// it. It returns false, and f is never called, if the tree is closed.
func (t *Tree) Post(f func()) bool {
	in := &t.inbox
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed {
		return false
	}
	in.posts = append(in.posts, f)
	in.hasPosts.Store(true)
	t.Wake()
	return true
}

// Visit calls f on the ticking goroutine while [Tree.Run] waits between ticks,
// without causing one, so that a viewer can look at the tree. Any goroutine may
// call it. It returns true once f has returned, and false if ctx ends before f
// can be called or if f panics.
func (t *Tree) Visit(ctx context.Context, f func()) bool {
	done := make(chan error, 1)
	select {
	case t.inbox.visits <- func() { done <- t.attempt(f) }:
		return <-done == nil
	case <-ctx.Done():
		return false
	}
}

// runPosts runs what was posted before it was called. If one function panics,
// the others stay posted.
func (in *inbox) runPosts() {
	in.mu.Lock()
	count := len(in.posts)
	in.mu.Unlock()
	for range count {
		in.takePost()()
	}
}

func (in *inbox) takePost() func() {
	in.mu.Lock()
	defer in.mu.Unlock()
	f := in.posts[0]
	in.posts[0] = nil
	in.posts = in.posts[1:]
	in.hasPosts.Store(len(in.posts) > 0)
	return f
}

func (in *inbox) close() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.closed = true
}
