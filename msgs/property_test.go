package msgs

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/require"
)

// generator makes random types and plain values of them.
type generator struct{ *rand.Rand }

func (g generator) messageType() *Type {
	const levels = 3
	definitions := map[string]string{}
	for level := range levels {
		var fields []string
		for i := range g.IntN(6) {
			base := kindNames[g.IntN(int(KindMessage))]
			if level > 0 && g.IntN(2) == 0 {
				base = fmt.Sprint("T", g.IntN(level))
			}
			fields = append(fields, fmt.Sprintf("%s%s f%d", base, []string{"", "", "", "[3]", "[]", "[<=2]"}[g.IntN(6)], i))
		}
		definitions[fmt.Sprint("p/msg/T", level)] = strings.Join(fields, ";")
	}
	return must(defining(definitions).Message(fmt.Sprint("p/T", levels-1)))
}

func (g generator) value(ft FieldType) any {
	switch {
	case ft.Shape != Single:
		n := ft.Len
		if ft.Shape == Sequence {
			if n = g.IntN(min(cmp.Or(ft.Len, 2), 2) + 1); ft.Len == 0 && g.IntN(8) == 0 {
				n = longList + 3
			}
		}
		elems := make([]any, n)
		for i := range elems {
			elems[i] = g.value(ft.Elem())
		}
		return elems
	case ft.Kind == KindMessage:
		fields := map[string]any{}
		for _, f := range ft.Message.Fields() {
			fields[f.Name] = g.value(f.Type)
		}
		return fields
	case ft.Kind.Text():
		return strings.Repeat("a", g.IntN(cmp.Or(ft.StringBound, 9)))
	case ft.Kind.Signed():
		return g.Int64N(200) - 100
	case ft.Kind.Unsigned():
		return g.Uint64N(200)
	case ft.Kind.Float():
		return float64(g.IntN(200)) / 4
	}
	return g.IntN(2) == 0
}

// plainEncoder is an independent CDR writer with no shortcuts.
type plainEncoder struct {
	order   binary.ByteOrder
	padding byte
	out     []byte
}

func encodePlainly(t *Type, v any, order binary.ByteOrder, padding byte) []byte {
	e := plainEncoder{order, padding, []byte{0, byte(order.Uint16([]byte{1, 0}) & 1), 0, 0}}
	e.value(t.asField(), v)
	return e.out
}

func (e *plainEncoder) put(v any) {
	for (len(e.out)-headerSize)%binary.Size(v) != 0 {
		e.out = append(e.out, e.padding)
	}
	e.out = must(binary.Append(e.out, e.order, v))
}

var goTypes = []any{false, int8(0), int16(0), int32(0), int64(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), float64(0), "", ""}

func (e *plainEncoder) value(ft FieldType, v any) {
	switch v := v.(type) {
	case []any:
		if ft.Shape == Sequence {
			e.put(uint32(len(v)))
		}
		for _, elem := range v {
			e.value(ft.Elem(), elem)
		}
	case map[string]any:
		if len(v) == 0 {
			e.put(e.padding)
		}
		for _, f := range ft.Message.Fields() {
			e.value(f.Type, v[f.Name])
		}
	case string:
		if ft.Kind == KindString {
			e.put(uint32(len(v) + 1))
			e.out = append(e.out, v+"\x00"...)
			return
		}
		units := utf16.Encode([]rune(v))
		e.put(uint32(len(units)))
		for _, unit := range units {
			e.put(uint32(unit))
		}
	default:
		e.put(reflect.ValueOf(v).Convert(reflect.TypeOf(goTypes[ft.Kind])).Interface())
	}
}

// mirror returns the Go type that has exactly the fields of ft.
func mirror(ft FieldType) reflect.Type {
	switch {
	case ft.Shape == Array:
		return reflect.ArrayOf(ft.Len, mirror(ft.Elem()))
	case ft.Shape == Sequence:
		return reflect.SliceOf(mirror(ft.Elem()))
	case ft.Kind != KindMessage:
		return reflect.TypeOf(goTypes[ft.Kind])
	}
	var fields []reflect.StructField
	for _, f := range ft.Message.Fields() {
		fields = append(fields, reflect.StructField{Name: strings.ToUpper(f.Name), Type: mirror(f.Type)})
	}
	return reflect.StructOf(fields)
}

// pick returns a random path below v, what is there, and a way to replace it.
func (g generator) pick(v any) (path string, found any, replace func(any)) {
	for found = v; g.IntN(5) > 0; {
		if fields, _ := found.(map[string]any); len(fields) > 0 {
			name := fmt.Sprint("f", g.IntN(len(fields)))
			path, found, replace = path+"."+name, fields[name], func(v any) { fields[name] = v }
		} else if elems, _ := found.([]any); len(elems) > 0 {
			i := g.IntN(len(elems))
			path, found, replace = fmt.Sprintf("%s[%d]", path, i), elems[i], func(v any) { elems[i] = v }
		}
	}
	return strings.TrimPrefix(path, "."), found, replace
}

func TestRandomTypesAgreeWithAPlainEncoder(t *testing.T) {
	for seed := range uint64(1500) {
		g := generator{rand.New(rand.NewPCG(seed, 1))}
		typ := g.messageType()
		v := g.value(typ.asField())
		cdr := encodePlainly(typ, v, le, 0)
		m := must(typ.From(v))
		require.Equal(t, cdr, m.Encode(), "seed %d", seed)

		for _, order := range []binary.ByteOrder{le, binary.BigEndian} {
			dirty := must(typ.Decode(encodePlainly(typ, v, order, math.MaxUint8)))
			require.Equal(t, v, dirty.Map(), "seed %d", seed)
			require.True(t, dirty.Equal(m), "seed %d", seed)
			bound := reflect.New(mirror(typ.asField())).Interface()
			require.NoError(t, dirty.To(bound))
			require.Equal(t, cdr, must(typ.Marshal(bound)), "seed %d", seed)
		}
		for range 5 {
			m = g.checkEdit(t, m, v)
		}
	}
}

// checkEdit reads a random part of m, whose plain form is v, and then changes it
// in both to a view from another message, which is usually in another phase.
func (g generator) checkEdit(t *testing.T, m *Message, v any) *Message {
	text, old, replace := g.pick(v)
	if replace == nil {
		return m
	}
	path := must(m.Type().Path(text))
	part := must(path.Get(m))
	require.Equal(t, old, plain(part))
	if inner, ok := part.(*Message); ok {
		require.True(t, inner.Equal(must(inner.Type().Decode(inner.Encode()))))
	}

	fresh := g.value(path.Type())
	donor := must(newType("p/msg/Donor", false, []Field{
		{Name: "shift", Type: FieldType{Kind: KindUint8, Shape: Array, Len: 1 + g.IntN(8)}},
		{Name: "part", Type: path.Type()},
	}, nil))
	edited := must(m.With(Edit{path, must(must(donor.From(map[string]any{"part": fresh})).Get("part"))}))
	replace(fresh)
	require.Equal(t, encodePlainly(m.Type(), v, le, 0), edited.Encode())
	require.Equal(t, reflect.DeepEqual(old, fresh), edited.Equal(m))
	return edited
}
