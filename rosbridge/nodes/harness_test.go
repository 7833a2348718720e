package nodes_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
	"bt_executor/bt/btxml"
	"bt_executor/bt/model"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/nodes"
	"bt_executor/rosbridge/nodetest"
	"bt_executor/rosbridge/transport"
)

// rig is an executor's node beside one for its peers, on a manual clock.
type rig struct {
	*nodetest.Graph
	t        *testing.T
	peer     *rosbridge.Node
	env      *nodes.Env
	registry *bt.Registry
}

func newRig(t *testing.T, rosArgs ...string) *rig { return newRigOn(t, nodetest.New(t), rosArgs...) }

func newRigOn(t *testing.T, g *nodetest.Graph, rosArgs ...string) *rig {
	node := g.Node("bt_executor", rosArgs...)
	r := &rig{g, t, g.Node("peer"), nodes.NewEnv(node, action.NewOwner(node, action.Options{})), bt.NewRegistry()}
	nodes.Register(r.registry, r.env)
	return r
}

func (r *rig) load(xml string, specs ...*bt.Spec) *bttest.Harness {
	return bttest.NewWith(r.t, xml, bt.Options{Registry: r.registry, Clock: r.Clock}, specs...)
}

func (r *rig) build(xml string) (*bt.Tree, model.Problems) {
	doc, problems := btxml.Parse("tree.xml", []byte(bttest.Document(xml)), btxml.Options{})
	require.NoError(r.t, problems.Err())
	return bt.Build(doc, "", bt.Options{Registry: r.registry})
}

func (r *rig) problems(xml string) model.Problems {
	tree, problems := r.build(xml)
	if tree != nil {
		require.NoError(r.t, tree.Close())
	}
	return problems
}

func (r *rig) manifest(text string) error {
	path := filepath.Join(r.t.TempDir(), "nodes.yaml")
	require.NoError(r.t, os.WriteFile(path, []byte(text), 0o600))
	return nodes.LoadManifest(r.registry, r.env, path)
}

// publisher returns a function that publishes YAML and delivers it.
func (r *rig) publisher(topic, typeName string, qos transport.QoS) func(yaml string) {
	p, err := rosbridge.NewPublisher[string](r.peer, topic, typeName, qos)
	require.NoError(r.t, err)
	r.Advance(0)
	return func(yaml string) {
		require.NoError(r.t, p.Publish(yaml))
		r.Advance(0)
	}
}

// serve answers with the YAML that answer returns, and collects the requests.
func (r *rig) serve(name, typeName string, answer func(*msgs.Message) string) *[]string {
	requests := new([]string)
	_, err := rosbridge.Serve(r.peer, name, typeName, func(request *msgs.Message) string {
		*requests = append(*requests, request.String())
		return answer(request)
	})
	require.NoError(r.t, err)
	return requests
}

func field(t *testing.T, m any, path string) any {
	require.IsType(t, &msgs.Message{}, m)
	v, err := m.(*msgs.Message).Get(path)
	require.NoError(t, err)
	return v
}

const soon = 100 * time.Millisecond
