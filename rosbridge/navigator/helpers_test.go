package navigator_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bt_executor/bt/bttest"
	"bt_executor/internal/sharedtest"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/nav2"
	"bt_executor/rosbridge/nav2/nav2test"
	"bt_executor/rosbridge/navigator"
	"bt_executor/rosbridge/sim"
	"bt_executor/rosbridge/transport"
)

const (
	toPose  = "navigate_to_pose"
	through = "navigate_through_poses"

	// plain is a small tree of the usual shape.
	plain = `<PipelineSequence>
		<RateController hz="1"><ComputePathToPose goal="{goal}" path="{path}"/></RateController>
		<FollowPath path="{path}"/>
	</PipelineSequence>`
)

// The lifecycle transitions, by their IDs.
const (
	configure = iota + 1
	cleanup
	activate
	deactivate
)

// rig is a navigator, a simulated robot and a client.
type rig struct {
	*nav2test.World
	t      *testing.T
	robot  *sim.Robot
	client *action.Owner
}

func file(t *testing.T, xml string) string {
	path := filepath.Join(t.TempDir(), "tree.xml")
	require.NoError(t, os.WriteFile(path, []byte(bttest.Document(xml)), 0o644))
	return path
}

// defaults returns the arguments that make these the default trees.
func defaults(one, several string) []string {
	return []string{"-p", "default_nav_to_pose_bt_xml:=" + one, "-p", "default_nav_through_poses_bt_xml:=" + several}
}

func plainTrees(t *testing.T) []string {
	return defaults(file(t, plain), file(t, `<Wait wait_duration="2"/>`))
}

func stockTrees(t *testing.T, distro msgs.Distro) []string {
	tree := func(name string) string {
		return sharedtest.Path(t, "data", "nav2-trees", distro.String(), name+"_w_replanning_and_recovery.xml")
	}
	return defaults(tree(toPose), tree(through))
}

// unconfigured runs a test against a navigator that has only been started.
func unconfigured(t *testing.T, distro msgs.Distro, args []string, test func(*rig)) {
	t.Helper()
	nav2test.Run(t, distro, func(t *testing.T, w *nav2test.World) {
		r := &rig{World: w, t: t, robot: w.Simulate(), client: action.NewOwner(w.Node("client"), action.Options{})}
		n, err := navigator.New(w.Env, w.Runner)
		require.NoError(t, err)
		defer r.client.Close()
		defer n.Close()
		test(r)
	}, args...)
}

func active(t *testing.T, distro msgs.Distro, args []string, test func(*rig)) {
	t.Helper()
	unconfigured(t, distro, args, func(r *rig) {
		require.True(r.t, r.change(configure) && r.change(activate), r.logs())
		r.Advance(200 * time.Millisecond)
		test(r)
	})
}

func (r *rig) change(transition int) bool {
	success, _ := r.Call("/bt_navigator/change_state", "lifecycle_msgs/srv/ChangeState", fmt.Sprintf("transition: {id: %d}", transition)).Field("success")
	return success == true
}

func (r *rig) logs() (text string) {
	for _, entry := range r.Logs.All() {
		text += entry.Message + "\n"
	}
	return text
}

func at(x, y float64) geom.PoseStamped {
	return geom.PoseStamped{Header: geom.Header{FrameID: "map"}, Pose: geom.Planar(x, y, 0)}
}

// sendWith sends a goal that names a tree. One to a single pose is to the last.
func (r *rig) sendWith(name, tree string, poses ...geom.PoseStamped) *action.Goal {
	actionType, fields := "NavigateToPose", map[string]any{"behavior_tree": tree}
	var err error
	if name == through {
		actionType = "NavigateThroughPoses"
		fields["poses"], err = nav2.GoalsValue(r.Types, poses[0].Header, poses)
		require.NoError(r.t, err)
	} else {
		fields["pose"] = poses[len(poses)-1]
	}
	client, err := r.client.Client(name, "nav2_msgs/action/"+actionType)
	require.NoError(r.t, err)
	message, err := client.Type().Goal.From(fields)
	require.NoError(r.t, err)
	goal := client.NewGoal(message, action.GoalOptions{})
	goal.Send()
	r.Advance(0)
	return goal
}

func (r *rig) send(name string, poses ...geom.PoseStamped) *action.Goal {
	return r.sendWith(name, "", poses...)
}

// report has the fields of the results and the feedback.
type report struct {
	Kind                                       action.Kind
	ErrorCode                                  int
	ErrorMsg                                   string
	WaypointStatuses                           []nav2.WaypointStatus
	CurrentPose                                geom.PoseStamped
	NavigationTime, EstimatedTimeRemaining     time.Duration
	NumberOfRecoveries, NumberOfPosesRemaining int
	DistanceRemaining                          float64
}

func (r *rig) feedback(goal *action.Goal) (f report) {
	if m := goal.Feedback(); m != nil {
		require.NoError(r.t, m.To(&f))
	}
	return f
}

// wait returns a goal's result over its last feedback.
func (r *rig) wait(goal *action.Goal) report {
	r.t.Helper()
	r.until(func() bool { return goal.Outcome() != nil })
	end := r.feedback(goal)
	if end.Kind = goal.Outcome().Kind; goal.Outcome().Result != nil {
		require.NoError(r.t, goal.Outcome().Result.To(&end))
	}
	return end
}

func (r *rig) until(done func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); r.Advance(50 * time.Millisecond) {
		require.True(r.t, time.Now().Before(deadline), r.logs())
	}
}

func (r *rig) arrives(goal *action.Goal, where geom.PoseStamped) report {
	r.t.Helper()
	end := r.wait(goal)
	require.Equal(r.t, action.Succeeded, end.Kind, r.logs())
	require.Less(r.t, r.Position().Distance(where.Pose.Position), 0.01)
	return end
}

// record returns a function that gives a topic's messages so far.
func record[T any](r *rig, topic, typeName string) func() []T {
	var mu sync.Mutex
	var messages []T
	_, err := rosbridge.Subscribe(r.client.Node(), topic, typeName, transport.QoS{}, func(m T) {
		mu.Lock()
		defer mu.Unlock()
		messages = append(messages, m)
	})
	require.NoError(r.t, err)
	return func() []T {
		r.Advance(0)
		mu.Lock()
		defer mu.Unlock()
		return messages
	}
}
