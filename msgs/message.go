package msgs

import "fmt"

// Message is an immutable message.
type Message struct {
	typ *Type
	span
}

// Type returns the message's type.
func (m *Message) Type() *Type { return m.typ }

// Encode returns the message as little-endian CDR with its 4-byte header. The
// bytes may be the message's own, so the caller must not modify them.
func (m *Message) Encode() []byte {
	if m.pos == 0 && [headerSize]byte(m.buf.cdr) == littleEndianHeader {
		return m.buf.cdr[: headerSize+m.end : headerSize+m.end]
	}
	w, ft := newWriter(0), m.typ.asField()
	w.copy(&ft, m.span)
	return w.cdr
}

// Field returns the field of that name as a bool, int64, uint64, float64,
// string, *Message or *List.
func (m *Message) Field(name string) (any, bool) {
	i, ok := m.typ.index[name]
	if !ok {
		return nil, false
	}
	return m.buf.value(&m.typ.fields[i].Type, m.buf.fieldStart(m.typ, m.pos, i)), true
}

// FieldNames returns the names in wire order. The caller must not modify them.
func (m *Message) FieldNames() []string { return m.typ.names }

// Get returns the field at a path such as "poses[2].header.frame_id". To read
// one path often, compile it with [Type.Path].
func (m *Message) Get(path string) (any, error) {
	p, err := m.typ.Path(path)
	if err != nil {
		return nil, err
	}
	return p.Get(m)
}

// Map returns the message as plain Go values: nested messages are
// map[string]any and lists are []any.
func (m *Message) Map() map[string]any {
	fields := make(map[string]any, len(m.typ.fields))
	pos := m.pos
	for i := range m.typ.fields {
		f := &m.typ.fields[i]
		fields[f.Name] = plain(m.buf.value(&f.Type, pos))
		pos = m.buf.skip(&f.Type, pos)
	}
	return fields
}

func plain(v any) any {
	switch v := v.(type) {
	case *Message:
		return v.Map()
	case *List:
		elems := make([]any, v.Len())
		for i := range elems {
			elems[i] = plain(v.Index(i))
		}
		return elems
	}
	return v
}

// List is an immutable view of an array or a sequence, or of a part of one.
type List struct {
	elem         FieldType
	buf          *buffer
	first, total int // where the whole field's elements start, and their number
	lo, hi       int // the elements in view
}

// Elem returns the type of the elements.
func (l *List) Elem() FieldType { return l.elem }

// Len returns the number of elements.
func (l *List) Len() int { return l.hi - l.lo }

// Index returns element i as a bool, int64, uint64, float64, string or *Message.
// It panics if i is out of range.
func (l *List) Index(i int) any {
	if i < 0 || i >= l.Len() {
		panic(fmt.Sprintf("msgs: index %d out of range for a list of %d", i, l.Len()))
	}
	return l.buf.elemValue(&l.elem, l.start(i))
}

// Slice returns a view of elements from up to, but not including, to. It panics
// if they are out of range.
func (l *List) Slice(from, to int) *List {
	if from < 0 || from > to || to > l.Len() {
		panic(fmt.Sprintf("msgs: slice [%d:%d] out of range for a list of %d", from, to, l.Len()))
	}
	part := *l
	part.lo, part.hi = l.lo+from, l.lo+to
	return &part
}

func (l *List) start(i int) int { return l.buf.elemStart(&l.elem, l.first, l.total, l.lo+i) }

func (l *List) span() span { return span{l.buf, l.start(0), l.start(l.Len())} }
