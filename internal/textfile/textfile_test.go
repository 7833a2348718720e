package textfile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	for _, raw := range []string{"é", "\xef\xbb\xbfé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		require.NoError(t, os.WriteFile(path, []byte(raw), 0o600))
		text, err := Read(path, 1<<20)
		require.NoError(t, err)
		assert.Equal(t, "é", string(text))
	}
	require.NoError(t, os.Truncate(path, 1<<20+1))
	_, err := Read(path, 1<<20)
	assert.ErrorContains(t, err, "limit of 1 MiB")
}
