// Package param holds a ROS node's parameters: their values, how text is read
// as one, and the store in which a node declares them.
package param

import (
	"fmt"
	"math"
	"strings"
)

// Type is the type of a parameter, numbered as in rcl_interfaces/msg/ParameterType.
type Type uint8

// The types of parameters.
const (
	NotSet Type = iota
	Bool
	Integer
	Double
	String
	ByteArray
	BoolArray
	IntegerArray
	DoubleArray
	StringArray
)

var typeNames = [...]string{
	"no value", "true or false", "an integer", "a number", "a string", "a list of bytes",
	"a list of booleans", "a list of integers", "a list of numbers", "a list of strings",
}

// String names the type for use in a sentence.
func (t Type) String() string {
	if int(t) >= len(typeNames) {
		return fmt.Sprintf("unknown type %d", uint8(t))
	}
	return typeNames[t]
}

// Native is the Go types of parameters.
type Native interface {
	bool | int64 | float64 | string | []byte | []bool | []int64 | []float64 | []string
}

// Value is a parameter's value. It has the fields of
// rcl_interfaces/msg/ParameterValue, so it can be sent and received as it is.
type Value struct {
	Type              Type
	BoolValue         bool
	IntegerValue      int64
	DoubleValue       float64
	StringValue       string
	ByteArrayValue    []byte
	BoolArrayValue    []bool
	IntegerArrayValue []int64
	DoubleArrayValue  []float64
	StringArrayValue  []string
}

// Named is a value with its name, as in rcl_interfaces/msg/Parameter.
type Named struct {
	Name  string
	Value Value
}

// Of returns x as a Value.
func Of[T Native](x T) Value {
	switch x := any(x).(type) {
	case bool:
		return Value{Type: Bool, BoolValue: x}
	case int64:
		return Value{Type: Integer, IntegerValue: x}
	case float64:
		return Value{Type: Double, DoubleValue: x}
	case string:
		return Value{Type: String, StringValue: x}
	case []byte:
		return Value{Type: ByteArray, ByteArrayValue: x}
	case []bool:
		return Value{Type: BoolArray, BoolArrayValue: x}
	case []int64:
		return Value{Type: IntegerArray, IntegerArrayValue: x}
	case []float64:
		return Value{Type: DoubleArray, DoubleArrayValue: x}
	case []string:
		return Value{Type: StringArray, StringArrayValue: x}
	}
	return Value{}
}

// Any returns the value as one of the [Native] types, or nil if it is not set.
func (v Value) Any() any {
	switch v.Type {
	case Bool:
		return v.BoolValue
	case Integer:
		return v.IntegerValue
	case Double:
		return v.DoubleValue
	case String:
		return v.StringValue
	case ByteArray:
		return v.ByteArrayValue
	case BoolArray:
		return v.BoolArrayValue
	case IntegerArray:
		return v.IntegerArrayValue
	case DoubleArray:
		return v.DoubleArrayValue
	case StringArray:
		return v.StringArrayValue
	}
	return nil
}

func (v Value) String() string {
	switch v.Type {
	case NotSet:
		return "nothing"
	case String:
		return fmt.Sprintf("%q", v.StringValue)
	case StringArray:
		return fmt.Sprintf("%q", v.StringArrayValue)
	}
	return strings.ReplaceAll(fmt.Sprint(v.Any()), " ", ", ")
}

// Convert returns the value as type t where nothing is lost: an integer for a
// number and back, one string for a list of them, an empty list for any list.
func (v Value) Convert(t Type) (Value, error) {
	switch {
	case v.Type == t:
		return v, nil
	case v.Type == Integer && t == Double:
		return Of(float64(v.IntegerValue)), nil
	case v.Type == Double && t == Integer && isWhole(v.DoubleValue):
		return Of(int64(v.DoubleValue)), nil
	case v.Type == IntegerArray && t == DoubleArray:
		return Of(collect(v.IntegerArrayValue, func(i int64) float64 { return float64(i) })), nil
	case v.Type == String && t == StringArray:
		return Of([]string{v.StringValue}), nil
	case v.isEmptyList() && t >= ByteArray:
		return Value{Type: t}, nil
	case v.Type == String && t == Double && Parse(strings.Replace(v.StringValue, ",", ".", 1)).Type == Double && strings.Contains(v.StringValue, ","):
		return Value{}, fmt.Errorf("expected %s, got %s; write a decimal point, not a comma", t, v)
	}
	return Value{}, fmt.Errorf("expected %s, got %s", t, v)
}

func (v Value) isEmptyList() bool {
	return v.Type >= ByteArray && len(v.ByteArrayValue)+len(v.BoolArrayValue)+
		len(v.IntegerArrayValue)+len(v.DoubleArrayValue)+len(v.StringArrayValue) == 0
}

func isWhole(f float64) bool { return f == math.Trunc(f) && math.Abs(f) < 1<<53 }

func collect[From, To any](items []From, convert func(From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}
