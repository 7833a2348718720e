package msgs

import (
	"fmt"
	"math"
	"slices"
	"time"
	"unicode/utf16"
)

var littleEndianHeader = [headerSize]byte{0, 1, 0, 0}

// writer builds little-endian CDR.
type writer struct {
	cdr []byte
	*conversion
}

// conversion is the state of turning one dynamic value into a message.
type conversion struct {
	now        *time.Time // what "now" and "auto" stand for; nil refuses them
	usedNow    bool
	anyStruct  bool // accept a struct that has no field in common with its message
	yamlValues int
}

func newWriter(sizeHint int) *writer {
	const slack = 64
	both := &struct {
		w writer
		c conversion
	}{}
	both.w = writer{append(make([]byte, 0, sizeHint+slack), littleEndianHeader[:]...), &both.c}
	return &both.w
}

func (w *writer) pos() int { return len(w.cdr) - headerSize }

func (w *writer) written() span { return span{newBuffer(w.cdr), 0, w.pos()} }

func (w *writer) message(t *Type) *Message { return &Message{t, w.written()} }

// extend pads for a number of the given size, and adds and returns n zero bytes.
// They are zero because nothing writes past the length.
func (w *writer) extend(size, n int) []byte {
	start := headerSize + alignUp(w.pos(), size)
	if start+n > cap(w.cdr) {
		w.cdr = slices.Grow(w.cdr, start+n-len(w.cdr))
	}
	w.cdr = w.cdr[:start+n]
	return w.cdr[start:]
}

// raw writes numbers of the given size that are already little-endian.
func (w *writer) raw(size int, numbers []byte) {
	if len(numbers) > 0 {
		w.extend(size, 0)
		w.cdr = append(w.cdr, numbers...)
	}
}

func (w *writer) uint32(v uint32) { le.PutUint32(w.extend(4, 4), v) }

// emptyGuard writes the one byte that stands for a message with no fields.
func (w *writer) emptyGuard(t *Type) {
	if len(t.fields) == 0 {
		w.extend(1, 1)
	}
}

// length starts a list of n elements.
func (w *writer) length(ft *FieldType, n int) error {
	if ft.Shape == Sequence {
		w.uint32(uint32(n))
	}
	return ft.checkLen(n)
}

func (w *writer) checkSize() error {
	if len(w.cdr) > MaxBuiltSize {
		return fmt.Errorf("the message is over the size limit of %d MiB", MaxBuiltSize>>20)
	}
	return nil
}

// number writes n to a bool or a number field, if it fits.
func (w *writer) number(k Kind, n number) error {
	n, err := n.convert(k)
	if err != nil {
		return err
	}
	if k == KindFloat32 {
		n.bits = uint64(math.Float32bits(float32(n.float())))
	}
	var bytes [8]byte
	le.PutUint64(bytes[:], n.bits)
	copy(w.extend(k.size(), k.size()), bytes[:])
	return nil
}

func (w *writer) text(ft *FieldType, s string) error {
	if ft.Kind == KindString {
		room := w.extend(4, 4+len(s)+1)
		le.PutUint32(room, uint32(len(s)+1))
		copy(room[4:], s)
		if ft.StringBound == 0 {
			return nil
		}
		return ft.checkStringLen(len(s))
	}
	units := utf16.Encode([]rune(s))
	w.uint32(uint32(len(units)))
	for _, unit := range units {
		w.uint32(uint32(unit))
	}
	return ft.checkStringLen(len(units))
}

func (w *writer) fieldDefault(f *Field) {
	if f.initial != nil {
		w.copy(&f.Type, span{f.initial, 0, len(f.initial.data)})
		return
	}
	w.typeDefault(&f.Type)
}

func (w *writer) typeDefault(ft *FieldType) {
	n := max(ft.Len, 1)
	switch {
	case ft.Shape == Sequence:
		w.uint32(0)
	case ft.Kind == KindMessage:
		elem := ft.Elem()
		for range n {
			w.copy(&elem, ft.Message.Default().span)
		}
	case ft.Kind.Text():
		for range n {
			_ = w.text(ft, "") // fits any bound
		}
	default:
		w.extend(1, ft.after(w.pos())-w.pos())
	}
}

// copy writes the value that fills src.
func (w *writer) copy(ft *FieldType, src span) {
	c := copier{w, src, ft.alignment() - 1}
	c.value(ft)
}

// copyList writes the elements of l, without their count.
func (w *writer) copyList(l *List) {
	c := copier{w, l.span(), l.elem.alignment() - 1}
	c.elems(&l.elem, l.Len())
}

// copier moves values to a position of another phase. It pads them anew one by
// one only until both sides are in phase, which the first of the widest numbers
// brings about, and then copies all the rest at once.
type copier struct {
	w *writer
	span
	phaseMask int
}

func (c *copier) finish() bool {
	if (c.pos-c.w.pos())&c.phaseMask == 0 {
		c.w.cdr = append(c.w.cdr, c.bytes()...)
		c.pos = c.end
	}
	return c.pos == c.end
}

func (c *copier) value(ft *FieldType) {
	if c.finish() {
		return
	}
	n := max(ft.Len, 1)
	if ft.Shape == Sequence {
		n = c.count()
	}
	c.elems(ft, n)
}

func (c *copier) elems(ft *FieldType, n int) {
	if size := ft.Kind.size(); size > 0 {
		c.numbers(size, n)
		return
	}
	for ; n > 0 && !c.finish(); n-- {
		switch {
		case ft.Kind == KindString:
			c.numbers(1, c.count())
		case ft.Kind == KindWString:
			c.numbers(4, c.count())
		case len(ft.Message.fields) == 0:
			c.numbers(1, 1)
		default:
			for i := range ft.Message.fields {
				c.value(&ft.Message.fields[i].Type)
			}
		}
	}
}

func (c *copier) count() int {
	c.numbers(4, 1)
	return int(le.Uint32(c.buf.data[c.pos-4:]))
}

func (c *copier) numbers(size, n int) {
	if n > 0 {
		start := alignUp(c.pos, size)
		c.pos = start + size*n
		c.w.raw(size, c.buf.data[start:c.pos])
	}
}
