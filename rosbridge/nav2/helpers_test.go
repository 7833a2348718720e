package nav2_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
	"bt_executor/bt/btxml"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/nav2/nav2test"
	"bt_executor/rosbridge/transport"
)

type world = nav2test.World

// build makes a tree from its root node, with keys and values on its blackboard.
func build(t *testing.T, w *world, xml string, entries ...any) *bt.Tree {
	t.Helper()
	doc, problems := btxml.Parse("test.xml", []byte(bttest.Document(xml)), btxml.Options{})
	require.NoError(t, problems.Err())
	tree, problems := w.Runner.Build(doc, "", nil)
	require.NoError(t, problems.Err())
	for i := 0; i < len(entries); i += 2 {
		require.NoError(t, tree.Blackboard().Set(entries[i].(string), entries[i+1]))
	}
	return tree
}

func start(t *testing.T, w *world, xml string, entries ...any) *mission.Mission {
	t.Helper()
	m := w.Runner.Start(t.Context(), build(t, w, xml, entries...), mission.Options{})
	t.Cleanup(func() { m.Wait() })
	w.Advance(0)
	return m
}

func run(t *testing.T, w *world, xml string, entries ...any) mission.Outcome {
	t.Helper()
	return finish(t, start(t, w, xml, entries...))
}

func finish(t *testing.T, m *mission.Mission) mission.Outcome {
	t.Helper()
	select {
	case <-m.Done():
	case <-time.After(3 * time.Minute):
		t.Fatal("the tree does not end")
	}
	return m.Wait()
}

func succeed(t *testing.T, w *world, xml string, entries ...any) mission.Outcome {
	t.Helper()
	outcome := run(t, w, xml, entries...)
	require.Equal(t, mission.Success, outcome.Status, outcome.String())
	return outcome
}

// set writes a key of a running tree.
func set(t *testing.T, w *world, m *mission.Mission, key string, x any) {
	m.Tree().Post(func() { require.NoError(t, m.Tree().Blackboard().Set(key, x)) })
	w.Advance(0)
}

// harness ticks a tree by hand, with scripted leaves given as "ID=results".
func harness(t *testing.T, w *world, xml string, leaves ...string) *bttest.Harness {
	t.Helper()
	var specs []*bt.Spec
	for _, leaf := range leaves {
		id, results, _ := strings.Cut(leaf, "=")
		specs = append(specs, bttest.Leaf(id, results))
	}
	return bttest.NewWith(t, xml, bt.Options{Registry: w.Runner.Options.Registry.Clone()}, specs...)
}

// ticks returns the first letters of the results of n ticks.
func ticks(h *bttest.Harness, n int) (results string) {
	for range n {
		results += h.Tick().String()[:1]
	}
	return results
}

// starts returns the scripted leaves that were started since it was last called.
func starts(h *bttest.Harness) (ids string) {
	for _, call := range h.Calls() {
		if id, ok := strings.CutSuffix(call, ".start"); ok {
			ids += id
		}
	}
	return ids
}

func publisher(t *testing.T, w *world, topic, typeName string, qos transport.QoS) func(yaml string) {
	p, err := rosbridge.NewPublisher[string](w.Node("publisher"), topic, typeName, qos)
	require.NoError(t, err)
	return func(yaml string) {
		w.Advance(0)
		require.NoError(t, p.Publish(yaml))
		w.Advance(0)
	}
}

func field(t *testing.T, m any, path string) string {
	t.Helper()
	require.IsType(t, (*msgs.Message)(nil), m)
	x, err := m.(*msgs.Message).Get(path)
	require.NoError(t, err)
	return fmt.Sprint(x)
}

// xs returns the x of each pose of a path, a list of poses or a nav_msgs/Goals.
func xs(t *testing.T, poses any) (list []float64) {
	t.Helper()
	var both struct{ Poses, Goals []geom.PoseStamped }
	if l, ok := poses.(*msgs.List); ok {
		require.NoError(t, l.To(&both.Poses))
	} else {
		require.NoError(t, poses.(*msgs.Message).To(&both))
	}
	for _, p := range append(both.Poses, both.Goals...) {
		list = append(list, p.Pose.Position.X)
	}
	return list
}

// line returns a path from x = 0 along the x axis, a pose each metre.
func line(poses int) string {
	parts := make([]string, poses)
	for x := range parts {
		parts[x] = fmt.Sprintf("%d;0;0", x)
	}
	return strings.Join(parts, "|")
}
