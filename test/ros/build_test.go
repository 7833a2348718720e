package ros

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/test/rostest"
)

func TestUnusableGoSaysWhatToInstall(t *testing.T) {
	if _, err := exec.LookPath("cmake"); err != nil {
		t.Skip("skipped: cmake is not installed")
	}
	old := filepath.Join(t.TempDir(), "go")
	require.NoError(t, os.WriteFile(old, []byte("#!/bin/sh\necho go version go1.18.1 linux/amd64\n"), 0o755))

	for executable, want := range map[string]string{old: "go1.18.1", old + "-absent": "No go was found"} {
		out, err := exec.Command("cmake", "-S", rostest.Repo(t), "-B", t.TempDir(), "-DGO_EXECUTABLE="+executable).CombinedOutput()
		require.Error(t, err)
		assert.Regexp(t, `needs Go 1\.\d+ or later`, string(out))
		assert.Contains(t, string(out), want)
		assert.Contains(t, string(out), "snap install go")
	}
}
