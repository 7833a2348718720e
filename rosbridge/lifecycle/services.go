package lifecycle

import (
	"errors"
	"maps"
	"slices"

	"bt_executor/rosbridge"
	"bt_executor/rosbridge/transport"
)

// Serve offers the lifecycle services on a node, which starts Unconfigured.
func Serve(node *rosbridge.Node, hooks Hooks) (*Machine, error) {
	events, err := rosbridge.NewPublisher[event](node, "~/transition_event", "lifecycle_msgs/msg/TransitionEvent", transport.QoS{Depth: 10})
	if err != nil {
		return nil, err
	}
	m := &Machine{node: node, hooks: hooks, events: events}
	m.state.Store(uint32(Unconfigured))
	_, err = rosbridge.ServeDeferred(node, "~/change_state", "lifecycle_msgs/srv/ChangeState", m.changeState)
	return m, errors.Join(err,
		query(node, "get_state", "GetState", m.currentState),
		query(node, "get_available_states", "GetAvailableStates", allStates),
		query(node, "get_available_transitions", "GetAvailableTransitions", m.availableTransitions),
		query(node, "get_transition_graph", "GetAvailableTransitions", allTransitions),
	)
}

func query[Response any](node *rosbridge.Node, name, typeName string, answer func() Response) error {
	_, err := rosbridge.Serve(node, "~/"+name, "lifecycle_msgs/srv/"+typeName, func(struct{}) Response { return answer() })
	return err
}

type (
	changeResult struct{ Success bool }
	edges        struct{ AvailableTransitions []edge }
)

func (m *Machine) changeState(request struct{ Transition transitionID }, reply func(changeResult)) {
	go func() {
		err := m.request(request.Transition)
		if err != nil {
			m.node.Log().Error("lifecycle transition " + request.Transition.String() + " failed: " + err.Error())
		}
		reply(changeResult{err == nil})
	}()
}

func (m *Machine) currentState() (response struct{ CurrentState stateID }) {
	response.CurrentState = m.State().id()
	return response
}

func allStates() (response struct{ AvailableStates []stateID }) {
	for _, state := range slices.Sorted(maps.Keys(stateLabels)) {
		response.AvailableStates = append(response.AvailableStates, state.id())
	}
	return response
}

func (m *Machine) availableTransitions() edges {
	state := m.State()
	return edges{slices.DeleteFunc(allTransitions().AvailableTransitions, func(e edge) bool { return e.StartState.ID != state })}
}

func allTransitions() edges {
	var all []edge
	for _, t := range transitions {
		all = append(all, t.begin())
		if !slices.Contains(all, t.succeed()) {
			all = append(all, t.succeed())
		}
		if t.via == Configuring || t.via == Activating {
			all = append(all, t.fail())
		}
	}
	return edges{all}
}
