package executor_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/executor"
)

func sets(version string) string { return `<Script code="@v := ` + version + `"/>` }

// version runs a tree and returns what it left in @v.
func (w *world) version(tree string) string {
	w.ended(w.execute(tree, ""), action.Succeeded)
	return w.ended(w.execute("Read", ""), action.Succeeded).Blackboard
}

func withLibrary(t *testing.T, test func(*testing.T, *world)) {
	inWorld(t, prompt, func(t *testing.T, w *world) {
		w.write("read.XML", "Read", `<Script code="v := @v"/>`)
		test(t, w)
	})
}

func TestReloadKeepsWhatABrokenFileHad(t *testing.T) {
	for name, broken := range map[string][]string{
		"not XML":         {"Part", "<Sequence>"},
		"an unknown node": {"Part", "<Nonsense/>"},
		"a panic":         {"Part", "<CrashAtLoad/>"},
		"a lost subtree":  {"Renamed", sets("9")},
	} {
		t.Run(name, func(t *testing.T) {
			withLibrary(t, func(t *testing.T, w *world) {
				w.write("main.xml", "Main", `<SubTree ID="Part"/>`, "Drive", drive)
				w.write("part.xml", "Part", sets("1"))
				w.start()
				running := w.execute("Drive", "")

				w.write("part.xml", broken...)
				w.write("new.xml", "New", sets("5"))
				r := w.trigger("reload_trees")
				assert.False(t, r.Success)
				assert.Contains(t, r.Message, "keeping the trees loaded earlier")
				w.arrive()
				w.ended(running, action.Succeeded)
				assert.Equal(t, `{"v":1}`, w.version("Main"))
				assert.Equal(t, `{"v":5}`, w.version("New"))

				w.write("part.xml", "Part", sets("2"))
				require.NoError(t, os.Remove(filepath.Join(w.dir, "new.xml")))
				assert.True(t, w.trigger("reload_trees").Success)
				assert.Equal(t, `{"v":2}`, w.version("Main"))
				assert.Equal(t, []string{"Drive", "Main", "Part", "Read"}, w.list())
			})
		})
	}
}

func TestBrokenFileAtStartIsSkippedAndExplained(t *testing.T) {
	withLibrary(t, func(t *testing.T, w *world) {
		w.write("bad.xml", "Bad", "<Slep/>")
		w.start()
		assert.Equal(t, []string{"Read"}, w.list())
		assert.Contains(t, w.ended(w.execute("Bad", ""), action.Aborted).Reason, `did you mean "Sleep"?`)
	})
}

func TestVanishedFolderKeepsItsTrees(t *testing.T) {
	withLibrary(t, func(t *testing.T, w *world) {
		w.start()
		require.NoError(t, os.RemoveAll(w.dir))
		assert.False(t, w.trigger("reload_trees").Success)
		assert.Equal(t, []string{"Read"}, w.list())
	})
}

func TestEqualIDsAreNeverGuessedBetween(t *testing.T) {
	withLibrary(t, func(t *testing.T, w *world) {
		w.write("a.xml", "MainTree", `<SubTree ID="Part"/>`, "Part", sets("1"))
		w.write("b.xml", "MainTree", `<SubTree ID="Part"/>`, "Part", sets("2"))
		w.write("c.xml", "Third", `<SubTree ID="Part"/>`)
		w.start()
		assert.Contains(t, w.ended(w.execute("MainTree", ""), action.Aborted).Reason, "could be MainTree in")
		assert.Equal(t, `{"v":1}`, w.version("a.xml"))
		assert.Equal(t, `{"v":2}`, w.version("b.xml"))
		assert.Contains(t, w.ended(w.execute("Third", ""), action.Aborted).Reason, `subtree "Part" is defined both at`)
	})
}

func TestSettingBehaviorTreesLoadsThem(t *testing.T) {
	withLibrary(t, func(t *testing.T, w *world) {
		w.start("behavior_trees:=[]")
		assert.Empty(t, w.list())
		w.Call("/bt_executor/set_parameters", "rcl_interfaces/srv/SetParameters",
			"{parameters: [{name: behavior_trees, value: {type: 9, string_array_value: ['"+w.dir+"']}}]}")
		assert.Equal(t, []string{"Read"}, w.list())
	})
}

func TestLocateFindsAPackagesFolder(t *testing.T) {
	prefix := t.TempDir()
	trees, index := filepath.Join(prefix, "share/robot/trees"), filepath.Join(prefix, "share/ament_index/resource_index/packages")
	require.NoError(t, os.MkdirAll(trees, 0o700))
	require.NoError(t, os.MkdirAll(index, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(index, "robot"), nil, 0o600))
	t.Setenv("AMENT_PREFIX_PATH", prefix)

	path, err := executor.Locate("robot/trees")
	require.NoError(t, err)
	assert.Equal(t, trees, path)
	_, err = executor.Locate("other/trees")
	assert.ErrorContains(t, err, "other/trees is not a file or folder")
}
