package blackboard

import (
	"sync"
	"sync/atomic"

	"bt_executor/bt/value"
)

// Entry is the storage behind a key. Keys that are remapped to one another
// have the same Entry, and it stays the same when the key is unset.
type Entry struct {
	version uint64 // counts every change; first, to be aligned for atomic access
	val     value.Value
	typ     *value.Type
	mu      *sync.Mutex // the board's, if it is shared
	exists  bool
	born    uint64 // the version at which the entry was last unset
	literal string // how a number from a subtree's attribute or from outside was written
	spelt   uint64 // the version that literal is the text of
	key     string
	board   *Board
}

// Key returns the entry's name on the board that owns it.
func (e *Entry) Key() string { return e.key }

// Board returns the board that owns the entry.
func (e *Entry) Board() *Board { return e.board }

// Type returns the type that was fixed for the entry, or nil.
func (e *Entry) Type() *value.Type {
	e.lock()
	defer e.unlock()
	return e.typ
}

func (e *Entry) lock() {
	if e.mu != nil {
		e.mu.Lock()
	}
}

func (e *Entry) unlock() {
	if e.mu != nil {
		e.mu.Unlock()
	}
}

// store is called with the lock held.
func (e *Entry) store(v value.Value) {
	e.val, e.exists = v, true
	if e.mu != nil {
		atomic.AddUint64(&e.version, 1)
	} else {
		e.version++
	}
}

// spelling is called with the lock held.
func (e *Entry) spelling() string {
	if e.spelt != e.version {
		return ""
	}
	return e.literal
}
