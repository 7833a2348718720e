package workload

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
)

func save(t testing.TB, tree Tree) string {
	path := filepath.Join(t.TempDir(), "tree.xml")
	require.NoError(t, os.WriteFile(path, []byte(tree.XML), 0o600))
	return path
}

func TestSteadyTickAllocatesNothingAndStartsNoGoroutine(t *testing.T) {
	for _, w := range append(Standard(), Shapes()...) {
		goroutines := runtime.NumGoroutine()
		tree, err := Load(save(t, w), Registry(new(int64)))
		require.NoError(t, err, w.Name)
		ticks := func() {
			for range 10 {
				_, err = tree.Tick()
			}
		}
		assert.Zero(t, testing.AllocsPerRun(5, ticks), w.Name)
		assert.NoError(t, err, w.Name)
		assert.LessOrEqual(t, runtime.NumGoroutine(), goroutines, w.Name)
		assert.NoError(t, tree.Close())
	}
}

func TestEveryLeafIsCalled(t *testing.T) {
	want := map[string]int64{"wide": 1000, "parallel": 256, "ports": 501, "reactive": 101}
	for _, w := range Standard() {
		if calls, ok := want[w.Name]; ok {
			result, err := Measure(save(t, w.Times(2)), 1)
			require.NoError(t, err)
			assert.Equal(t, 2*calls, result.LeafCalls, w.Name)
		}
	}
}

func BenchmarkTick(b *testing.B) {
	for _, w := range append(Standard(), Shapes()...) {
		b.Run(w.Name, func(b *testing.B) {
			tree, err := Load(save(b, w), Registry(new(int64)))
			require.NoError(b, err)
			var status bt.Status
			for b.Loop() {
				status, err = tree.Tick()
			}
			require.NoError(b, err, status)
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, w := range append(Standard(), Shapes()...) {
		b.Run(w.Name, func(b *testing.B) {
			path, registry := save(b, w), Registry(new(int64))
			var err error
			for b.Loop() {
				_, err = Load(path, registry)
			}
			require.NoError(b, err)
		})
	}
}
