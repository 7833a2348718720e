//go:build ros2 || cyclone

package native

/*
#include <stdlib.h>
#include <sys/eventfd.h>
#include "bell.h"

// A belfry is a lock-free stack of the bells that have rung.
typedef struct belfry {
  bell *rung;
  int fd;
} belfry;

static void ring(const void *arg, size_t events) {
  bell *b = (bell *)arg;
  if (events == 0 || __atomic_fetch_add(&b->events, events, __ATOMIC_SEQ_CST) != 0) return;
  belfry *tower = b->belfry;
  bell *top = __atomic_load_n(&tower->rung, __ATOMIC_SEQ_CST);
  do b->next = top;
  while (!__atomic_compare_exchange_n(&tower->rung, &top, b, 1, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  if (top == NULL) eventfd_write(tower->fd, 1);
}

static void ring_bell(bell *b, size_t events) { ring(b, events); }

static bell *new_bell(belfry *tower) {
  bell *b = calloc(1, sizeof *b);
  b->ring = ring;
  b->belfry = tower;
  return b;
}
*/
import "C"

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Bell is a struct bell of bell.h. Rings are coalesced and may be spurious.
type Bell struct {
	c     *C.bell
	heard atomic.Pointer[func(events int)]
	muted atomic.Bool
}

// Pointer is the bell, for C.
func (b *Bell) Pointer() unsafe.Pointer { return unsafe.Pointer(b.c) }

// Ring announces one event.
func (b *Bell) Ring() { b.ring(1) }

func (b *Bell) ring(events int) { C.ring_bell(b.c, C.size_t(events)) }

func (b *Bell) events() *uintptr { return (*uintptr)(unsafe.Pointer(&b.c.events)) }

// mute makes the bell count its rings but wake nobody, as if it were already on
// the stack. It fails if the bell is.
func (b *Bell) mute() bool {
	muted := atomic.CompareAndSwapUintptr(b.events(), 0, 1)
	if muted {
		b.muted.Store(true)
	}
	return muted
}

// missed returns the rings that a muted bell has counted, and forgets them.
func (b *Bell) missed() int {
	for {
		events := atomic.LoadUintptr(b.events())
		if events <= 1 || !b.muted.Load() {
			return 0
		}
		if atomic.CompareAndSwapUintptr(b.events(), events, 1) {
			return int(events) - 1
		}
	}
}

// unmute rings for what came meanwhile.
func (b *Bell) unmute() {
	b.muted.Store(false)
	b.ring(int(atomic.SwapUintptr(b.events(), 0)) - 1)
}

// belfry turns rings into calls on one goroutine. That goroutine sleeps in Go's
// poller and not in C, so what its callbacks wake can go on to run on its thread.
type belfry struct {
	c     *C.belfry
	wake  *os.File
	ended chan struct{}

	mu    sync.Mutex
	bells map[*C.bell]*Bell
	spare []*Bell // reused and not freed, since one may still be on the stack
}

func newBelfry() (*belfry, error) {
	fd, err := unix.Eventfd(0, unix.EFD_NONBLOCK|unix.EFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("eventfd", err)
	}
	t := &belfry{
		c:     (*C.belfry)(C.calloc(1, C.sizeof_belfry)),
		wake:  os.NewFile(uintptr(fd), "belfry"),
		ended: make(chan struct{}),
		bells: map[*C.bell]*Bell{},
	}
	t.c.fd = C.int(fd)
	go t.listen()
	return t, nil
}

// hang returns a bell that is silent until onRing.
func (t *belfry) hang() *Bell {
	t.mu.Lock()
	defer t.mu.Unlock()
	if n := len(t.spare); n > 0 {
		b := t.spare[n-1]
		t.spare = t.spare[:n-1]
		return b
	}
	b := &Bell{c: C.new_bell(t.c)}
	t.bells[b.c] = b
	return b
}

func (b *Bell) onRing(heard func(events int)) {
	b.heard.Store(&heard)
	b.Ring() // for what came before
}

func (t *belfry) takeDown(b *Bell) {
	b.heard.Store(nil)
	if b.muted.Load() {
		b.unmute()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.spare = append(t.spare, b)
}

func (t *belfry) listen() {
	defer close(t.ended)
	var counter [8]byte
	var rung []*Bell
	for {
		if _, err := t.wake.Read(counter[:]); err != nil {
			return
		}
		rung = t.collect(rung[:0])
		for _, b := range slices.Backward(rung) {
			events := atomic.SwapUintptr(b.events(), 0)
			if heard := b.heard.Load(); heard != nil {
				(*heard)(int(events))
			}
		}
	}
}

// collect empties the stack, latest bell first.
func (t *belfry) collect(rung []*Bell) []*Bell {
	t.mu.Lock()
	defer t.mu.Unlock()
	for c := (*C.bell)(atomic.SwapPointer((*unsafe.Pointer)(unsafe.Pointer(&t.c.rung)), nil)); c != nil; c = c.next {
		rung = append(rung, t.bells[c])
	}
	return rung
}

// demolish frees everything, once nothing can ring.
func (t *belfry) demolish() {
	_ = t.wake.Close()
	<-t.ended
	for c := range t.bells {
		C.free(unsafe.Pointer(c))
	}
	C.free(unsafe.Pointer(t.c))
}
