package value

import (
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"

	"bt_executor/internal/spell"
)

var (
	types           sync.Map // reflect.Type to *Type
	valueType       = reflect.TypeFor[Value]()
	unmarshalerType = reflect.TypeFor[encoding.TextUnmarshaler]()
	durationType    = reflect.TypeFor[time.Duration]()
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
		if v.kind == KindObject && reflect.TypeOf(v.ref) == goType {
			return v, nil
		}
		x := reflect.New(goType).Elem()
		if err := v.Decode(x); err != nil {
			return Value{}, err
		}
		return Of(x.Interface()), nil
	}
	if t.isScalar() && !reflect.PointerTo(goType).Implements(unmarshalerType) {
		t.Convert = func(v Value) (Value, error) {
			v, err := v.toScalar(goType)
			v.width = t.width
			return v, err
		}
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

// toScalar parses or converts v to fit a bool, string or number type.
func (v Value) toScalar(goType reflect.Type) (Value, error) {
	kind, text := goType.Kind(), v.kind == KindString
	switch {
	case kind == reflect.String:
		s, err := v.Text()
		return String(s), err
	case kind == reflect.Bool && text:
		b, err := ParseBool(v.Str())
		return Bool(b), err
	case kind == reflect.Bool:
		b, err := v.Bool()
		return Bool(b), err
	case kind < reflect.Int || kind > reflect.Float64:
		return Value{}, v.isNot("of type " + goType.String())
	case kind >= reflect.Float32 && text:
		f, err := ParseFloat(v.Str())
		return Real(f), err
	case kind >= reflect.Float32:
		f, err := v.Float()
		return Real(f), err
	}
	if text {
		var err error
		if v, err = parseWhole(v.Str()); err != nil {
			return v, err
		}
	}
	if kind >= reflect.Uint64 || kind == reflect.Uint {
		u, err := v.uint()
		return Uint(u), err
	}
	lowest, highest := int64(0), int64(1)<<goType.Bits()-1
	if kind <= reflect.Int64 {
		lowest = -1 << (goType.Bits() - 1)
		highest = ^lowest
	}
	i, err := v.intIn(lowest, highest)
	return Int(i), err
}

// parseWhole is ParseNumber that keeps every digit of a uint64, and refuses
// what may be thousands with a point between them.
func parseWhole(text string) (Value, error) {
	if err := spell.CheckWhole(text); err != nil {
		return Value{}, err
	}
	v, err := ParseNumber(text)
	if v.kind == KindReal && math.Abs(v.real()) > maxExact {
		u, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return Value{}, fmt.Errorf("%.60q is too large", text)
		}
		return Uint(u), nil
	}
	return v, err
}

func (v Value) decodeScalar(dst reflect.Value) error {
	v, err := v.toScalar(dst.Type())
	if err == nil {
		dst.Set(reflect.ValueOf(v.Any()).Convert(dst.Type()))
	}
	return err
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
	if dst.Type() == durationType {
		d, err := time.ParseDuration(text)
		dst.SetInt(int64(d))
		return err
	}
	if dst.Kind() <= reflect.Float64 || dst.Kind() == reflect.String {
		return String(text).decodeScalar(dst)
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
