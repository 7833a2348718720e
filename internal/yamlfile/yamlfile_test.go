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

func TestSyntaxErrorsGiveTheLineAndTheUsualCauses(t *testing.T) {
	_, err := Documents([]byte("a:\n\tb: 1"))
	assert.ErrorContains(t, err, "line 2: found character that cannot start any token; check that it has plain spaces, not tabs")
}
