package msgs

import "bytes"

// Equal reports whether both messages have the same type and field values.
// Padding makes no difference, NaN equals NaN, and nil equals only nil.
func (m *Message) Equal(other *Message) bool {
	if m == other || m == nil || other == nil {
		return m == other
	}
	ft := m.typ.asField()
	return m.typ.Same(other.typ) && equalSpans(&ft, 1, m.span, other.span)
}

// Equal reports whether both lists have equal elements of the same type.
func (l *List) Equal(other *List) bool {
	if l == other || l == nil || other == nil {
		return l == other
	}
	return l.elem.sameElem(other.elem) && l.Len() == other.Len() && equalSpans(&l.elem, l.Len(), l.span(), other.span())
}

// equalSpans compares n elements. Equal bytes in the same phase prove equality;
// unequal ones may differ only in padding.
func equalSpans(ft *FieldType, n int, a, b span) bool {
	if a == b || (a.pos-b.pos)&(ft.alignment()-1) == 0 && bytes.Equal(a.bytes(), b.bytes()) {
		return true
	}
	return (&comparer{a, b}).elems(ft, n)
}

// comparer advances through two spans together.
type comparer struct{ a, b span }

func (c *comparer) value(ft *FieldType) bool {
	var n, other int
	n, c.a.pos = c.a.buf.elems(ft, c.a.pos)
	other, c.b.pos = c.b.buf.elems(ft, c.b.pos)
	return n == other && c.elems(ft, n)
}

func (c *comparer) elems(ft *FieldType, n int) bool {
	if ft.fixedElem() && c.sameBytes(ft, n) {
		return true
	}
	for range n {
		if !c.elem(ft) {
			return false
		}
	}
	return true
}

// sameBytes passes over n fixed-size elements if their bytes prove them equal.
func (c *comparer) sameBytes(ft *FieldType, n int) bool {
	a, b := c.a, c.b
	a.end, b.end = ft.afterFixed(a.pos, n), ft.afterFixed(b.pos, n)
	if size := ft.Kind.size(); size > 0 {
		a.pos, b.pos = a.end-n*size, b.end-n*size
	} else if (a.pos-b.pos)&(ft.Message.align-1) != 0 {
		return false
	}
	if !bytes.Equal(a.bytes(), b.bytes()) {
		return false
	}
	c.a.pos, c.b.pos = a.end, b.end
	return true
}

func (c *comparer) elem(ft *FieldType) bool {
	switch {
	case ft.Kind.Text():
		var a, b []byte
		a, c.a.pos = c.a.buf.text(ft.Kind, c.a.pos)
		b, c.b.pos = c.b.buf.text(ft.Kind, c.b.pos)
		return bytes.Equal(a, b)
	case ft.Kind != KindMessage:
		var a, b number
		a, c.a.pos = c.a.buf.number(ft.Kind, c.a.pos)
		b, c.b.pos = c.b.buf.number(ft.Kind, c.b.pos)
		return a.equal(b)
	case len(ft.Message.fields) == 0:
		c.a.pos++
		c.b.pos++
	}
	for i := range ft.Message.fields {
		if !c.value(&ft.Message.fields[i].Type) {
			return false
		}
	}
	return true
}
