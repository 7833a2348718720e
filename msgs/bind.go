package msgs

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"sync"
	"unsafe"
)

// To fills the Go value that dst points to, usually a struct. The package
// comment says how fields are bound.
func (m *Message) To(dst any) error { return readInto(dst, m.typ.asField(), m.buf, m.pos) }

// To fills the Go slice that dst points to.
func (l *List) To(dst any) error {
	if p := reflect.ValueOf(dst); p.Kind() != reflect.Pointer || p.IsNil() || p.Elem().Kind() != reflect.Slice {
		return fmt.Errorf("want a pointer to a slice, got %T", dst)
	}
	slice := reflect.ValueOf(dst).Elem()
	elem, err := bind(slice.Type().Elem(), l.elem)
	if err != nil {
		return err
	}
	return elem.readSlice(&reader{buf: l.buf, pos: l.start(0)}, slice, l.Len())
}

// Unmarshal is Decode followed by To.
func (t *Type) Unmarshal(cdr []byte, dst any) error {
	m, err := t.Decode(cdr)
	if err != nil {
		return err
	}
	return m.To(dst)
}

// Marshal is From followed by Encode.
func (t *Type) Marshal(v any) ([]byte, error) {
	m, err := t.From(v)
	if err != nil {
		return nil, err
	}
	return m.Encode(), nil
}

func readInto(dst any, ft FieldType, buf *buffer, pos int) error {
	p := reflect.ValueOf(dst)
	if p.Kind() != reflect.Pointer || p.IsNil() {
		return fmt.Errorf("want a pointer to fill, got %T", dst)
	}
	b, err := bind(p.Type().Elem(), ft)
	if err != nil {
		return err
	}
	return b.read(&reader{buf: buf, pos: pos}, p.UnsafePointer())
}

// reader advances through validated bytes.
type reader struct {
	buf  *buffer
	pos  int
	last string // reused when it comes again, as a frame does in every pose
}

// raw fills the size bytes at p with numbers that are align bytes wide.
func (r *reader) raw(p unsafe.Pointer, align, size int) {
	if size > 0 {
		start := alignUp(r.pos, align)
		r.pos = start + size
		copy(unsafe.Slice((*byte)(p), size), r.buf.data[start:r.pos])
	}
}

// binding moves values between one Go type and one field type. Nested structs
// are flattened into it.
type binding []op

// op moves the Go value at offset. With no functions it copies size bytes, which
// are the same in memory as on the wire.
type op struct {
	path        string
	offset      uintptr
	align, size int
	read        func(r *reader, p unsafe.Pointer) error
	write       func(w *writer, p unsafe.Pointer) error
}

var littleEndianHost = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

func (b binding) read(r *reader, p unsafe.Pointer) error {
	for i := range b {
		o := &b[i]
		if o.read == nil {
			r.raw(unsafe.Add(p, o.offset), o.align, o.size)
		} else if err := o.read(r, unsafe.Add(p, o.offset)); err != nil {
			return inField(o.path, err)
		}
	}
	return nil
}

func (b binding) write(w *writer, p unsafe.Pointer) error {
	for i := range b {
		o := &b[i]
		if o.write == nil {
			w.raw(o.align, unsafe.Slice((*byte)(unsafe.Add(p, o.offset)), o.size))
		} else if err := o.write(w, unsafe.Add(p, o.offset)); err != nil {
			return inField(o.path, err)
		}
	}
	return nil
}

// add appends o, as a longer copy if it continues the last one on both sides.
func (b binding) add(o op) binding {
	if len(b) > 0 && o.read == nil {
		last := &b[len(b)-1]
		if last.read == nil && last.offset+uintptr(last.size) == o.offset && o.align <= last.align && last.size%o.align == 0 {
			last.size += o.size
			return b
		}
	}
	return append(b, o)
}

type bindingKey struct {
	goType reflect.Type
	field  FieldType
}

// primitiveBindings caches what no Type does.
var primitiveBindings sync.Map

// bind returns the binding of a Go type to a field type, compiling it once.
func bind(goType reflect.Type, ft FieldType) (binding, error) {
	cache, key := &primitiveBindings, bindingKey{goType, ft}
	if ft.Message != nil {
		cache = &ft.Message.bindings
	}
	if b, ok := cache.Load(key); ok {
		return b.(binding), nil
	}
	b, err := compile(goType, ft)
	if err == nil {
		cache.Store(key, b)
	}
	return b, err
}

func compile(goType reflect.Type, ft FieldType) (binding, error) {
	if o, ok := leafOp(goType, ft); ok {
		return binding{o}, nil
	}
	switch kind := goType.Kind(); {
	case goType == messageType || goType == listType || goType == timeType:
	case kind == reflect.Pointer:
		return bindPointer(goType, ft)
	case kind == reflect.Struct && ft.Shape == Single && ft.Kind == KindMessage:
		return bindStruct(goType, ft.Message)
	case (kind == reflect.Slice || kind == reflect.Array) && ft.Shape != Single:
		return bindList(goType, ft)
	}
	return nil, cannotBind(goType, ft)
}

func cannotBind(goType reflect.Type, ft FieldType) error {
	return fmt.Errorf("%s does not match the Go type %s", ft, goType)
}

func bindPointer(goType reflect.Type, ft FieldType) (binding, error) {
	inner, err := bind(goType.Elem(), ft)
	return binding{{
		read: func(r *reader, p unsafe.Pointer) error {
			fresh := reflect.New(goType.Elem()).UnsafePointer()
			*(*unsafe.Pointer)(p) = fresh
			return inner.read(r, fresh)
		},
		write: func(w *writer, p unsafe.Pointer) error {
			if *(*unsafe.Pointer)(p) == nil {
				return errNoValue
			}
			return inner.write(w, *(*unsafe.Pointer)(p))
		},
	}}, err
}
