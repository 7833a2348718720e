package msgs

import (
	"encoding/hex"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"
)

// everything is a type with every kind and shape of field.
func everything() *Type {
	return must(defining(map[string]string{
		"p/msg/T": "bool a; I[] b; wstring<=4 c; float32[<=3] d; string<=3[2] e; std_msgs/Empty[] f; int16 g; geometry_msgs/Point[] h; std_msgs/Header i",
		"p/msg/I": "uint8 a; string b; float64[] c; int64 d",
	}).Message("p/T"))
}

const everythingYAML = "{a: true, b: [{b: x, c: [1, .nan]}, {d: -1}], c: é, d: [0.5], e: [a, ''], f: [{}], h: [{x: 1}], i: {stamp: 1.5}}"

// exercise reads a valid message in every way.
func exercise(t *testing.T, m *Message) {
	typ := m.Type()
	require.True(t, m.Equal(must(typ.Decode(m.Encode()))))
	require.True(t, m.Equal(must(typ.From(m.Map()))))
	require.True(t, m.Equal(must(typ.From(m.String()))))
	bound := reflect.New(mirror(typ.asField())).Interface()
	require.NoError(t, m.To(bound))
	require.True(t, m.Equal(must(typ.From(bound))))
	for _, name := range m.FieldNames() {
		require.True(t, m.Equal(must(m.Set(name, must(m.Get(name))))))
	}
}

func FuzzDecode(f *testing.F) {
	types := []*Type{everything()}
	f.Add(uint8(0), must(types[0].Marshal(everythingYAML)))
	for _, v := range vectors(f) {
		switch v.Type {
		case "nav_msgs/msg/Path", "action_msgs/msg/GoalStatusArray", "rcl_interfaces/msg/ParameterEvent":
			f.Add(uint8(len(types)), must(hex.DecodeString(v.CDR)))
			types = append(types, must(humble.Message(v.Type)))
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, cdr []byte) {
		typ := types[int(which)%len(types)]
		m, err := typ.Decode(cdr)
		require.NotEqual(t, m == nil, err == nil)
		if err == nil {
			require.NoError(t, (&inspector{data: m.buf.data}).message(typ), "both validators agree")
			exercise(t, m)
		}
	})
}

func FuzzDefinition(f *testing.F) {
	f.Add("int8 A=1 # c\nstring<=4[<=2] s ['a', \"b\\\"\"]\nstd_msgs/Header h\nfloat32[2] f [1, 2]\nwstring w x\nU[] u")
	f.Add("bool a true\n---\nint8 b\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		r := defining(map[string]string{"p/msg/T": text, "p/srv/T": text, "p/action/T": text, "p/msg/U": "bool a"})
		for _, name := range []string{"p/T", "p/T_Response", "p/action/T_SendGoal_Request"} {
			if typ, err := r.Message(name); err == nil && typ.minSize < 1<<12 {
				m := must(typ.Decode(typ.Default().Encode()))
				require.True(t, m.Equal(must(typ.From(m.Map()))))
			}
		}
	})
}

func FuzzLiteral(f *testing.F) {
	typ := everything()
	f.Add("", everythingYAML)
	f.Add("b[0].c", "json:[1, 2e3]")
	f.Add("h", "[&a {x: 0x1}, *a, {<<: *a}]")
	f.Add("i.stamp", "1m3s")
	f.Fuzz(func(t *testing.T, path, text string) {
		if m, err := typ.Default().Set(path, text); err == nil {
			exercise(t, m)
		}
	})
}
