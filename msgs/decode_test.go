package msgs

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func unhex(text string) []byte { return must(hex.DecodeString(strings.ReplaceAll(text, " ", ""))) }

func TestMalformedBytes(t *testing.T) {
	for _, c := range []struct{ definition, cdr, want string }{
		{"", "00010000", "malformed p/msg/T: the bytes end too soon"},
		{"int8 a", "0001", "the bytes end too soon"},
		{"int8 a", "00070000 01", "encapsulation 0x0007 is not plain CDR"},
		{"int8 a; int64 b", "00010000 01000000 00000000", "field b: the bytes end too soon"},
		{"string[] a", "00010000 ffffffff", "field a: a length of 4294967295, with 0 bytes left"},
		{"string[] a", "00000000 7fffffff", "field a: a length of 2147483647"},
		{"string[1] a", "00010000 02000000 6162", "field a[0]: the string has no terminator"},
		{"string<=1 a", "00010000 03000000 616200", "want string<=1, got text of length 2"},
		{"wstring<=1 a", "00010000 02000000 61000000 62000000", "want wstring<=1"},
		{"wstring a", "00010000 02000000 61000000", "end too soon"},
		{"int8[<=1] a", "00010000 02000000 0102", "want int8[<=1], got a list of 2"},
	} {
		_, err := must(define(c.definition)).Decode(unhex(c.cdr))
		assert.ErrorContains(t, err, c.want, c.definition)
	}
}

func TestWhatOtherWritersSend(t *testing.T) {
	typ := must(define("bool a; string b; float64 c"))
	want := must(typ.From("{a: true}"))
	for name, cdr := range map[string]string{
		"garbage in the padding":   "00010000 01aabbcc 01000000 00ddeeff 11223344 0000000000000000",
		"options, trailing bytes":  "00010003 01000000 01000000 00000000 00000000 0000000000000000 000000",
		"a string of length zero":  "00010000 01000000 00000000 0000000000000000",
		"true as 2, negative zero": "00010000 02000000 00000000 0000000000000080",
		"big-endian":               "00000000 01000000 00000001 00000000 00000000 0000000000000000",
	} {
		got := must(typ.Decode(unhex(cdr)))
		assert.True(t, want.Equal(got), name)
		assert.Equal(t, littleEndianHeader[:], got.Encode()[:headerSize], name)
	}
	assert.False(t, want.Equal(nil))
	assert.True(t, (*Message)(nil).Equal(nil))
	assert.False(t, build(point, nil).Equal(build("geometry_msgs/Vector3", nil)))
}
