package lifecycle_test

import (
	"errors"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge"
	"bt_executor/rosbridge/lifecycle"
	"bt_executor/rosbridge/nodetest"
	"bt_executor/rosbridge/transport"
)

type label struct{ Label string }

func TestShutdownUndoesWhatWasDone(t *testing.T) {
	for steps, want := range [][]string{nil, {"configure", "cleanup"}, {"configure", "activate", "deactivate", "cleanup"}} {
		var calls []string
		note := func(name string) error { calls = append(calls, name); return nil }
		m, err := lifecycle.Serve(nodetest.New(t).Node("n"), lifecycle.Hooks{
			Configure: func() error { return note("configure") }, Activate: func() error { return note("activate") },
			Deactivate: func() { _ = note("deactivate") }, Cleanup: func() { _ = note("cleanup") },
		})
		require.NoError(t, err)
		for _, step := range want[:steps] {
			require.NoError(t, m.Change(step))
		}
		m.Shutdown()
		m.Shutdown()
		assert.Equal(t, want, calls)
		assert.Equal(t, lifecycle.Finalized, m.State())
		assert.ErrorContains(t, m.Start(), "no transition activate from the state finalized")
	}
}

func TestServices(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := nodetest.NewInBubble(t)
		refusal := errors.New("no trees")
		var during lifecycle.State
		var m *lifecycle.Machine
		m, err := lifecycle.Serve(g.Node("n"), lifecycle.Hooks{Activate: func() error { during = m.State(); return refusal }})
		require.NoError(t, err)
		var states []string
		_, err = rosbridge.Subscribe(g.Node("watcher"), "/n/transition_event", "lifecycle_msgs/msg/TransitionEvent", transport.QoS{},
			func(e struct{ GoalState label }) { states = append(states, e.GoalState.Label) })
		require.NoError(t, err)
		ask := func(service, typeName, request, field string) any {
			value, err := g.Call("/n/"+service, "lifecycle_msgs/srv/"+typeName, request).Get(field)
			require.NoError(t, err)
			return value
		}
		change := func(transition string) any {
			return ask("change_state", "ChangeState", "{transition: "+transition+"}", "success")
		}

		assert.Equal(t, false, change("{label: activate}"))
		assert.Equal(t, true, change("{id: 1}"))
		assert.Equal(t, "activate", ask("get_available_transitions", "GetAvailableTransitions", "", "available_transitions[1].transition.label"))
		assert.Equal(t, false, change("{id: 3}"))
		assert.Equal(t, lifecycle.Activating, during)
		assert.Equal(t, "inactive", ask("get_state", "GetState", "", "current_state.label"))
		assert.Equal(t, 1, g.Logs.FilterMessageSnippet("no trees").Len())
		refusal = nil
		require.NoError(t, m.Start())
		assert.Equal(t, "finalized", ask("get_available_states", "GetAvailableStates", "", "available_states[3].label"))
		assert.Equal(t, []string{"configuring", "inactive", "activating", "inactive", "activating", "active"}, states)
	})
}
