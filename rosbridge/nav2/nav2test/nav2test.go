// Package nav2test gives tests Nav2's nodes and a simulated robot, in fake time.
package nav2test

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/nav2"
	"bt_executor/rosbridge/nodes"
	"bt_executor/rosbridge/nodetest"
	"bt_executor/rosbridge/sim"
)

// World is a ROS graph with one node that can run Nav2's trees.
type World struct {
	*nodetest.Graph
	Env    *nodes.Env
	Runner *mission.Runner
	// Sim is nil until Simulate.
	Sim *sim.Sim

	t        *testing.T
	mu       sync.Mutex
	received []request
}

type request struct {
	server  string
	message *msgs.Message
}

// Run calls test inside a synctest bubble. The node is named bt_navigator, and
// args are its ROS arguments.
func Run(t *testing.T, distro msgs.Distro, test func(*testing.T, *World), args ...string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := &World{Graph: nodetest.NewInBubble(t), t: t}
		w.Types = msgs.Builtin(distro)
		node := w.Node("bt_navigator", args...)
		owner := action.NewOwner(node, action.Options{})
		t.Cleanup(func() { require.NoError(t, owner.Close()) })
		w.Env = nodes.NewEnv(node, owner)
		w.Runner = &mission.Runner{Goals: owner, Options: bt.Options{Registry: bt.NewRegistry()}}
		require.NoError(t, nav2.Register(w.Runner.Options.Registry, w.Env))
		test(t, w)
	})
}

// Each is Run as a subtest for each distribution.
func Each(t *testing.T, test func(*testing.T, *World), args ...string) {
	t.Helper()
	for _, distro := range msgs.Distros() {
		t.Run(distro.String(), func(t *testing.T) { Run(t, distro, test, args...) })
	}
}

// Simulate starts one robot at the origin, with all of Nav2's servers but the navigator.
func (w *World) Simulate() *sim.Robot {
	var err error
	w.Sim, err = sim.Start(w.Node("sim"), sim.Options{
		Robots: []string{}, NoNavigator: true,
		Received: func(_, server string, message *msgs.Message) {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.received = append(w.received, request{server, message})
		},
	})
	require.NoError(w.t, err)
	w.t.Cleanup(func() { require.NoError(w.t, w.Sim.Close()) })
	return w.Sim.Robot("")
}

// Received returns the goals or requests that one of the simulator's servers has had.
func (w *World) Received(server string) (messages []*msgs.Message) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, r := range w.received {
		if r.server == server {
			messages = append(messages, r.message)
		}
	}
	return messages
}

// Calls returns, in order, the names of those of these servers that were called.
func (w *World) Calls(servers ...string) (names []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, r := range w.received {
		if slices.Contains(servers, r.server) {
			names = append(names, r.server)
		}
	}
	return names
}

// Position returns where the simulated robot is.
func (w *World) Position() geom.Point { return w.Sim.Robot("").State().Pose.Position }
