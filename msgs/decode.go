package msgs

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

var errTruncated = errors.New("the bytes end too soon")

// Decode checks that cdr, which starts with the 4-byte CDR header, holds a
// message of this type, and returns a view of it. The message keeps cdr, which
// the caller must not modify afterwards. Padding and trailing bytes are ignored.
func (t *Type) Decode(cdr []byte) (*Message, error) {
	m, err := t.decode(cdr)
	if err != nil {
		return nil, fmt.Errorf("malformed %s: %w", t.name, err)
	}
	return m, nil
}

func (t *Type) decode(cdr []byte) (*Message, error) {
	if len(cdr) < headerSize {
		return nil, errTruncated
	}
	if cdr[0] != 0 || cdr[1] > 1 {
		return nil, fmt.Errorf("encapsulation %#x is not plain CDR", cdr[:2])
	}
	if cdr[1] == 0 {
		cdr = append(littleEndianHeader[:], cdr[headerSize:]...)
		if err := (&inspector{data: cdr[headerSize:], swap: true}).message(t); err != nil {
			return nil, err
		}
	}
	m := newBuffer(cdr).message(t, 0)
	if m.end == bad {
		return nil, (&inspector{data: m.buf.data}).message(t)
	}
	return m, nil
}

// inspector goes through untrusted bytes field by field, to say what is wrong
// with them or, with swap, to make big-endian ones little-endian in place.
type inspector struct {
	data []byte
	pos  int
	swap bool
}

func (in *inspector) message(t *Type) error {
	if len(t.fields) == 0 {
		return in.numbers(1, 1)
	}
	for i := range t.fields {
		if err := in.value(&t.fields[i].Type); err != nil {
			return inField(t.fields[i].Name, err)
		}
	}
	return nil
}

func (in *inspector) value(ft *FieldType) (err error) {
	n := ft.Len
	switch ft.Shape {
	case Single:
		return in.elem(ft)
	case Sequence:
		if n, err = in.count(); err != nil {
			return err
		}
		if err := ft.checkLen(n); err != nil {
			return err
		}
	}
	if size := ft.Kind.size(); size > 0 {
		return in.numbers(size, n)
	}
	for i := range n {
		if err := in.elem(ft); err != nil {
			return inElement(i, err)
		}
	}
	return nil
}

func (in *inspector) elem(ft *FieldType) error {
	if ft.Kind == KindMessage {
		return in.message(ft.Message)
	}
	if !ft.Kind.Text() {
		return in.numbers(ft.Kind.size(), 1)
	}
	n, err := in.count()
	if err != nil || n == 0 {
		return err
	}
	if ft.Kind == KindWString {
		if err := in.numbers(4, n); err != nil {
			return err
		}
		return ft.checkStringLen(n)
	}
	if in.pos += n; in.data[in.pos-1] != 0 {
		return errors.New("the string has no terminator")
	}
	return ft.checkStringLen(n - 1)
}

func (in *inspector) count() (int, error) {
	if err := in.numbers(4, 1); err != nil {
		return 0, err
	}
	n, left := binary.LittleEndian.Uint32(in.data[in.pos-4:]), len(in.data)-in.pos
	if uint64(n) > uint64(left) {
		return 0, fmt.Errorf("a length of %d, with %d bytes left", n, left)
	}
	return int(n), nil
}

func (in *inspector) numbers(size, n int) error {
	if n == 0 {
		return nil
	}
	start := alignUp(in.pos, size)
	if in.pos = start + size*n; in.pos > len(in.data) {
		return errTruncated
	}
	if in.swap && size > 1 {
		for number := range slices.Chunk(in.data[start:in.pos], size) {
			slices.Reverse(number)
		}
	}
	return nil
}

func (ft *FieldType) checkLen(n int) error {
	if ft.Shape == Array && n != ft.Len || ft.Len > 0 && n > ft.Len {
		return mismatch(*ft, fmt.Sprintf("a list of %d", n))
	}
	return nil
}

func (ft *FieldType) checkStringLen(n int) error {
	if ft.StringBound > 0 && n > ft.StringBound {
		return mismatch(ft.Elem(), fmt.Sprintf("text of length %d", n))
	}
	return nil
}
