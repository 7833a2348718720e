package executor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/executor"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/nodes"
	"bt_executor/rosbridge/nodetest"
	"bt_executor/rosbridge/transport"
)

// drive is a leaf whose goal runs until the test ends it.
const drive = `<RosAction name="drive" type="example_interfaces/action/Fibonacci" action_name="/drive" goal.order="1"/>`

var reliable transport.QoS

// world is an executor, a robot and an operator on one graph.
type world struct {
	*nodetest.Graph
	t        *testing.T
	dir      string
	robot    *actiontest.Robot
	operator *action.Owner
	executor *executor.Executor
}

type result struct {
	Status, FailedNode, FailedAt, Reason, Blackboard string
	UnconfirmedStops                                 []string
}

// inWorld runs a test on a fake clock. The executor is not started yet.
func inWorld(t *testing.T, robot actiontest.Behavior, test func(*testing.T, *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := &world{Graph: nodetest.NewInBubble(t), t: t, dir: t.TempDir()}
		w.robot = actiontest.NewRobot(t, w.Graph, "/drive", robot)
		w.operator = action.NewOwner(w.Node("operator"), action.Options{})
		t.Cleanup(func() { _ = w.operator.Close() })
		test(t, w)
	})
}

// write saves a file of trees, given as ID and body in turn.
func (w *world) write(name string, trees ...string) {
	text := `<root BTCPP_format="4">`
	for i := 0; i < len(trees); i += 2 {
		text += fmt.Sprintf("\n<BehaviorTree ID=%q>%s</BehaviorTree>", trees[i], trees[i+1])
	}
	require.NoError(w.t, os.WriteFile(filepath.Join(w.dir, name), []byte(text+"</root>"), 0o600))
}

// start starts the executor on the world's folder, with parameters as name:=value.
func (w *world) start(params ...string) {
	args := []string{"-p", "behavior_trees:=" + w.dir}
	for _, p := range params {
		args = append(args, "-p", p)
	}
	node := w.Node("bt_executor", args...)
	require.NoError(w.t, node.ServeParameters())
	owner, registry := action.NewOwner(node, action.Options{}), bt.NewRegistry()
	nodes.Register(registry, nodes.NewEnv(node, owner))
	require.NoError(w.t, registry.Register(bt.Action("Crash", "Panics.", crash{}),
		&bt.Spec{ID: "CrashAtLoad", New: func(*bt.Config) (bt.Behavior, error) { panic("boom") }}))
	var err error
	w.executor, err = executor.New(&mission.Runner{Goals: owner, Options: bt.Options{Registry: registry}})
	require.NoError(w.t, err)
	w.t.Cleanup(func() {
		w.executor.Close()
		_ = owner.Close()
	})
	w.Advance(0)
}

type crash struct{}

func (*crash) Tick(*bt.Node) (bt.Status, error) { panic("boom") }

func (w *world) execute(tree, payload string) *action.Goal {
	return w.send("/bt_executor/execute_tree", "bt_executor/action/ExecuteTree", tree, payload)
}

func (w *world) send(name, actionType, tree, payload string) *action.Goal {
	client, err := w.operator.Client(name, actionType)
	require.NoError(w.t, err)
	message, err := client.Type().Goal.From(map[string]any{"target_tree": tree, "payload": payload})
	require.NoError(w.t, err)
	goal := client.NewGoal(message, action.GoalOptions{})
	goal.Send()
	w.Advance(0)
	return goal
}

// ended checks how a goal has ended, and returns its result.
func (w *world) ended(goal *action.Goal, want action.Kind) (r result) {
	w.t.Helper()
	w.Advance(0)
	outcome := goal.Outcome()
	require.NotNil(w.t, outcome, "the goal has not ended")
	require.Equal(w.t, want, outcome.Kind, "%v", outcome.Result)
	if outcome.Result != nil {
		require.NoError(w.t, outcome.Result.To(&r))
	}
	return r
}

func (w *world) trigger(service string) (r struct {
	Success bool
	Message string
}) {
	require.NoError(w.t, w.Call("/bt_executor/"+service, "std_srvs/srv/Trigger", nil).To(&r))
	w.Advance(0)
	return r
}

func (w *world) list() []string {
	var r struct{ TreeIDs []string }
	require.NoError(w.t, w.Call("/bt_executor/list_trees", "bt_executor/srv/ListTrees", nil).To(&r))
	return r.TreeIDs
}

func (w *world) transition(label string) {
	ok, _ := w.Call("/bt_executor/change_state", "lifecycle_msgs/srv/ChangeState", "{transition: {label: "+label+"}}").Field("success")
	require.Equal(w.t, true, ok, label)
}

// arrive lets the robot's newest goal succeed.
func (w *world) arrive() {
	goals := w.robot.Goals()
	goals[len(goals)-1].Succeed(nil)
	w.Advance(0)
}

func (w *world) logged(text string) bool { return w.Logs.FilterMessageSnippet(text).Len() > 0 }

func publisher(w *world, topic, typeName string) func(yaml string) {
	p, err := rosbridge.NewPublisher[string](w.Node("publisher"), topic, typeName, reliable)
	require.NoError(w.t, err)
	return func(yaml string) {
		require.NoError(w.t, p.Publish(yaml))
		w.Advance(0)
	}
}

func unquoted(m *msgs.Message) string {
	return strings.NewReplacer(`"`, "", "'", "").Replace(m.String())
}
