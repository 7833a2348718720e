// Package homedir reads the "~" of paths that no shell has seen, as in a parameter file.
package homedir

import (
	"os"
	"path/filepath"
	"strings"
)

// Expand replaces a leading "~" with the user's home folder, if there is one.
func Expand(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path+"/", "~/") {
		return filepath.Join(home, path[1:])
	}
	return path
}
