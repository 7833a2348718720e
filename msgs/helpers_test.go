package msgs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"bt_executor/internal/sharedtest"
)

var humble, jazzy = Builtin(Humble), Builtin(Jazzy)

// must unwraps a result that the test does not doubt.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func build(typeName string, v any) *Message { return must(must(jazzy.Message(typeName)).From(v)) }

// writeFiles makes a folder of files.
func writeFiles(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

// defining returns a registry with more definitions, given by full name.
func defining(definitions map[string]string) *Registry {
	set := map[typeName]string{}
	for name, text := range definitions {
		set[must(parseTypeName(name, ""))] = text
	}
	return newRegistry(Humble, nil, builtinSet{func() map[typeName]string { return set }}, humble.others[0])
}

// define returns the type p/msg/T with the given fields, separated by semicolons.
func define(text string) (*Type, error) {
	return defining(map[string]string{"p/msg/T": text}).Message("p/T")
}

// published returns the definitions that a distribution publishes, by full name.
func published(t testing.TB, d Distro) map[string]string {
	t.Helper()
	definitions := map[string]string{}
	for _, f := range must(txtar.ParseFile(sharedtest.Path(t, "data", "interfaces", d.String()+".txtar"))).Files {
		definitions[strings.TrimSuffix(f.Name, filepath.Ext(f.Name))] = string(f.Data)
	}
	return definitions
}
