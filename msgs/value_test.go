package msgs

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

const (
	duration = "builtin_interfaces/Duration"
	point    = "geometry_msgs/Point"
)

// set gives a value to a field of the given type, and returns it as YAML.
func set(fieldType string, v any) (string, error) {
	m, err := must(define(fieldType+" f")).Default().Set("f", v)
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(strings.TrimPrefix(m.String(), "{f: "), "}"), nil
}

type valueCase struct {
	fieldType string
	value     any
	want      string
}

// foreignRecord is a message as another package might implement it.
type foreignRecord struct{}

func (foreignRecord) FieldNames() []string     { return []string{"y"} }
func (foreignRecord) Field(string) (any, bool) { return 7, true }

func TestValuesThatFit(t *testing.T) {
	type level int8
	var node yaml.Node
	require.NoError(t, yaml.Unmarshal([]byte("x: &one 1\ny: *one\n"), &node))
	floats := must(build("std_msgs/Float64MultiArray", "data: [1, 2]").Get("data"))
	for _, c := range []valueCase{
		{"bool", true, "true"}, {"bool", 0, "false"}, {"bool", " Yes ", "true"}, {"bool", "1", "true"},
		{"int8", level(-128), "-128"}, {"int8", 2.0, "2"}, {"int32", "1e3", "1000"}, {"int32", "0x10", "16"},
		{"int32", "007", "7"}, {"int32", "1_000", "1000"}, {"int32", new(5), "5"}, {"int32", "json:5", "5"},
		{"uint64", "18446744073709551615", "18446744073709551615"}, {"int64", -0x1p63, "-9223372036854775808"},
		{"float32", 0.1, "0.1"}, {"float32", "-.inf", "-.inf"}, {"float64", "nan", ".nan"}, {"float64", uint8(3), "3.0"},
		{"float64", "-0.0", "-0.0"}, {"float64", "100000000000000000000", "1e+20"}, {"float64", 1500 * time.Millisecond, "1.5"},
		{"string", "{a: 1}", `"{a: 1}"`}, {"string", "", `""`}, {"string", 5, `"5"`}, {"string", "json:x", `"json:x"`},
		{"wstring", "a😀", `"a😀"`},
		{"string[]", "[a, 1.10, 'null']", `[a, "1.10", "null"]`}, {"string[]", []string{"a"}, "[a]"},
		{"uint8[]", []byte{1, 2}, "[1, 2]"}, {"uint8[]", "!!binary AQI=", "[1, 2]"}, {"int8[2]", [2]int{1, 2}, "[1, 2]"},
		{"int8[<=2]", floats, "[1, 2]"}, {"float64[2]", floats, "[1.0, 2.0]"}, {"float32[]", []string{"1.5"}, "[1.5]"},
		{"bool[]", []any{1, "no"}, "[true, false]"},
		{duration, 1.5, "{sec: 1, nanosec: 500000000}"}, {duration, "0.3", "{sec: 0, nanosec: 300000000}"},
		{duration, -250 * time.Millisecond, "{sec: -1, nanosec: 750000000}"}, {duration, "2m", "{sec: 120, nanosec: 0}"},
		{duration, 0.9999999999, "{sec: 1, nanosec: 0}"}, {duration, "{sec: 3}", "{sec: 3, nanosec: 0}"},
		{"builtin_interfaces/Time", time.Unix(5, 6), "{sec: 5, nanosec: 6}"},
		{point, "{x: 1, z: '2'}", "{x: 1.0, y: 0.0, z: 2.0}"}, {point, "x: 1\r\ny: 2\r\n", "{x: 1.0, y: 2.0, z: 0.0}"},
		{point, &node, "{x: 1.0, y: 1.0, z: 0.0}"}, {point, node.Content[0], "{x: 1.0, y: 1.0, z: 0.0}"},
		{point + "[]", []yaml.Node{node}, "[{x: 1.0, y: 1.0, z: 0.0}]"},
		{point, map[string]int{"z": 1}, "{x: 0.0, y: 0.0, z: 1.0}"}, {point, foreignRecord{}, "{x: 0.0, y: 7.0, z: 0.0}"},
		{point, `json:{"__type":"geometry_msgs::msg::Point","x":1}`, "{x: 1.0, y: 0.0, z: 0.0}"},
		{point, build(point, "x: 4"), "{x: 4.0, y: 0.0, z: 0.0}"},
		{point + "[]", "[&a {x: 1, y: 2}, {<<: [*a, {x: 5, z: 4}], y: 3}]", "[{x: 1.0, y: 2.0, z: 0.0}, {x: 1.0, y: 3.0, z: 4.0}]"},
		{"geometry_msgs/Quaternion", "{z: 1}", "{x: 0.0, y: 0.0, z: 1.0, w: 1.0}"},
	} {
		got, err := set(c.fieldType, c.value)
		assert.NoError(t, err, "%s from %v", c.fieldType, c.value)
		assert.Equal(t, c.want, got, "%s from %v", c.fieldType, c.value)
	}
}

func TestValuesThatDoNotFit(t *testing.T) {
	for _, c := range []valueCase{
		{"bool", 2, "field f: want bool, got 2"}, {"bool", "maybe", `want bool, got "maybe"`}, {"int8", true, "want int8, got true"},
		{"int8", 128, "128 is out of range for int8 (-128 to 127)"}, {"uint64", -1, "out of range"},
		{"int64", uint64(1 << 63), "out of range"}, {"int64", 0x1p63, "out of range"}, {"uint64", 0x1p64, "out of range"},
		{"int64", "-9223372036854775809", "out of range"}, {"uint64", "18446744073709551616", "out of range"},
		{"int32", 1.5, "not a whole number"}, {"int32", math.NaN(), "not a whole number"}, {"int32", math.Inf(1), "out of range"},
		{"int32", "", `want int32, got ""`}, {"int32", nil, "no value"}, {"int32", time.Second, "got the duration 1s"},
		{"int32", (*int)(nil), "no value"}, {"int32", func() {}, "does not match the Go type func()"},
		{"float32", 1e39, "out of range"}, {"float32", "1e39", "out of range"}, {"float64", "1e999", "out of range"},
		{"int32", "010", "in octal, 8"}, {"int32", "1.000", "1 or 1000"},
		{"float64", "1,5", decimalCommaHint}, {"float64", "1.5 m", `got "1.5 m"`},
		{"string<=2", "abc", "want string<=2, got text of length 3"}, {"string", []any{}, "want string, got a list"},
		{"string", build(point, nil), "got geometry_msgs/msg/Point"},
		{"int8[]", 1, "want int8[], got 1"}, {"int8[]", "1;2", "write a list as [a, b]"}, {"int8[]", "[1, x]", "field f[1]: "},
		{"int8[]", []int{1, 300}, "field f[1]: 300 is out of range"}, {"int8[<=1]", "[1, 2]", "got a list of 2"},
		{"int8[3]", []int8{1}, "want int8[3], got a list of 1"}, {"int8[]", "{a: 1}", "got a map"},
		{duration, 3e9, "out of range"}, {duration, math.NaN(), "out of range"}, {duration, "0,5", decimalCommaHint},
		{duration, "now", `got "now"`}, {"builtin_interfaces/Time", time.Unix(1<<31, 0), "out of range"},
		{"std_msgs/Header", "auto", "field f.stamp: the current time is not known"},
		{point, "{x: 1,5}", decimalCommaHint}, {point, "{x: 1,5, y: 2,5}", decimalCommaHint}, {point, "x: 1,5", decimalCommaHint},
		{point, "{x:1}", "a space after the colon"}, {point, "{x: }", "field f.x: no value"}, {point, "", "no value"},
		{point, "{x: 1, x: 2}", "field f.x: it is given twice"}, {point, "{w: 1}", `has no field "w"; it has x, y, z`},
		{point, "{x: 1", "invalid YAML"}, {point, "{x: 1} {y: 2}", "invalid YAML"}, {point, "x: 1\n---\ny: 2", "more text"},
		{point, "[1, 2, 3]", "got a list"}, {point, "1;2;3", `got "1;2;3"`}, {point, `json:{"x":1}}`, "invalid JSON"},
		{point, `json:{"__type":"Vector3"}`, `got __type "Vector3"`}, {point, map[int]int{}, "got map[int]int"},
		{point, build("geometry_msgs/Vector3", nil), "want geometry_msgs/msg/Point, got geometry_msgs/msg/Vector3"},
		{point, struct{ Lat float64 }{1}, "does not match the Go type"}, {point, time.Unix(1, 0), "does not match the Go type"},
		{point + "[]", []struct{ Lat float64 }{{1}}, "does not match the Go type"},
		{point, "&a {<<: *a}", "must name other maps"}, {point, "{<<: 1}", "must name other maps"},
		{"geometry_msgs/Pose", "{Position: {}}", `did you mean "position"?`},
		{"nav_msgs/Path", "poses: [{}, {pose: {position: {x: a}}}]", "field f.poses[1].pose.position.x: want float64"},
		{"sensor_msgs/Range", build("sensor_msgs/Range", nil), "layout of another distribution"},
	} {
		_, err := set(c.fieldType, c.value)
		assert.ErrorContains(t, err, c.want, "%s from %v", c.fieldType, c.value)
	}
}

func TestCurrentTime(t *testing.T) {
	typ, now := must(jazzy.Message("geometry_msgs/PointStamped")), time.Unix(7, 8)
	for text, want := range map[string]bool{"{header: auto}": true, "header: {stamp: now}": true, "header: {frame_id: now}": false, "": false} {
		m, usedNow, err := typ.FromAt(now, text)
		require.NoError(t, err)
		assert.Equal(t, want, usedNow, text)
		assert.Equal(t, want, must(m.Get("header.stamp.nanosec")) == uint64(8), text)
	}
	m, usedNow, err := typ.Default().WithAt(now, Edit{must(typ.Path("header")), "auto"}, Edit{must(typ.Path("header.frame_id")), "map"})
	require.NoError(t, err)
	assert.True(t, usedNow)
	assert.Equal(t, "{stamp: {sec: 7, nanosec: 8}, frame_id: map}", must(m.Get("header")).(*Message).String())
}

func TestAliasesCannotBlowUp(t *testing.T) {
	r := defining(map[string]string{"p/msg/A": "B[] b", "p/msg/B": "C[] c", "p/msg/C": "bool[] d"})
	many := func(item string) string { return strings.Repeat(", "+item, 2000) }
	_, err := must(r.Message("p/A")).From("b: [&b {c: [&c {d: [1" + many("1") + "]}" + many("*c") + "]}" + many("*b") + "]")
	assert.ErrorContains(t, err, "over the limit of 2000000 values")
}

func TestPrinting(t *testing.T) {
	m := must(must(define("float32[] a; string b")).From(`{a: [.nan, .inf, -.inf, 1], b: "x\n\"<"}`))
	assert.Equal(t, `{a: [.nan, .inf, -.inf, 1.0], b: "x\n\"<"}`, m.String())
	assert.Equal(t, `{a: [.nan, ... 3 more], b: "x\n\"<"}`, m.Brief(1))
	text := must(m.MarshalJSON())
	assert.JSONEq(t, `{"a":["NaN","Infinity","-Infinity",1],"b":"x\n\"<"}`, string(text))
	assert.True(t, m.Equal(must(m.Type().ParseJSON(text))))

	tail := must(m.Get("a")).(*List).Slice(2, 4)
	assert.Equal(t, "[-.inf, 1.0]", tail.String())
	assert.Equal(t, "[... 2 more]", tail.Brief(0))
	assert.Equal(t, `["-Infinity",1.0]`, string(must(tail.MarshalJSON())))

	_, err := m.Type().ParseJSON([]byte("null"))
	assert.ErrorContains(t, err, "want p/msg/T")
}
