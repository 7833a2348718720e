package msgs

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDefaults(t *testing.T) {
	for text, want := range map[string]string{
		"":                                           "{}",
		"  int8\ta\t-5 # x=1\r\n\r\nbool b True":     "{a: -5, b: true}",
		"uint8 a 010; byte b 0x10; char c#note":      "{a: 10, b: 16, c: 0}",
		"float32 a 0.1; float64[2] b [1, -2e-9]":     "{a: 0.1, b: [1.0, -2e-09]}",
		`string a "x#y" # c; string b two words`:     `{a: "x#y", b: "two words"}`,
		`string a 'it\'s'; wstring<=2 b "é"`:         `{a: "it's", b: "é"}`,
		`string[<=3] a ["a,b", c, ']']; int8[] b []`: `{a: ["a,b", c, "]"], b: []}`,
		"geometry_msgs/msg/Quaternion[1] q":          "{q: [{x: 0.0, y: 0.0, z: 0.0, w: 1.0}]}",
	} {
		typ, err := define(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, typ.Default().String())
	}
}

func TestConstants(t *testing.T) {
	typ := must(define(`int8 A = -1 # c; string B=a = b; bool C=1; float32 D=0.5; uint64 E=18446744073709551615; string F=`))
	assert.Empty(t, typ.Fields())
	assert.Equal(t, []Constant{{"A", int64(-1)}, {"B", "a = b"}, {"C", true}, {"D", 0.5}, {"E", uint64(1<<64 - 1)}, {"F", ""}}, typ.Constants())
}

func TestBadDefinitions(t *testing.T) {
	for text, want := range map[string]string{
		"bool a; int8":          "p/msg/T:2: want a type and a name",
		"int8 a-b":              "want a type and a name",
		"int8 a; int8 a":        "a is defined twice",
		"flaot32 a":             `did you mean "float32"?`,
		"std_msgs/Heder a":      `did you mean "std_msgs/msg/Header"?`,
		"Header a":              `unknown type "p/msg/Header"`,
		"int8[0] a":             "want a size from 1",
		"int8[<=] a":            "want a size from 1",
		"int8[99999999999] a":   "want a size from 1",
		"int8[3 a":              "closing bracket",
		"int8<=3 a":             "only a string can have a bound",
		"uint8 a 256":           "field a: 256 is out of range for uint8 (0 to 255)",
		"float64 a 1,5":         decimalCommaHint,
		"int8[2] a [1]":         "want int8[2], got a list of 1",
		"int8[] a [1, 2":        "write a list as [a, b]",
		"int8[] a 1":            "write a list as [a, b]",
		`string a "x" y`:        "want string",
		"string<=1 a xy":        "got text of length 2",
		"int8[] A=[1]":          "cannot be a list",
		"std_msgs/Empty a {}":   "a message cannot be given a value",
		"T a":                   "p/msg/T contains itself",
		"bool a; ---; bool b":   `a message has 0 lines of "---", not 1`,
		"float64[2000000000] a": "over the size limit of 64 MiB",
	} {
		_, err := define(text)
		assert.ErrorContains(t, err, want, text)
	}
}
