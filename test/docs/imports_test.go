package docs_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/internal/sharedtest"
)

// TestImportsPointOneWay holds the code to docs/architecture.md.
func TestImportsPointOneWay(t *testing.T) {
	t.Chdir(sharedtest.Repo(t))
	allowed := map[string][]string{
		"internal":  {"internal"},
		"bt":        {"internal", "bt"},
		"msgs":      {"internal", "msgs"},
		"rosbridge": {"internal", "bt", "msgs", "rosbridge"},
		"cmd":       {"rosbridge"},
	}
	for top, below := range allowed {
		require.NoError(t, filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
			require.NoError(t, err)
			for _, imported := range file.Imports {
				parts := strings.Split(strings.Trim(imported.Path.Value, `"`), "/")
				switch parts[0] {
				case "bt_executor":
					assert.Contains(t, below, parts[1], path)
				case "C":
					assert.Contains(t, []string{"rcl", "cyclone", "native"}, filepath.Base(filepath.Dir(path)), "%s uses cgo", path)
				}
			}
			return nil
		}))
	}
}
