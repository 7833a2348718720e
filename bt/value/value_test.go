package value_test

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"bt_executor/bt/value"
)

func roundTrip[T any](t *rapid.T, values *rapid.Generator[T], format func(T) string) {
	x, codec := values.Draw(t, "x"), value.CodecOf[T]()
	parsed, err := codec.Type.Parse(format(x))
	require.NoError(t, err)
	for _, v := range []value.Value{codec.To(x), value.Of(x), parsed} {
		got, err := codec.From(v)
		require.NoError(t, err)
		require.Equal(t, x, got)
	}
}

func decimal[T int8 | int32 | int64](x T) string     { return strconv.FormatInt(int64(x), 10) }
func unsigned[T uint8 | uint32 | uint64](x T) string { return strconv.FormatUint(uint64(x), 10) }

func TestValuesSurviveCodecsAndText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		roundTrip(t, rapid.Int8(), decimal)
		roundTrip(t, rapid.Int32(), decimal)
		roundTrip(t, rapid.Int64(), decimal)
		roundTrip(t, rapid.Uint8(), unsigned)
		roundTrip(t, rapid.Uint32(), unsigned)
		roundTrip(t, rapid.Uint64(), unsigned)
		roundTrip(t, rapid.Bool(), strconv.FormatBool)
		roundTrip(t, rapid.String(), strings.Clone)
		roundTrip(t, rapid.Float64(), func(f float64) string { return strconv.FormatFloat(f, 'g', -1, 64) })
	})
}

func TestNumbersAreNeverReadInPart(t *testing.T) {
	for _, text := range []string{"", "1.9", "2,5", "1 2", "5m", "1_000", "0x", "9223372036854775808", "-9223372036854775809", "nan", "1e-999"} {
		_, err := value.CodecOf[int64]().Type.Parse(text)
		assert.Error(t, err, text)
	}
}

func TestJSON(t *testing.T) {
	text, err := json.Marshal([]value.Value{{}, value.Bool(true), value.Real(math.Inf(1)), value.String("a"), value.Of([]int{1})})
	require.NoError(t, err)
	assert.JSONEq(t, `[null, true, "+Inf", "a", [1]]`, string(text))
}

func TestNewType(t *testing.T) {
	words := value.NewType("words", func(text string) ([]string, error) { return strings.Fields(text), nil })
	v, err := words.Coerce(value.String("a b"))
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b"}, v.Any())
	_, err = words.Coerce(value.Int(1))
	assert.EqualError(t, err, "the int 1 is not a list")
	assert.True(t, words.Clashes(value.IntType))
}
