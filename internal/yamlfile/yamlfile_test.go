package yamlfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOwnEntriesWinOverMergedOnes(t *testing.T) {
	roots, err := Documents([]byte("- &a {x: 1, y: 1}\n- &b {y: 2, z: &v 2}\n- {x: 3, <<: [*a, *b], w: *v}"))
	require.NoError(t, err)
	entries, err := new(Walker).Entries(roots[0].Content[2])
	require.NoError(t, err)
	var got []string
	for _, e := range entries {
		got = append(got, e.Key.Value+e.Value.Value)
	}
	assert.Equal(t, []string{"x3", "w2", "y1", "z2"}, got)
}

func TestErrorsGiveTheLineAndTheCause(t *testing.T) {
	for line, want := range map[string]string{
		"\tb: 1":           "not tabs",
		"```":              "fence",
		"  b:\u00a01":      "non-breaking",
		"  b: x\u00a0":     "non-breaking",
		"  b:1":            "space after the colon",
		"  b = 1":          "space after the colon",
		"  b: {c:1}":       `"c:1" needs a space`,
		"  b: {c: 1,57}":   `"1,57" has a comma`,
		"  b: “x”":         "curly quotes",
		"  b: [1, ‘x, y’]": "curly quotes",
		"  # K\xfcche":     "not UTF-8",
		"  b: \x93x\x94":   "not UTF-8",
	} {
		_, err := Documents([]byte("a:\n  first: 1\n" + line + "\n  last: 2\n"))
		assert.ErrorContains(t, err, "line 3: ", line)
		assert.ErrorContains(t, err, want, line)
	}
}

func TestWhatOnlyLooksLikeASlipIsRead(t *testing.T) {
	_, err := Documents([]byte("a: '“x”'\nb: it’s “so”\nc: [1,5]\nd: {e: 1,5: f, g: }\nh: 1,5 # “x”\n"))
	assert.NoError(t, err)
}
