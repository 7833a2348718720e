package msgs

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// number is a bool or a number, widened to 64 bits.
type number struct {
	kind Kind
	bits uint64
}

func intNumber(i int64) number { return number{KindInt64, uint64(i)} }

func floatNumber(f float64) number { return number{KindFloat64, math.Float64bits(f)} }

func boolNumber(b bool) number {
	if b {
		return number{KindBool, 1}
	}
	return number{KindBool, 0}
}

// goKind returns the kind that holds the same values as a Go bool or number type.
func goKind(t reflect.Type) (Kind, bool) {
	var first Kind
	switch k := t.Kind(); {
	case k == reflect.Bool:
		first = KindBool
	case k >= reflect.Int && k <= reflect.Int64:
		first = KindInt8
	case k >= reflect.Uint && k <= reflect.Uint64:
		first = KindUint8
	case k == reflect.Float32 || k == reflect.Float64:
		first = KindFloat32
	default:
		return 0, false
	}
	for first.size() != int(t.Size()) {
		first++
	}
	return first, true
}

// goNumber returns the value of v, whose type is of kind k.
func goNumber(k Kind, v reflect.Value) number {
	switch {
	case k.Signed():
		return intNumber(v.Int())
	case k.Unsigned():
		return number{k, v.Uint()}
	case k.Float():
		return floatNumber(v.Float())
	}
	return boolNumber(v.Bool())
}

// store sets v, whose type is of kind k, if n fits.
func (n number) store(k Kind, v reflect.Value) error {
	n, err := n.convert(k)
	switch {
	case err != nil:
	case k.Signed():
		v.SetInt(int64(n.bits))
	case k.Unsigned():
		v.SetUint(n.bits)
	case k.Float():
		v.SetFloat(n.float())
	default:
		v.SetBool(n.bits != 0)
	}
	return err
}

func (n number) value() any {
	switch {
	case n.kind.Signed():
		return int64(n.bits)
	case n.kind.Unsigned():
		return n.bits
	case n.kind.Float():
		return n.float()
	}
	return n.bits != 0
}

func (n number) float() float64 {
	switch {
	case n.kind.Float():
		return math.Float64frombits(n.bits)
	case n.kind.Signed():
		return float64(int64(n.bits))
	}
	return float64(n.bits)
}

// equal compares numbers of one kind. NaN equals NaN.
func (n number) equal(other number) bool {
	if n.bits == other.bits || !n.kind.Float() {
		return n.bits == other.bits
	}
	a, b := n.float(), other.float()
	return a == b || math.IsNaN(a) && math.IsNaN(b)
}

// convert returns n as kind k, or an error if that would change its value by
// more than the rounding of a float.
func (n number) convert(k Kind) (number, error) {
	f := n.float()
	switch {
	case k == KindBool && (f == 0 || f == 1):
		return boolNumber(f == 1), nil
	case k == KindBool || n.kind == KindBool:
		return n, mismatch(FieldType{Kind: k}, fmt.Sprint(n.value()))
	case k == KindFloat32 && !math.IsInf(f, 0) && math.IsInf(float64(float32(f)), 0):
		return n, outOfRange(n.value(), k)
	case k.Float():
		return floatNumber(f), nil
	}
	bits := n.bits
	if n.kind.Float() {
		switch {
		case f != math.Trunc(f):
			return n, fmt.Errorf("want %s, got %v, which is not a whole number", k, f)
		case f < -1<<63 || f >= 1<<64:
			return n, outOfRange(f, k)
		case f < 0:
			bits = uint64(int64(f))
		default:
			bits = uint64(f)
		}
	}
	if least, most := k.limits(); f < 0 && int64(bits) < least || f >= 0 && bits > most {
		return n, outOfRange(n.value(), k)
	}
	return number{k, bits}, nil
}

// limits returns the range of an integer kind.
func (k Kind) limits() (least int64, most uint64) {
	most = math.MaxUint64 >> (64 - 8*k.size())
	if k.Signed() {
		return -int64(most>>1) - 1, most >> 1
	}
	return 0, most
}

func outOfRange(value any, k Kind) error {
	if k.Float() {
		return fmt.Errorf("%v is out of range for %s", value, k)
	}
	least, most := k.limits()
	return fmt.Errorf("%v is out of range for %s (%d to %d)", value, k, least, most)
}

// parseNumber reads text meant for a field of kind k as YAML 1.1 does, which is
// the version that the ros2 command follows: "yes" is true and "010" is 8.
func parseNumber(k Kind, text string) (number, error) {
	lower := strings.ToLower(strings.TrimSpace(text))
	switch lower {
	case "true", "yes", "on":
		return boolNumber(true), nil
	case "false", "no", "off":
		return boolNumber(false), nil
	case ".inf", "+.inf", "-.inf", ".nan":
		lower = strings.Replace(lower, ".", "", 1)
	}
	if !strings.Contains(lower, ".") {
		if i, err := strconv.ParseInt(lower, 0, 64); err == nil {
			return intNumber(i), nil
		}
		u, err := strconv.ParseUint(strings.TrimPrefix(lower, "+"), 0, 64)
		if err == nil {
			return number{KindUint64, u}, nil
		}
		if _, err := strconv.ParseInt(lower, 0, 64); errors.Is(err, strconv.ErrRange) && (k.Signed() || k.Unsigned()) {
			return number{}, outOfRange(quote(text), k)
		}
	}
	width := 64
	if k == KindFloat32 {
		width = 32
	}
	f, err := strconv.ParseFloat(lower, width)
	switch {
	case err == nil:
		return floatNumber(f), nil
	case errors.Is(err, strconv.ErrRange) && k != KindBool:
		return number{}, outOfRange(quote(text), k)
	}
	return number{}, badText(FieldType{Kind: k}, text)
}

// badText is the error for text that is no value of the type.
func badText(ft FieldType, text string) error {
	got := quote(text)
	if _, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64); err == nil && strings.Contains(text, ",") && ft.Shape == Single {
		got += "; " + decimalCommaHint
	} else if ft.Shape != Single {
		got += "; write a list as [a, b]"
	}
	return mismatch(ft, got)
}
