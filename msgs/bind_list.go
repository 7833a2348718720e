package msgs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// bindList binds a Go slice or array. A nil slice writes the default of a
// fixed-size array.
func bindList(goType reflect.Type, ft FieldType) (binding, error) {
	elem, err := bind(goType.Elem(), ft.Elem())
	if err != nil {
		return nil, err
	}
	size := int(goType.Elem().Size())
	if goType.Kind() == reflect.Array {
		return elem.asArray(goType.Len(), size, ft)
	}
	return binding{{
		read: func(r *reader, p unsafe.Pointer) error {
			var n int
			n, r.pos = r.buf.elems(&ft, r.pos)
			return elem.readSlice(r, reflect.NewAt(goType, p).Elem(), n)
		},
		write: func(w *writer, p unsafe.Pointer) error {
			slice := reflect.NewAt(goType, p).Elem()
			if slice.IsNil() {
				w.typeDefault(&ft)
				return nil
			}
			return elem.writeElems(w, &ft, slice.UnsafePointer(), size, slice.Len())
		},
	}}, nil
}

// asArray returns the binding of a Go array of n elements, each bound by b.
func (b binding) asArray(n, size int, ft FieldType) (binding, error) {
	if err := ft.checkLen(n); err != nil {
		return nil, err
	}
	if ft.Shape == Array && b.isCopy(size) {
		return binding{{align: b[0].align, size: n * size}}, nil
	}
	return binding{{
		read: func(r *reader, p unsafe.Pointer) error {
			var got int
			if got, r.pos = r.buf.elems(&ft, r.pos); got != n {
				return fmt.Errorf("a list of %d does not match a Go array of %d", got, n)
			}
			return b.readElems(r, p, size, n)
		},
		write: func(w *writer, p unsafe.Pointer) error { return b.writeElems(w, &ft, p, size, n) },
	}}, nil
}

// isCopy reports whether consecutive Go values of that size are the same in
// memory as on the wire.
func (b binding) isCopy(size int) bool {
	return len(b) == 1 && b[0].read == nil && b[0].size == size && size%b[0].align == 0
}

// readSlice replaces slice with a new one of n elements, or with nil for none.
func (b binding) readSlice(r *reader, slice reflect.Value, n int) error {
	slice.SetZero()
	slice.Grow(n)
	slice.SetLen(n)
	return b.readElems(r, slice.UnsafePointer(), int(slice.Type().Elem().Size()), n)
}

func (b binding) readElems(r *reader, first unsafe.Pointer, size, n int) error {
	if b.isCopy(size) {
		r.raw(first, b[0].align, n*size)
		return nil
	}
	for i := range n {
		if err := b.read(r, unsafe.Add(first, i*size)); err != nil {
			return inElement(i, err)
		}
	}
	return nil
}

func (b binding) writeElems(w *writer, ft *FieldType, first unsafe.Pointer, size, n int) error {
	if err := w.length(ft, n); err != nil {
		return err
	}
	if b.isCopy(size) {
		w.raw(b[0].align, unsafe.Slice((*byte)(first), n*size))
		return nil
	}
	// The first element may be padded unlike the rest; the second is typical.
	const typical, mostGuessed = 1, 256
	for i := range n {
		start := w.pos()
		if err := b.write(w, unsafe.Add(first, i*size)); err != nil {
			return inElement(i, err)
		}
		if i == typical {
			w.cdr = slices.Grow(w.cdr, (n-i)*min(w.pos()-start, mostGuessed))
		}
	}
	return nil
}
