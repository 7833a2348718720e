package value

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// maxExact is the largest int that BehaviorTree.CPP turns into a real.
const maxExact = 1<<53 - 1

// Number returns v as a real, if it is a number that a real holds exactly.
func (v Value) Number() (float64, bool) {
	if v.kind == KindReal {
		return v.real(), true
	}
	return float64(int64(v.bits)), v.kind-KindBool <= KindInt-KindBool && v.bits+maxExact <= 2*maxExact
}

// Float is Number with an error that describes the value.
func (v Value) Float() (float64, error) {
	if f, ok := v.Number(); ok {
		return f, nil
	}
	if v.kind == KindInt {
		return 0, fmt.Errorf("%s is too large to be a real exactly", v.Describe())
	}
	return 0, v.isNot("a number")
}

// Int returns v as an int, if it is a whole number in range.
func (v Value) Int() (int64, error) {
	switch v.kind {
	case KindBool, KindInt:
		return int64(v.bits), nil
	case KindReal:
		if f := v.real(); f >= math.MinInt64 && f < math.MaxInt64 && f == float64(int64(f)) {
			return int64(f), nil
		}
	}
	return 0, v.isNot("a whole number")
}

func (v Value) intIn(lowest, highest int64) (int64, error) {
	i, err := v.Int()
	if err == nil && (i < lowest || i > highest) {
		return 0, fmt.Errorf("%d is outside the range %d to %d", i, lowest, highest)
	}
	return i, err
}

func (v Value) uint() (uint64, error) {
	if u, ok := v.ref.(uint64); ok {
		return u, nil
	}
	i, err := v.intIn(0, math.MaxInt64)
	return uint64(i), err
}

// Bool returns v as a truth value. As in BehaviorTree.CPP, an int must be 0 or
// 1 and a real must not be negative.
func (v Value) Bool() (bool, error) {
	switch v.kind {
	case KindBool, KindInt:
		if v.bits <= 1 {
			return v.bits == 1, nil
		}
	case KindReal:
		if f := v.real(); !(f < 0) {
			return f != 0, nil
		}
	}
	return false, v.isNot("true or false")
}

// Like returns v converted to the kind of old, so that a variable keeps its
// type. Anything may follow an empty value.
func (v Value) Like(old Value) (Value, error) {
	switch {
	case old.kind == KindEmpty:
		return v, nil
	case old.kind == v.kind:
		v.width = old.width
		return v, nil
	case !old.IsNumber() || !v.IsNumber():
		return Value{}, fmt.Errorf("%s cannot replace %s", v.Describe(), old.Describe())
	case old.kind == KindReal:
		f, err := v.Float()
		return Real(f), err
	}
	i, err := v.Int()
	if old.kind == KindBool && (err != nil || uint64(i) > 1) {
		return Value{}, v.isNot("true or false")
	}
	old.bits = uint64(i)
	return old, err
}

// ParseBool reads true, false, 0, 1 and the capitalised forms of the words.
func ParseBool(text string) (bool, error) {
	switch text {
	case "1", "true", "True", "TRUE":
		return true, nil
	case "0", "false", "False", "FALSE":
		return false, nil
	}
	return false, fmt.Errorf("%.60q is not true or false", text)
}

// ParseNumber reads a decimal or hexadecimal int, or else a real.
func ParseNumber(text string) (Value, error) {
	digits := strings.TrimRight(text, " \t\r\n")
	unsigned := strings.TrimPrefix(digits, "-")
	hex := strings.HasPrefix(unsigned, "0x") || strings.HasPrefix(unsigned, "0X")
	if !strings.HasPrefix(digits, "+") && !strings.Contains(digits, "_") {
		if hex || !strings.ContainsAny(digits, ".eEnN") {
			base := 10
			if hex {
				base = 0
			}
			if i, err := strconv.ParseInt(digits, base, 64); err == nil {
				return Int(i), nil
			}
		}
		f, err := strconv.ParseFloat(digits, 64)
		if err == nil {
			if f == 0 && strings.IndexAny(strings.TrimLeft(digits, "-0."), "123456789") == 0 {
				return Value{}, fmt.Errorf("%.60q is too small", text)
			}
			return Real(f), nil
		}
		if errors.Is(err, strconv.ErrRange) {
			return Value{}, fmt.Errorf("%.60q is too large", text)
		}
	}
	if _, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64); err == nil && strings.Contains(digits, ",") {
		return Value{}, fmt.Errorf("%.60q is not a number: write a decimal point, not a comma", text)
	}
	return Value{}, fmt.Errorf("%.60q is not a number", text)
}

// ParseFloat reads a number as a real.
func ParseFloat(text string) (float64, error) {
	v, err := ParseNumber(text)
	if v.kind != KindInt {
		return v.real(), err
	}
	if v.bits == 0 && text[0] == '-' {
		return math.Copysign(0, -1), nil
	}
	return float64(int64(v.bits)), nil
}

// LooksNumeric reports whether text could be a finite number. It spares the
// cost of an error where most texts are words.
func LooksNumeric(text string) bool {
	text = strings.TrimPrefix(text, "-")
	return text != "" && (text[0] == '.' || '0' <= text[0] && text[0] <= '9')
}

// Overwrite gives v the content of w if both are numbers of one kind or both
// are strings, and reports whether it did.
func (v *Value) Overwrite(w Value) bool {
	if v.kind != w.kind || w.kind-KindBool > KindString-KindBool {
		return false
	}
	v.bits = w.bits
	if w.kind == KindString {
		v.ref = w.ref
	}
	return true
}
