package msgs

import (
	"encoding/binary"
	"math"
	"sync"
	"unicode/utf16"
)

const headerSize = 4

var le = binary.LittleEndian

// buffer is immutable little-endian CDR that views share. Positions count from
// the end of the header.
type buffer struct {
	cdr  []byte // with the header
	data []byte // without it

	mu    sync.Mutex
	lists map[listKey]*listIndex
}

// A list of variable-size elements can only be crossed one element at a time,
// so from longList elements on, the buffer remembers what a crossing found.
const longList = 32

type listKey struct {
	pos  int
	elem *Type
}

type listIndex struct {
	end    int
	once   sync.Once
	starts []int // of each element, found when one is first asked for
}

func newBuffer(cdr []byte) *buffer { return &buffer{cdr: cdr, data: cdr[headerSize:]} }

// bad is what the skip methods return for bytes that are not a valid value.
// Skipping a message is thus also its validation, and the other methods of
// buffer take only positions in validated bytes.
const bad = -1

// skip returns the end of the value that starts at pos.
func (b *buffer) skip(ft *FieldType, pos int) int {
	switch ft.Shape {
	case Single:
		return b.skipElem(ft, pos)
	case Array:
		return b.skipElems(ft, pos, ft.Len)
	}
	n, pos := b.count(pos)
	if pos == bad || ft.Len > 0 && n > ft.Len {
		return bad
	}
	return b.skipElems(ft, pos, n)
}

// count reads a length, which cannot exceed the bytes that are left.
func (b *buffer) count(pos int) (n, next int) {
	next = alignUp(pos, 4) + 4
	if next > len(b.data) {
		return 0, bad
	}
	length := le.Uint32(b.data[next-4:])
	if uint64(length) > uint64(len(b.data)-next) {
		return 0, bad
	}
	return int(length), next
}

func (b *buffer) within(end int) int {
	if end > len(b.data) {
		return bad
	}
	return end
}

func (b *buffer) skipElem(ft *FieldType, pos int) int {
	switch ft.Kind {
	case KindMessage:
		return b.skipMessage(ft.Message, pos)
	case KindString:
		n, pos := b.count(pos)
		if pos == bad || n > 0 && b.data[pos+n-1] != 0 || ft.StringBound > 0 && n-1 > ft.StringBound {
			return bad
		}
		return pos + n
	case KindWString:
		n, pos := b.count(pos)
		if pos == bad || ft.StringBound > 0 && n > ft.StringBound {
			return bad
		}
		return b.within(pos + 4*n)
	}
	return b.within(ft.afterFixed(pos, 1))
}

func (b *buffer) skipMessage(t *Type, pos int) int {
	for i := range t.hops {
		h := &t.hops[i]
		pos = h.run.after(pos)
		switch {
		case h.isString:
			n, text := b.count(pos)
			if pos = text + n; text == bad || n > 0 && b.data[pos-1] != 0 {
				return bad
			}
		case h.then != nil:
			if pos = b.skip(h.then, pos); pos == bad {
				return bad
			}
		}
	}
	return b.within(pos)
}

func (b *buffer) skipElems(ft *FieldType, pos, n int) int {
	if ft.fixedElem() {
		if ft.Message != nil && n > len(b.data)/ft.Message.minSize {
			return bad
		}
		return b.within(ft.afterFixed(pos, n))
	}
	if n < longList {
		return b.crossElems(ft, pos, n)
	}
	return b.longListAt(ft, pos, n).end
}

func (b *buffer) crossElems(ft *FieldType, pos, n int) int {
	for ; n > 0 && pos != bad; n-- {
		pos = b.skipElem(ft, pos)
	}
	return pos
}

func (b *buffer) longListAt(ft *FieldType, pos, n int) *listIndex {
	key := listKey{pos, ft.Message}
	b.mu.Lock()
	index := b.lists[key]
	b.mu.Unlock()
	if index != nil {
		return index
	}
	index = &listIndex{end: b.crossElems(ft, pos, n)}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.lists == nil {
		b.lists = map[listKey]*listIndex{}
	}
	b.lists[key] = index
	return index
}

// elemStart returns the position of element i of the n that start at pos, or
// their end if i is n.
func (b *buffer) elemStart(ft *FieldType, pos, n, i int) int {
	switch {
	case i == n:
		return b.skipElems(ft, pos, n)
	case ft.fixedElem():
		return ft.afterFixed(pos, i)
	case i < longList:
		return b.crossElems(ft, pos, i)
	}
	index := b.longListAt(ft, pos, n)
	index.once.Do(func() {
		index.starts = make([]int, n)
		for j, next := 0, pos; j < n; j, next = j+1, b.skipElem(ft, next) {
			index.starts[j] = next
		}
	})
	return index.starts[i]
}

// fieldStart returns the position of field i of the message that starts at pos.
func (b *buffer) fieldStart(t *Type, pos, i int) int {
	for j := range i {
		pos = b.skip(&t.fields[j].Type, pos)
	}
	return pos
}

// elems returns how many elements the value at pos has, and where they start.
func (b *buffer) elems(ft *FieldType, pos int) (n, first int) {
	if ft.Shape == Sequence {
		return b.count(pos)
	}
	return max(ft.Len, 1), pos
}

// number reads a number, or a bool as 0 or 1.
func (b *buffer) number(k Kind, pos int) (n number, next int) {
	size := k.size()
	pos = alignUp(pos, size)
	var bits uint64
	switch size {
	case 1:
		bits = uint64(b.data[pos])
	case 2:
		bits = uint64(le.Uint16(b.data[pos:]))
	case 4:
		bits = uint64(le.Uint32(b.data[pos:]))
	default:
		bits = le.Uint64(b.data[pos:])
	}
	switch {
	case k == KindBool:
		bits = min(bits, 1)
	case k == KindFloat32:
		return floatNumber(float64(math.Float32frombits(uint32(bits)))), pos + size
	case k.Signed():
		unused := 64 - 8*size
		bits = uint64(int64(bits<<unused) >> unused)
	}
	return number{k, bits}, pos + size
}

// text returns a string or a wstring as UTF-8, which the caller must not modify.
func (b *buffer) text(k Kind, pos int) (text []byte, next int) {
	n, pos := b.count(pos)
	if k == KindString {
		return b.data[pos : pos+max(n-1, 0)], pos + n
	}
	units := make([]uint16, n)
	for i := range units {
		units[i] = uint16(le.Uint32(b.data[pos+4*i:]))
	}
	return []byte(string(utf16.Decode(units))), pos + 4*n
}

// value returns the dynamic value that starts at pos.
func (b *buffer) value(ft *FieldType, pos int) any {
	if ft.Shape == Single {
		return b.elemValue(ft, pos)
	}
	return b.list(ft, pos)
}

func (b *buffer) elemValue(ft *FieldType, pos int) any {
	switch {
	case ft.Kind == KindMessage:
		return b.message(ft.Message, pos)
	case ft.Kind.Text():
		text, _ := b.text(ft.Kind, pos)
		return string(text)
	}
	n, _ := b.number(ft.Kind, pos)
	return n.value()
}

func (b *buffer) message(t *Type, pos int) *Message {
	return &Message{t, span{b, pos, b.skipMessage(t, pos)}}
}

func (b *buffer) list(ft *FieldType, pos int) *List {
	n, first := b.elems(ft, pos)
	return &List{elem: ft.Elem(), buf: b, first: first, total: n, hi: n}
}

// span is the bytes of one or more consecutive values.
type span struct {
	buf      *buffer
	pos, end int
}

func (s span) bytes() []byte { return s.buf.data[s.pos:s.end:s.end] }
