package faults

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/rosbridge/action"
	at "bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/executor"
	"bt_executor/rosbridge/memory"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/nodes"
	"bt_executor/rosbridge/nodetest"
)

const ms = time.Millisecond

// stage is the executor node and an operator, in memory and on a fake clock.
type stage struct {
	*nodetest.Graph
	t        *testing.T
	dir      string
	params   []string
	operator *action.Client

	executor *executor.Executor
	owner    *action.Owner
	link     *memory.Transport
}

func onStage(t *testing.T, test func(*testing.T, *stage)) {
	synctest.Test(t, func(t *testing.T) {
		s := &stage{Graph: nodetest.NewInBubble(t), t: t, dir: t.TempDir()}
		operator := action.NewOwner(s.Node("operator"), action.Options{})
		t.Cleanup(func() { _ = operator.Close() })
		var err error
		s.operator, err = operator.Client("/bt_executor/execute_tree", "bt_executor/action/ExecuteTree")
		require.NoError(t, err)
		test(t, s)
	})
}

func (s *stage) robot(name string, b at.Behavior) *at.Robot {
	return at.NewRobot(s.t, s.Graph, name, b)
}

func (s *stage) faults(f at.Fates) { s.Network.SetFaults(f.Decide) }

type crash struct{}

func (*crash) Tick(*bt.Node) (bt.Status, error) { panic("boom") }

// boot starts the executor on these trees.
func (s *stage) boot(trees ...string) {
	file := filepath.Join(s.dir, "trees.xml")
	require.NoError(s.t, os.WriteFile(file, []byte(document(trees...)), 0o600))
	node := s.Node("bt_executor", append(s.params, "-p", "behavior_trees:="+file)...)
	owner, registry := action.NewOwner(node, action.Options{JournalDir: filepath.Join(s.dir, "journal")}), bt.NewRegistry()
	nodes.Register(registry, nodes.NewEnv(node, owner))
	require.NoError(s.t, registry.Register(bt.Action("Crash", "Panics.", crash{})))
	e, err := executor.New(&mission.Runner{Goals: owner, Options: bt.Options{Registry: registry}})
	require.NoError(s.t, err)
	s.executor, s.owner, s.link = e, owner, node.Transport().(*memory.Transport)
	s.t.Cleanup(func() {
		e.Close()
		_ = owner.Close()
	})
	s.Advance(0)
}

func (s *stage) execute(tree, payload string) *action.Goal {
	message, err := s.operator.Type().Goal.From(map[string]any{"target_tree": tree, "payload": payload})
	require.NoError(s.t, err)
	goal := s.operator.NewGoal(message, action.GoalOptions{})
	goal.Send()
	s.Advance(0)
	return goal
}

// run starts the executor, and on it a mission of one tree.
func (s *stage) run(tree string) *action.Goal {
	s.boot(tree)
	return s.execute("T0", "")
}

type result struct {
	Status, FailedNode, FailedAt, Reason, Blackboard string
	UnconfirmedStops                                 []string
	kind                                             action.Kind
}

// ends lets d pass, by when the mission must have ended with status.
func (s *stage) ends(mission *action.Goal, d time.Duration, status string) result {
	s.t.Helper()
	s.Advance(d)
	outcome := mission.Outcome()
	require.NotNil(s.t, outcome, "the mission has not ended")
	require.NotNil(s.t, outcome.Result, outcome.Reason)
	r := result{kind: outcome.Kind}
	require.NoError(s.t, outcome.Result.To(&r))
	require.Equal(s.t, status, r.Status, r.Reason)
	return r
}

func succeed(g *action.ServerGoal) { g.Succeed("{sequence: [42]}") }
