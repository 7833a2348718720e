package ros

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/test/rostest"
)

// eachDistro is for what does not depend on the middleware. It takes them in turn.
func eachDistro(t *testing.T, test func(*testing.T, *rostest.World)) {
	var targets []rostest.Target
	for _, target := range rostest.ROS() {
		if (target.Distro == "humble") == (target.RMW == rostest.FastDDS) {
			targets = append(targets, target)
		}
	}
	rostest.Each(t, targets, test)
}

func TestROS2Run(t *testing.T) {
	rostest.Each(t, rostest.ROS(), func(t *testing.T, w *rostest.World) {
		servers := startServers(w, "/r1/a")
		ros2Run := func(args ...string) *rostest.Process {
			return w.StartROS2(append([]string{"run", "bt_executor", "bt_executor"}, args...)...)
		}

		assert.Equal(t, 1, ros2Run("run", treeFile(w, goal("x", abort)), "--ros-args", "-r", "x:=/r1/a").Wait())
		servers.Await("aborted")

		node := []string{"--ros-args", "-r", "__ns:=/r1", "-p", "tree:=" + treeFile(w, goal("a", hold))}
		interrupted := ros2Run(node...)
		servers.Await("holding")
		interrupted.SignalGroup(syscall.SIGINT)
		assert.Equal(t, 0, interrupted.Wait())
		servers.Await("canceled")

		terminated := ros2Run(node...)
		servers.AwaitCount("holding", 2)
		terminated.Signal(syscall.SIGTERM) // which ros2 does not pass on
		servers.AwaitCount("canceled", 2)
	})
}

func TestLaunchOneRobot(t *testing.T) {
	eachDistro(t, func(t *testing.T, w *rostest.World) {
		servers := startServers(w, "/r1/a")
		params := w.File("my params.yaml", "/**:\n  ros__parameters:\n    tick_frequency: 37\n    tree: overridden.xml\n")
		launch := w.StartROS2("launch", "bt_executor", "executor.launch.py", "namespace:=r1", "use_sim_time:=true",
			"log_level:=debug", "params_file:="+params, "tree:="+treeFile(w, goal("a", hold)))
		servers.Await("holding")
		dump := w.ROS2Until("tick_frequency: 37", "param", "dump", "/r1/bt_executor")
		assert.Contains(t, dump, "use_sim_time: true")

		launch.Signal(syscall.SIGINT)
		assert.Contains(t, launch.Succeed(), "process has finished cleanly")
		servers.Await("canceled")
	})
}

func TestLaunchFleet(t *testing.T) {
	eachDistro(t, func(t *testing.T, w *rostest.World) {
		servers := startServers(w, "/r1/a", "/r2/a")
		launch := w.StartROS2("launch", "bt_executor", "fleet.launch.py", "robots:=r1, r2", "tree:="+treeFile(w, goal("a", hold)))
		servers.Await("/r1/a holding").Await("/r2/a holding")
		launch.Signal(syscall.SIGTERM) // which launch does not pass on
		servers.Await("/r1/a canceled").Await("/r2/a canceled")
	})
}

func TestLaunchDemo(t *testing.T) {
	eachDistro(t, func(t *testing.T, w *rostest.World) {
		w.Require("nav2_msgs")
		launch := w.StartROS2("launch", "bt_executor", "demo.launch.py", "speed:=10").Await("SUCCESS")
		launch.Signal(syscall.SIGINT)
		assert.Equal(t, 2, strings.Count(launch.Succeed(), "process has finished cleanly"))
	})
}

// TestDeployedCommands runs the commands of the systemd unit and of the
// container, with nothing sourced, and stops them as systemd and Docker do.
func TestDeployedCommands(t *testing.T) {
	find := func(file, pattern string) string {
		text, err := os.ReadFile(rostest.Repo(t, file))
		require.NoError(t, err)
		match := regexp.MustCompile("(?m)^" + pattern + "$").FindSubmatch(text)
		require.NotNil(t, match, file)
		return string(match[1])
	}
	unit := strings.ReplaceAll(find("packaging/systemd/bt_executor.service", `ExecStart=/bin/bash -c '(.*)'`), "$$", "$")
	entrypoint := find("docker/Dockerfile", `ENTRYPOINT (.*)`)

	eachDistro(t, func(t *testing.T, w *rostest.World) {
		prefix := w.Install()
		params := w.File("params.yaml", "bt_executor:\n  ros__parameters:\n    tree: "+treeFile(w, goal("a", hold))+"\n")
		var container []string
		require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(entrypoint, "/opt/bt_executor", prefix)), &container))
		unsourced := w.With("PATH=/usr/bin:/bin", "AMENT_PREFIX_PATH=", "COLCON_PREFIX_PATH=", "LD_LIBRARY_PATH=", "PYTHONPATH=",
			"WORKSPACE="+prefix, "PARAMS_FILE="+params)

		servers := startServers(w, "a")
		for i, command := range [][]string{{"/bin/bash", "-c", unit}, append(container, "--ros-args", "--params-file", params)} {
			p := unsourced.Start(command[0], command[1:]...)
			servers.AwaitCount("holding", i+1)
			p.Signal(syscall.SIGTERM)
			assert.Equal(t, 0, p.Wait())
			servers.AwaitCount("canceled", i+1)
		}
	})
}
