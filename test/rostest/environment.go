package rostest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// python is the system's interpreter, for which ROS 2 is built.
const python = "/usr/bin/python3"

// Command prepares a program to run with the distribution and the overlays
// sourced. Start it with [World.StartCommand].
func (w *World) Command(program string, args ...string) *exec.Cmd {
	w.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = slices.Concat(w.sourced(), w.env)
	return cmd
}

// ExecutorCommand prepares bt_executor. Start it with [World.StartCommand].
func (w *World) ExecutorCommand(args ...string) *exec.Cmd {
	w.t.Helper()
	if !w.Standalone {
		return w.Command(filepath.Join(w.Install(), installedBinary), args...)
	}
	cmd := exec.Command(w.GoBuild("./cmd/bt_executor"), args...)
	cmd.Env = slices.Concat(baseEnvironment(), w.env)
	return cmd
}

// baseEnvironment is this process's, without whatever ROS 2 or DDS would read.
func baseEnvironment() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc([]string{
			"ROS_", "RMW_", "RCUTILS_", "AMENT_", "COLCON_", "CYCLONEDDS_", "FASTRTPS_", "FASTDDS_",
			"CMAKE_PREFIX_PATH=", "LD_LIBRARY_PATH=", "PYTHON", "XDG_",
		}, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	// go test and go run put their own toolchain first, and it stays first.
	goDir := "/usr/local/go/bin"
	if path, err := exec.LookPath("go"); err == nil {
		goDir = filepath.Dir(path)
	}
	return append(env, "PATH="+goDir+":"+filepath.Dir(python)+":"+os.Getenv("PATH"))
}

// sourced is the environment of a shell that has sourced the distribution and the overlays.
func (w *World) sourced() []string {
	w.t.Helper()
	if w.RMW == "" {
		return baseEnvironment()
	}
	return source(w.t, append([]string{w.Prefix()}, w.overlays...)...)
}

func source(t T, prefixes ...string) []string {
	t.Helper()
	const script = `for prefix; do . "$prefix/local_setup.bash" >&2 || exit; done; env -0`
	env := once(t, "source "+strings.Join(prefixes, " "), func() (string, error) {
		cmd := exec.Command("bash", append([]string{"-c", script, "source"}, prefixes...)...)
		cmd.Env = baseEnvironment()
		return output(cmd)
	})
	return strings.Split(strings.TrimSuffix(env, "\x00"), "\x00")
}

var results sync.Map // key → func() (string, error)

// once does a piece of work one time in this process.
func once(t T, key string, work func() (string, error)) string {
	t.Helper()
	first, _ := results.LoadOrStore(key, sync.OnceValues(work))
	result, err := first.(func() (string, error))()
	must(t, err)
	return result
}
