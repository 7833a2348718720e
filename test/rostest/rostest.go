// Package rostest runs real ROS 2 processes for tests and benchmarks.
//
// A [World] is a confined DDS network for one [Target]. Whatever it starts is
// killed when the test ends, however it ends, and a failed test logs what each
// process printed:
//
//	rostest.Each(t, rostest.ROS(), func(t *testing.T, w *rostest.World) {
//		w.Python("testdata/server.py").Await("ready")
//		run := w.Executor("run", "testdata/tree.xml")
//		require.Equal(t, 0, run.Wait(), run.Output())
//	})
//
// Builds are cached under the user's cache folder, in bt_executor-test.
package rostest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// T is the part of [testing.TB] that the harness uses. [Run] supplies one to a plain main.
type T interface {
	Helper()
	Cleanup(func())
	Failed() bool
	Logf(format string, args ...any)
	Fatalf(format string, args ...any)
	Skipf(format string, args ...any)
	TempDir() string
}

// The middlewares, as RMW_IMPLEMENTATION names them.
const (
	Cyclone = "rmw_cyclonedds_cpp"
	FastDDS = "rmw_fastrtps_cpp"
)

// Target says what the executor and its peers run on.
type Target struct {
	Distro string
	// RMW is the peers' middleware. It is empty in [Bare], which uses no ROS 2.
	RMW string
	// Standalone makes the executor the "cyclone" binary, started with no ROS 2
	// in its environment, instead of the installed package.
	Standalone bool
}

// Bare needs only cyclonedds-dev: every process is a "cyclone" binary.
var Bare = Target{Distro: "jazzy", Standalone: true}

// String is the name of the target's subtest: "humble-fastdds", "jazzy-standalone", "bare".
func (t Target) String() string {
	switch {
	case t.RMW == "":
		return "bare"
	case t.Standalone && t.RMW == Cyclone:
		return t.Distro + "-standalone"
	case t.Standalone:
		return t.Distro + "-standalone-fastdds"
	case t.RMW == Cyclone:
		return t.Distro + "-cyclone"
	}
	return t.Distro + "-fastdds"
}

var distros = []string{"humble", "jazzy", "kilted", "lyrical"}

func prefixOf(distro string) string { return filepath.Join("/opt/ros", distro) }

func exists(elem ...string) bool {
	_, err := os.Stat(filepath.Join(elem...))
	return err == nil
}

// missing names what this machine lacks for the target, if anything.
func (t Target) missing() string {
	if t.Standalone && exec.Command("pkg-config", "--exists", "CycloneDDS >= 0.10", "CycloneDDS < 0.11").Run() != nil {
		return "cyclonedds-dev 0.10 and pkg-config are"
	}
	if t.RMW == "" {
		return ""
	}
	for _, file := range []string{"setup.bash", "bin/ros2", "lib/lib" + t.RMW + ".so", "share/rclpy", "share/example_interfaces"} {
		if path := filepath.Join(prefixOf(t.Distro), file); !exists(path) {
			return path + " is"
		}
	}
	return ""
}

func installed(standalone bool, rmws ...string) (targets []Target) {
	for _, distro := range distros {
		for _, rmw := range rmws {
			if t := (Target{distro, rmw, standalone}); t.missing() == "" {
				targets = append(targets, t)
			}
		}
	}
	return targets
}

// ROS lists every installed distribution with each of its middlewares.
func ROS() []Target { return installed(false, Cyclone, FastDDS) }

// Standalone lists every installed distribution as a peer of the "cyclone" binary.
func Standalone() []Target { return installed(true, Cyclone) }

// All is [ROS] and [Standalone].
func All() []Target { return slices.Concat(ROS(), Standalone()) }

// Each runs a subtest for each target in a world of its own, or skips if there is none.
func Each(t *testing.T, targets []Target, test func(*testing.T, *World)) {
	t.Helper()
	if len(targets) == 0 {
		t.Skip("skipped: no ROS 2 with rclpy and example_interfaces under /opt/ros")
	}
	for _, target := range targets {
		t.Run(target.String(), func(t *testing.T) { test(t, New(t, target)) })
	}
}

func must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("rostest: %v", err)
	}
}
