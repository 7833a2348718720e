package nav2_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/internal/sharedtest"
	"bt_executor/msgs"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/nav2/nav2test"
	"bt_executor/rosbridge/sim"
)

func shipped(t *testing.T, distro msgs.Distro, name string) string {
	text, err := os.ReadFile(sharedtest.Path(t, "data", "nav2-trees", distro.String(), name))
	require.NoError(t, err)
	return string(text)
}

func TestEveryShippedTreeDrivesTheRobotRoundTheWall(t *testing.T) {
	goal, count := geom.Point{X: 6, Y: 0.5}, 0
	for _, distro := range msgs.Distros() {
		files, _ := filepath.Glob(filepath.Join(sharedtest.Path(t, "data", "nav2-trees", distro.String()), "*.xml"))
		for _, file := range slices.DeleteFunc(files, func(f string) bool { return strings.HasSuffix(f, "tree_nodes.xml") }) {
			name := filepath.Base(file)
			count++
			t.Run(distro.String()+"/"+name, func(t *testing.T) {
				nav2test.Run(t, distro, func(t *testing.T, w *world) {
					w.Simulate()
					entries := []any{"goal", "6;0.5;0"}
					if strings.Contains(name, "through_poses") {
						entries = []any{"goals", "2;2;0 | 6;0.5;0"}
					}
					m := start(t, w, shipped(t, distro, name), entries...)
					switch name {
					case "follow_point.xml": // it makes for a metre short, and never ends
						w.Advance(10 * time.Second)
						var first struct{ Path geom.Path }
						require.NoError(t, w.Received("follow_path")[0].To(&first))
						assert.InDelta(t, 1, first.Path.Poses[len(first.Path.Poses)-1].Pose.Position.Distance(goal), 0.15)
						assert.Less(t, w.Position().Distance(goal), 1.15)
						m.Stop(assert.AnError)
						assert.Equal(t, mission.Stopped, finish(t, m).Status)
					case "odometry_calibration.xml":
						outcome := finish(t, m)
						assert.Equal(t, mission.Success, outcome.Status, outcome.String())
						assert.Len(t, w.Calls("drive_on_heading", "spin"), 24)
						assert.Less(t, w.Position().Distance(geom.Point{}), 0.01)
					default:
						outcome := finish(t, m)
						assert.Equal(t, mission.Success, outcome.Status, outcome.String())
						assert.Less(t, w.Position().Distance(goal), 0.01)
						assert.Empty(t, w.Calls("spin", "wait", "backup", "global_costmap/clear_entirely_global_costmap"))
					}
				})
			})
		}
	}
	assert.Equal(t, 53, count)
}

func TestTreeReplansOnlyWhenItsPathBecomesInvalid(t *testing.T) {
	nav2test.Each(t, func(t *testing.T, w *world) {
		w.Simulate()
		m := start(t, w, shipped(t, w.Types.Distro(), "navigate_w_replanning_only_if_path_becomes_invalid.xml"), "goal", "0;9;0")
		w.Advance(2500 * time.Millisecond)
		assert.Len(t, w.Received("compute_path_to_pose"), 1)
		w.Sim.AddWall(sim.Box{MinX: -0.5, MinY: 8.2, MaxX: 0.5, MaxY: 8.4})
		assert.Equal(t, mission.Success, finish(t, m).Status)
		assert.Equal(t, []string{"compute_path_to_pose", "follow_path", "compute_path_to_pose", "follow_path"},
			w.Calls("compute_path_to_pose", "follow_path"))
	})
}

func TestPatientTreeStopsAndWaitsForAWayToClear(t *testing.T) {
	nav2test.Each(t, func(t *testing.T, w *world) {
		robot := w.Simulate()
		m := start(t, w, shipped(t, w.Types.Distro(), "navigate_to_pose_w_replanning_goal_patience_and_recovery.xml"), "goal", "0;2.9;0")
		w.Advance(100 * time.Millisecond)
		w.Sim.AddWall(sim.Box{MinX: -3, MinY: 2.5, MaxX: 3, MaxY: 2.6})
		w.Advance(2 * time.Second)
		assert.Equal(t, []string{"wait"}, robot.State().Goals)
		assert.Equal(t, mission.Success, finish(t, m).Status)
	})
}
