// Package sharedtest locates files for tests.
package sharedtest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Repo returns the path of a file in this repository.
func Repo(t testing.TB, elem ...string) string {
	t.Helper()
	dir, err := os.Getwd()
	require.NoError(t, err)
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(append([]string{dir}, elem...)...)
		}
		require.NotEqual(t, dir, filepath.Dir(dir), "no go.mod above the working directory")
		dir = filepath.Dir(dir)
	}
}

// Path returns the path of a file in the folder "shared" beside the repository,
// which holds other people's trees and interfaces. It skips the test if the
// file is absent.
func Path(t testing.TB, elem ...string) string {
	t.Helper()
	path := Repo(t, append([]string{"..", "shared"}, elem...)...)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("skipped: %s is absent", filepath.Join(elem...))
	}
	return path
}
