package value

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"
)

var (
	types        sync.Map // reflect.Type to *Type
	valueType    = reflect.TypeFor[Value]()
	durationType = reflect.TypeFor[time.Duration]()
)

// TypeFor returns the port type of a Go type: nil for Value and for any.
func TypeFor(goType reflect.Type) *Type {
	if goType == valueType || goType == reflect.TypeFor[any]() {
		return nil
	}
	if t, ok := types.Load(goType); ok {
		return t.(*Type)
	}
	zero := Of(reflect.Zero(goType).Interface())
	t := &Type{Name: goType.String(), kind: zero.kind, width: zero.width}
	t.enum = t.kind == KindInt && goType.PkgPath() != ""
	// The names are those that Groot shows for the matching C++ types.
	if name, ok := map[string]string{
		"bool": "bool", "int32": "int", "uint32": "unsigned int", "float64": "double", "string": "string",
	}[t.Name]; ok {
		t.Name, t.strict = name, true
	} else if t.Name == "int" {
		t.Name = "int64"
	}
	t.Convert = func(v Value) (Value, error) {
		if t.strict && t.Holds(v) || v.kind == KindObject && reflect.TypeOf(v.ref) == goType ||
			v.kind == KindInt && t.Name == "int64" {
			return v, nil
		}
		x := reflect.New(goType).Elem()
		if err := v.Decode(x); err != nil {
			return Value{}, err
		}
		return Of(x.Interface()), nil
	}
	t.Parse = func(text string) (Value, error) { return t.Convert(String(text)) }
	stored, _ := types.LoadOrStore(goType, t)
	return stored.(*Type)
}

// Decode stores v in dst, which must be settable, converting or parsing it.
func (v Value) Decode(dst reflect.Value) error {
	switch x := reflect.ValueOf(v.Any()); {
	case dst.Type() == valueType:
		dst.Set(reflect.ValueOf(v))
	case x.IsValid() && x.Type().AssignableTo(dst.Type()):
		dst.Set(x)
	case v.kind == KindString:
		return parseInto(dst, v.Str())
	case dst.Kind() == reflect.Slice:
		return v.decodeList(dst)
	case dst.Type() == durationType:
		return v.isNot(`a duration such as "1.5s"`)
	default:
		return v.decodeScalar(dst)
	}
	return nil
}

func (v Value) decodeScalar(dst reflect.Value) error {
	switch {
	case dst.Kind() == reflect.Bool:
		b, err := v.Bool()
		dst.SetBool(b)
		return err
	case dst.Kind() == reflect.String:
		s, err := v.Text()
		dst.SetString(s)
		return err
	case dst.CanFloat():
		f, err := v.Float()
		dst.SetFloat(f)
		return err
	case dst.CanInt():
		lowest := int64(-1) << (dst.Type().Bits() - 1)
		i, err := v.intIn(lowest, ^lowest)
		dst.SetInt(i)
		return err
	case dst.CanUint():
		u, err := v.uint()
		if dst.OverflowUint(u) {
			return fmt.Errorf("%d is too large for %d bits", u, dst.Type().Bits())
		}
		dst.SetUint(u)
		return err
	}
	return v.isNot("of type " + dst.Type().String())
}

func (v Value) decodeList(dst reflect.Value) error {
	list, ok := v.list()
	if !ok {
		return v.isNot("a list")
	}
	dst.Set(reflect.MakeSlice(dst.Type(), list.Len(), list.Len()))
	for i := range list.Len() {
		if err := Of(list.Index(i)).Decode(dst.Index(i)); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

func parseInto(dst reflect.Value, text string) error {
	if u, ok := dst.Addr().Interface().(encoding.TextUnmarshaler); ok && !strings.HasPrefix(text, "json:") {
		return u.UnmarshalText([]byte(text))
	}
	switch {
	case dst.Type() == durationType:
		d, err := time.ParseDuration(text)
		dst.SetInt(int64(d))
		return err
	case dst.Kind() == reflect.String:
		dst.SetString(text)
		return nil
	case dst.Kind() == reflect.Bool:
		b, err := ParseBool(text)
		dst.SetBool(b)
		return err
	case dst.CanFloat():
		f, err := ParseFloat(text)
		dst.SetFloat(f)
		return err
	case dst.CanInt(), dst.CanUint():
		if u, err := strconv.ParseUint(text, 10, 64); err == nil {
			return Uint(u).decodeScalar(dst)
		}
		number, err := ParseNumber(text)
		if err != nil {
			return err
		}
		return number.decodeScalar(dst)
	}
	if data, ok := strings.CutPrefix(text, "json:"); ok || dst.Kind() != reflect.Slice {
		return json.Unmarshal([]byte(data), dst.Addr().Interface())
	}
	items := []string{}
	if text != "" {
		items = strings.Split(strings.TrimSuffix(text, ";"), ";")
	}
	return Of(items).decodeList(dst)
}
