package mission_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/bt/btxml"
	"bt_executor/bt/value"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/nodes"
	"bt_executor/rosbridge/nodetest"
)

const drive = `<RosAction type="example_interfaces/action/Fibonacci" action_name="/drive" goal.order="1"/>`

type rig struct {
	*nodetest.Graph
	robot  *actiontest.Robot
	runner *mission.Runner
	tree   *bt.Tree
}

func newRig(t *testing.T, body string, specs ...*bt.Spec) rig {
	g := nodetest.NewInBubble(t)
	owner, registry := action.NewOwner(g.Node("executor"), action.Options{}), bt.NewRegistry()
	t.Cleanup(func() { _ = owner.Close() })
	nodes.Register(registry, nodes.NewEnv(owner.Node(), owner))
	require.NoError(t, registry.Register(specs...))
	runner := &mission.Runner{Goals: owner, Options: bt.Options{Registry: registry}}
	doc, _ := btxml.Parse("t.xml", []byte(`<root BTCPP_format="4"><BehaviorTree ID="T">`+body+`</BehaviorTree></root>`), btxml.Options{})
	tree, problems := runner.Build(doc, "", nil)
	require.NoError(t, problems.Err())
	return rig{g, actiontest.NewRobot(t, g, "/drive", actiontest.Behavior{StopTime: time.Second}), runner, tree}
}

func TestEndWaitsForHaltedGoals(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, `<Timeout msec="2000">`+drive+`</Timeout>`)
		var ticks, movingAtEnd int
		r.runner.Watchers = []mission.Watcher{func(*mission.Mission) mission.Hooks {
			return mission.Hooks{AfterTick: func(bt.Status) { ticks++ }, Ended: func(mission.Outcome) { movingAtEnd = r.robot.Moving() }}
		}}
		outcome := r.runner.Start(t.Context(), r.tree, mission.Options{Period: 100 * time.Millisecond}).Wait()
		assert.Contains(t, outcome.String(), "FAILURE at t.xml:1:45: Timeout: ")
		assert.Equal(t, 2*time.Second, outcome.Elapsed)
		assert.InDelta(t, 21, ticks, 2)
		assert.Len(t, r.robot.Goals(), 1)
		assert.Zero(t, movingAtEnd)
	})
}

func TestEveryMissionLogsItsUnconfirmedStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, `<Timeout msec="100"><RosAction type="`+actiontest.Fibonacci+`" action_name="/stubborn"/></Timeout>`)
		actiontest.NewRobot(t, r.Graph, "/stubborn", actiontest.Behavior{RefuseCancel: true})
		assert.Len(t, r.runner.Start(t.Context(), r.tree, mission.Options{}).Wait().Unconfirmed, 1)
		assert.Equal(t, 1, r.Logs.FilterMessageSnippet("the robot may still be moving: /stubborn").Len())
	})
}

func TestStopBeforeTheStartTicksNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, drive)
		cause := errors.New("enough")
		ctx, cancel := context.WithCancelCause(t.Context())
		cancel(cause)
		m := r.runner.Start(ctx, r.tree, mission.Options{})
		assert.Equal(t, "STOPPED: enough", m.Wait().String())
		assert.Empty(t, <-m.Pause(), "pausing an ended mission does nothing")
		r.Advance(time.Second)
		assert.Empty(t, r.robot.Goals())
	})
}

func TestWatcherThatPanicsStopsTheRobot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, drive)
		outcome := r.runner.Start(t.Context(), r.tree, mission.Options{Watchers: []mission.Watcher{func(*mission.Mission) mission.Hooks {
			return mission.Hooks{Ended: func(mission.Outcome) { panic("again") }, AfterTick: func(bt.Status) {
				if r.robot.Moving() > 0 {
					panic("boom")
				}
			}}
		}}}).Wait()
		assert.Equal(t, "ERROR: panic: boom", outcome.String())
		assert.Zero(t, r.robot.Moving())
	})
}

func TestNodeThatBlocksTheTickCannotBlockAStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		block := &bt.Spec{ID: "Block", New: func(*bt.Config) (bt.Behavior, error) {
			return bt.TickFunc(func(*bt.Node) (bt.Status, error) { <-release; return bt.Success, nil }), nil
		}}
		r := newRig(t, `<Parallel>`+drive+`<Delay delay_msec="100"><Block/></Delay></Parallel>`, block)
		m := r.runner.Start(t.Context(), r.tree, mission.Options{})
		r.Advance(time.Second)
		m.Stop(errors.New("enough"))
		r.Advance(2 * time.Second)
		assert.Zero(t, r.robot.Moving())
		assert.Contains(t, m.Wait().String(), "ERROR: a node blocks the tick")
	})
}

func TestPayloadsAsPeopleTypeThem(t *testing.T) {
	inputs, err := mission.ParsePayload("{\"a\": null,\r\n b: 010, c: \"010\"}")
	require.NoError(t, err)
	require.Len(t, inputs, 2)
	assert.Equal(t, []any{int64(10), "010"}, []any{inputs[0].Value, inputs[1].Value})
	for payload, want := range map[string]string{
		"{a: 1,2}": "decimals with a point", "{“a”: 1}": "curly quotes", "a:1": "space after each colon",
		"a:": "has no value", "a: 1\n---\nb: 2": "more than one",
	} {
		_, err := mission.ParsePayload(payload)
		assert.ErrorContains(t, err, want, payload)
	}
}

func TestInputsTakeTheTypesOfTheirPorts(t *testing.T) {
	type ports struct {
		Label string    `port:"label"`
		Gains []float64 `port:"gains"`
	}
	takes := bt.AsyncAction("Takes", "", func(context.Context, ports) (struct{}, error) { return struct{}{}, nil })
	for assignment, want := range map[string]any{
		"x=010": int64(10), "x = 1.5": 1.5, "x:=true": true, "x=no": "no", `x="5"`: "5", "x=": "", "x=a: b #c": "a: b #c",
		"x=1,5": "1,5", "x=2024-01-02": "2024-01-02", "x={a: [1]}": map[string]any{"a": []any{1}},
		"label=1.10": "1.10", "gains=1;2": []float64{1, 2}, "gains=[1, 2.5]": []float64{1, 2.5},
	} {
		synctest.Test(t, func(t *testing.T) {
			tree := newRig(t, `<Takes label="{label}" gains="{gains}"/>`, takes).tree
			input, err := mission.ParseAssignment(assignment)
			require.NoError(t, err, assignment)
			require.NoError(t, input.Write(tree.Blackboard()), assignment)
			assert.Equal(t, want, tree.Blackboard().Get(input.Key).Any(), assignment)
		})
	}
	for _, bad := range []string{"x", "=1", "x={a"} {
		_, err := mission.ParseAssignment(bad)
		assert.Error(t, err, bad)
	}
}

func FuzzPayload(f *testing.F) {
	for _, seed := range []string{`{"": 1, "@": 2, "a.b": 3, "n.x[0]": 4, "@n": 5}`, "n: &a [*a]", "{<<: {n: 1}}", "? [1]\n: 2", "n: {1: .nan}", "n: !!binary aGk="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, payload string) {
		inputs, err := mission.ParsePayload(payload)
		if err != nil {
			return
		}
		board := blackboard.New(blackboard.NewShared())
		require.NoError(t, board.Resolve("n").Declare(value.IntType))
		for _, input := range inputs {
			_ = input.Write(board) // may refuse, but not panic
		}
		_, err = json.Marshal(board.Snapshot())
		require.NoError(t, err)
	})
}

func TestTheJournalMayBeUnderTheHomeFolder(t *testing.T) {
	t.Setenv("HOME", "/home/robot")
	params := nodetest.New(t).Node("executor", "-p", "goal_journal:=~/goals").Params()
	assert.Equal(t, "/home/robot/goals", mission.DeclareGoalOptions(params).JournalDir)
}

func TestAnInputWhoseParserPanicsIsRefused(t *testing.T) {
	board := blackboard.New(nil)
	require.NoError(t, board.Resolve("size").Declare(value.NewType("size", func(string) (int, error) { panic("boom") })))
	input, err := mission.ParseAssignment("size=large")
	require.NoError(t, err)
	assert.EqualError(t, input.Write(board), "cannot set size: panic: boom")
}
