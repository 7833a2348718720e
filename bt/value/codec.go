package value

import (
	"math"
	"reflect"
	"sync"
)

// Codec moves one Go type in and out of Values.
type Codec[T any] struct {
	Type *Type // nil for Value and for any
	// From converts a value. Strings are parsed by [Type.Coerce] beforehand.
	From func(Value) (T, error)
	To   func(T) Value
}

var codecs sync.Map // reflect.Type to *Codec of it

// CodecOf returns the codec of T. It knows bools, numbers, strings,
// [time.Duration] ("1.5s"), types that implement [encoding.TextUnmarshaler],
// slices of these ("1;2;3"), and anything else as JSON ("json:{…}").
func CodecOf[T any]() *Codec[T] {
	goType := reflect.TypeFor[T]()
	if c, ok := codecs.Load(goType); ok {
		return c.(*Codec[T])
	}
	c := &Codec[T]{Type: TypeFor(goType), From: decodeAs[T], To: func(x T) Value { return Of(x) }}
	unbox(c)
	codecs.Store(goType, c)
	return c
}

// unbox gives the codecs of common types functions that do not allocate.
func unbox(codec any) {
	switch c := codec.(type) {
	case *Codec[Value]:
		c.From = func(v Value) (Value, error) { return v, nil }
		c.To = func(v Value) Value { return v }
	case *Codec[bool]:
		c.From, c.To = Value.Bool, Bool
	case *Codec[string]:
		c.From, c.To = Value.Text, String
	case *Codec[float64]:
		c.From, c.To = Value.Float, Real
	case *Codec[float32]:
		c.From = func(v Value) (float32, error) { f, err := v.Float(); return float32(f), err }
		c.To = func(f float32) Value { return Real(float64(f)) }
	case *Codec[uint64]:
		c.From, c.To = Value.uint, Uint
	case *Codec[int64]:
		c.From, c.To = Value.Int, Int
	case *Codec[int]:
		unboxInt(c, math.MinInt, math.MaxInt, wide)
	case *Codec[int32]:
		unboxInt(c, math.MinInt32, math.MaxInt32, signed32)
	case *Codec[uint32]:
		unboxInt(c, 0, math.MaxUint32, unsigned32)
	case *Codec[uint16]:
		unboxInt(c, 0, math.MaxUint16, wide)
	}
}

func unboxInt[T int | int32 | uint32 | uint16](c *Codec[T], lowest, highest int64, w width) {
	c.From = func(v Value) (T, error) {
		if i := int64(v.bits); v.kind == KindInt && lowest <= i && i <= highest {
			return T(i), nil
		}
		i, err := v.intIn(lowest, highest)
		return T(i), err
	}
	c.To = func(i T) Value { return Value{kind: KindInt, width: w, bits: uint64(i)} }
}

func decodeAs[T any](v Value) (T, error) {
	if x, ok := v.ref.(T); ok && v.kind == KindObject {
		return x, nil
	}
	var x T
	err := v.Decode(reflect.ValueOf(&x).Elem())
	return x, err
}
