package ros

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

// The distribution's own header stands in for a later one, with the function that was dropped renamed.
func TestRclgoStillFindsTimerInit(t *testing.T) {
	w := rostest.New(t, rostest.Target{Distro: "jazzy", RMW: rostest.Cyclone})
	const timer = "include/rcl/rcl/timer.h"
	header, err := os.ReadFile(filepath.Join(w.Prefix(), timer))
	require.NoError(t, err)
	later := strings.TrimSuffix(w.File("later/"+timer, strings.ReplaceAll(string(header), "rcl_timer_init(", "dropped(")), timer)
	user := w.File("user.c", "#include <rcl/rcl.h>\nvoid *used = rcl_timer_init;\n")

	w.With("AMENT_PREFIX_PATH="+later+":"+w.Prefix()).
		Start(rostest.Repo(t, "packaging/with-ros"), "sh", "-c", `cc $CGO_CFLAGS -fsyntax-only "$0"`, user).Succeed()
}
