// Package blackboard stores the values that the nodes of a tree share.
//
// A key is resolved once, through the remaps of subtrees, to a [Ref]; reading
// and writing through it involves no lookup. A key that starts with @ belongs
// to the topmost board.
package blackboard

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"bt_executor/bt/value"
)

// Board is the blackboard of one tree or subtree. Unless it was made by
// [NewShared], only the goroutine that ticks the tree may use it.
type Board struct {
	parent, top *Board
	mu          *sync.Mutex // nil unless shared
	entries     map[string]*Entry
	remaps      map[string]string
	autoremap   bool
}

// New returns an empty board. If parent is not nil, "@key" reaches the topmost
// board above it.
func New(parent *Board) *Board {
	b := &Board{parent: parent}
	b.top = b
	if parent != nil {
		b.top = parent.top
	}
	return b
}

// NewShared returns a board that trees on different goroutines may have as
// their parent, and that any goroutine may use.
func NewShared() *Board {
	b := New(nil)
	b.mu = new(sync.Mutex)
	return b
}

// Parent returns the board above b, or nil.
func (b *Board) Parent() *Board { return b.parent }

// Remap makes key stand for the parent's key outer. Like Autoremap and
// SetLiteral, it sets up a subtree's board before its keys are resolved.
func (b *Board) Remap(key, outer string) {
	if b.remaps == nil {
		b.remaps = map[string]string{}
	}
	b.remaps[key] = outer
}

// Autoremap makes every key that does not start with _ stand for the parent's
// key of the same name.
func (b *Board) Autoremap() { b.autoremap = true }

// SetLiteral gives b its own entry holding text, as a number if it is one. A
// port of another type that can read the text may still use the entry.
func (b *Board) SetLiteral(key, text string) {
	e := b.own(key)
	e.lock()
	defer e.unlock()
	v, typ := value.String(text), (*value.Type)(nil)
	if mayBeDecimal(text) {
		if number, err := value.ParseNumber(text); err == nil {
			v, typ = number, value.RealType
			if i, ok := number.Any().(int64); ok {
				typ = value.CodecOf[int64]().Type
				if int64(int32(i)) == i {
					v, typ = value.Int32(int32(i)), value.IntType
				}
			}
			e.literal = text
		}
	}
	e.typ = typ
	e.store(v)
	e.spelt = e.version
}

func mayBeDecimal(text string) bool {
	return !strings.ContainsAny(text, "xX \t\r\n") && (value.LooksNumeric(text) || len(text) <= len("-infinity"))
}

// Resolve returns the place that key stands for, whether or not it exists yet.
// The key may go on into a value's fields, as in "result.poses[0].x".
func (b *Board) Resolve(key string) Ref {
	ref := Ref{local: true}
	for {
		if strings.HasPrefix(key, "@") {
			b, key = b.top, strings.TrimLeft(key, "@")
		}
		if base, steps := value.SplitPath(key); steps != nil && ref.field == nil {
			ref.field = &field{base: b.Resolve(base), steps: steps, path: key}
		}
		outer, remapped := b.remaps[key]
		if !remapped && b.autoremap && b.entries[key] == nil && !strings.HasPrefix(key, "_") {
			outer, remapped = key, true
		}
		if !remapped || b.parent == nil {
			ref.entry = b.own(key)
			return ref
		}
		b, key, ref.local = b.parent, outer, false
	}
}

func (b *Board) own(key string) *Entry {
	if b.mu != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
	}
	e := b.entries[key]
	if e == nil {
		if b.entries == nil {
			b.entries = map[string]*Entry{}
		}
		e = &Entry{key: key, board: b, mu: b.mu}
		b.entries[key] = e
	}
	return e
}

// Get returns the value of key, which is empty if there is none.
func (b *Board) Get(key string) value.Value {
	v, _ := b.Resolve(key).Load()
	return v
}

// Set writes any Go value to key. It fixes no type, and converts the value to
// the entry's type if a port has fixed one.
func (b *Board) Set(key string, x any) error { return b.Resolve(key).Set(value.Of(x)) }

// Snapshot returns the values of b's own entries.
func (b *Board) Snapshot() map[string]value.Value {
	if b.mu != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
	}
	values := make(map[string]value.Value, len(b.entries))
	for key, e := range b.entries {
		if !e.val.IsEmpty() {
			values[key] = e.val
		}
	}
	return values
}

// Keys returns the names of b's own entries, including those that were only resolved.
func (b *Board) Keys() []string {
	if b.mu != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
	}
	return slices.Sorted(maps.Keys(b.entries))
}
