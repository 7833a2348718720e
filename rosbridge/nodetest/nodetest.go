// Package nodetest gives tests ROS nodes on a memory transport.
package nodetest

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"bt_executor/bt/clock"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/memory"
	"bt_executor/rosbridge/rosargs"
	"bt_executor/rosbridge/transport"
)

// Graph is a ROS graph in which time moves only by [Graph.Advance].
type Graph struct {
	// Types is what new nodes use: Jazzy's built-in definitions, unless replaced.
	Types   *msgs.Registry
	Clock   clock.Clock
	Network *memory.Network
	// Logs holds what the nodes have logged.
	Logs *observer.ObservedLogs

	t       testing.TB
	log     *zap.Logger
	advance func(time.Duration)
}

var jazzy = msgs.Builtin(msgs.Jazzy)

// New returns a single-threaded graph on a [clock.Manual].
func New(t testing.TB) *Graph {
	manual := clock.NewManual(time.Unix(1_700_000_000, 0))
	return newGraph(t, manual, manual.Advance)
}

// NewInBubble returns a graph for code with goroutines of its own. Call it
// inside [synctest.Test].
func NewInBubble(t testing.TB) *Graph {
	return newGraph(t, clock.System{}, func(d time.Duration) {
		time.Sleep(d)
		synctest.Wait()
	})
}

func newGraph(t testing.TB, c clock.Clock, advance func(time.Duration)) *Graph {
	core, logs := observer.New(zap.DebugLevel)
	return &Graph{Types: jazzy, Clock: c, Network: memory.NewNetwork(c), Logs: logs, t: t, log: zap.New(core), advance: advance}
}

// Node adds a node, which is closed when the test ends. args are ROS arguments,
// such as "-r", "__ns:=/r1".
func (g *Graph) Node(name string, args ...string) *rosbridge.Node {
	g.t.Helper()
	parsed, err := rosargs.Parse(args...)
	require.NoError(g.t, err)
	node, err := rosbridge.NewNode(rosbridge.Config{
		Name: name, Args: parsed, Types: g.Types, Steady: g.Clock, Log: g.log,
		Open: func(id transport.Identity) (transport.Transport, error) { return g.Network.Join(id), nil },
	})
	require.NoError(g.t, err)
	g.t.Cleanup(func() { _ = node.Close() })
	return node
}

// Advance lets d pass. Advance(0) delivers whatever is on its way.
func (g *Graph) Advance(d time.Duration) { g.advance(d) }

// Call calls a service from a node of its own and returns the response, letting
// up to a minute pass for it. The request is anything that [msgs.Type.From]
// takes, such as YAML text.
func (g *Graph) Call(service, typeName string, request any) *msgs.Message {
	g.t.Helper()
	node := g.Node("caller")
	defer node.Close()
	client, err := rosbridge.NewClient[any, *msgs.Message](node, service, typeName)
	require.NoError(g.t, err)
	responses := make(chan *msgs.Message, 1)
	_, err = client.Call(request, func(response *msgs.Message, _ error) { responses <- response })
	require.NoError(g.t, err)
	g.Advance(0)
	const step = 10 * time.Millisecond
	for waited := time.Duration(0); len(responses) == 0; waited += step {
		require.Less(g.t, waited, time.Minute, "%s does not answer", service)
		g.Advance(step)
	}
	return <-responses
}
