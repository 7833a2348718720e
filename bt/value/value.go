// Package value holds what ports, scripts and the blackboard exchange: a
// [Value], which stores scalars and strings without allocating, and the [Type]
// of a port.
package value

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"time"
	"unsafe"
)

// Kind says what a Value holds.
type Kind uint8

// The kinds of value. Bools, ints and reals are all numbers.
const (
	KindEmpty Kind = iota
	KindBool
	KindInt
	KindReal
	KindString
	KindObject // any other Go value, such as a message or a slice
)

// width tells apart the C++ integer types, which SetBlackboard does not mix.
type width uint8

const (
	wide width = iota
	signed32
	unsigned32
)

// Value is one immutable value. The zero Value is empty. Values are not
// comparable with ==.
type Value struct {
	kind  Kind
	width width
	bits  uint64 // the number, or the length of a string
	ref   any    // the object, or the stringData of a string
}

// stringData fits in an interface without an allocation, unlike a string.
type stringData *byte

// Bool returns b as a Value.
func Bool(b bool) Value {
	if b {
		return Value{kind: KindBool, bits: 1}
	}
	return Value{kind: KindBool}
}

// Int returns i as a Value.
func Int(i int64) Value { return Value{kind: KindInt, bits: uint64(i)} }

// Int32 returns i as a Value of BehaviorTree.CPP's type int.
func Int32(i int32) Value { return Value{kind: KindInt, width: signed32, bits: uint64(i)} }

func uint32Value(u uint32) Value { return Value{kind: KindInt, width: unsigned32, bits: uint64(u)} }

// Uint returns u as an int, or as an object if it is too large for one.
func Uint(u uint64) Value {
	if u > math.MaxInt64 {
		return Value{kind: KindObject, ref: u}
	}
	return Int(int64(u))
}

// Real returns f as a Value.
func Real(f float64) Value { return Value{kind: KindReal, bits: math.Float64bits(f)} }

// String returns s as a Value.
func String(s string) Value {
	return Value{kind: KindString, bits: uint64(len(s)), ref: stringData(unsafe.StringData(s))}
}

// Of returns any Go value as a Value. Nil gives the empty Value. Slices, maps
// and what pointers point to must not be changed afterwards.
func Of(x any) Value {
	switch x := x.(type) {
	case nil:
		return Value{}
	case Value:
		return x
	case int32:
		return Int32(x)
	case uint32:
		return uint32Value(x)
	case time.Duration:
		return Value{kind: KindObject, ref: x}
	}
	switch r := reflect.ValueOf(x); {
	case r.Kind() == reflect.Bool:
		return Bool(r.Bool())
	case r.Kind() == reflect.String:
		return String(r.String())
	case r.CanInt():
		return Int(r.Int())
	case r.CanUint():
		return Uint(r.Uint())
	case r.CanFloat():
		return Real(r.Float())
	case r.Kind() == reflect.Pointer && r.IsNil():
		return Value{}
	}
	return Value{kind: KindObject, ref: x}
}

// Kind returns what v holds.
func (v Value) Kind() Kind { return v.kind }

// IsEmpty reports whether v holds nothing.
func (v Value) IsEmpty() bool { return v.kind == KindEmpty }

// IsNumber reports whether v is a bool, an int or a real.
func (v Value) IsNumber() bool { return v.kind-KindBool <= KindReal-KindBool }

// Str returns the string that v holds, or "" if it holds none.
func (v Value) Str() string {
	if data, ok := v.ref.(stringData); ok {
		return unsafe.String(data, v.bits)
	}
	return ""
}

func (v Value) real() float64 { return math.Float64frombits(v.bits) }

// Any returns v as nil, a bool, an int64, a float64, a string or its object.
func (v Value) Any() any {
	switch v.kind {
	case KindBool:
		return v.bits != 0
	case KindInt:
		return int64(v.bits)
	case KindReal:
		return v.real()
	case KindString:
		return v.Str()
	}
	return v.ref
}

// String returns v for people to read.
func (v Value) String() string {
	if v.kind == KindEmpty {
		return ""
	}
	// Scripts compute in reals, and a count or an ID should still read as one.
	if f := v.real(); v.kind == KindReal && math.Abs(f) >= 1e-4 && math.Abs(f) < 1e21 {
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	return fmt.Sprint(v.Any())
}

// Describe names v in a message, as in `the string "a"`.
func (v Value) Describe() string {
	switch v.kind {
	case KindEmpty:
		return "an empty value"
	case KindBool:
		return "the bool " + v.String()
	case KindInt:
		return "the int " + v.String()
	case KindReal:
		return "the real " + v.String()
	case KindString:
		return fmt.Sprintf("the string %.60q", v.Str())
	}
	return fmt.Sprintf("the value %.60s", v.String())
}

// MarshalJSON writes what JSON cannot hold, such as an infinity, as a string.
func (v Value) MarshalJSON() ([]byte, error) {
	if data, err := json.Marshal(v.Any()); err == nil {
		return data, nil
	}
	return json.Marshal(v.String())
}

// Text returns a string or a number as text. Like C++, it writes a real with
// six decimals and a bool as 0 or 1.
func (v Value) Text() (string, error) {
	switch v.kind {
	case KindString:
		return v.Str(), nil
	case KindBool, KindInt:
		return strconv.FormatInt(int64(v.bits), 10), nil
	case KindReal:
		return formatReal(v.real()), nil
	}
	return "", v.isNot("a string")
}

func formatReal(f float64) string {
	sign := ""
	if math.Signbit(f) {
		sign = "-"
	}
	switch {
	case math.IsNaN(f):
		return sign + "nan"
	case math.IsInf(f, 0):
		return sign + "inf"
	}
	return strconv.FormatFloat(f, 'f', 6, 64)
}

// Same reports whether v and w are the same number or string. Objects are
// never the same.
func (v Value) Same(w Value) bool {
	return v.kind == w.kind && v.bits == w.bits && (v.kind < KindString || v.kind == KindString && v.Str() == w.Str())
}

func (v Value) isNot(what string) error { return fmt.Errorf("%s is not %s", v.Describe(), what) }
