package msgs

import (
	"encoding/hex"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// vector is a value with the bytes that ROS 2 Humble gives it.
type vector struct {
	Type  string
	Value json.RawMessage
	CDR   string
}

func vectors(t testing.TB) []vector {
	var all []vector
	for line := range strings.Lines(string(must(os.ReadFile("testdata/humble.jsonl")))) {
		var v vector
		require.NoError(t, json.Unmarshal([]byte(line), &v))
		all = append(all, v)
	}
	require.Len(t, all, 852)
	return all
}

func TestVectors(t *testing.T) {
	run := func(t *testing.T, r *Registry, testMsgs bool) {
		for _, v := range vectors(t) {
			if strings.HasPrefix(v.Type, "test_msgs/") == testMsgs {
				checkVector(t, must(r.Message(v.Type)), v)
			}
		}
	}
	t.Run("built in", func(t *testing.T) { run(t, humble, false) })
	t.Run("test_msgs", func(t *testing.T) { run(t, defining(published(t, Humble)), true) })
}

func checkVector(t *testing.T, typ *Type, v vector) {
	cdr := must(hex.DecodeString(v.CDR))
	built, err := typ.ParseJSON(v.Value)
	require.NoError(t, err, v.Type)
	require.Equal(t, v.CDR, hex.EncodeToString(built.Encode()), v.Type)

	decoded, err := typ.Decode(cdr)
	require.NoError(t, err, v.Type)
	require.JSONEq(t, string(v.Value), string(must(json.Marshal(decoded.Map()))), v.Type)

	// JSONEq compares floats, so only bytes show that 64-bit integers were read exactly.
	assert.Equal(t, cdr, must(typ.Marshal(decoded.Map())), "%s through a map", v.Type)
	assert.Equal(t, cdr, must(typ.Marshal(decoded.String())), "%s through YAML", v.Type)
	assert.Equal(t, cdr, must(typ.ParseJSON(must(json.Marshal(decoded)))).Encode(), "%s through JSON", v.Type)

	for n := range len(cdr) {
		if _, err := typ.Decode(cdr[:n]); err == nil {
			t.Fatalf("%s decodes from %d of its %d bytes", v.Type, n, len(cdr))
		}
	}
}
