// Package lifecycle makes a node a managed one, which `ros2 lifecycle` and
// Nav2's lifecycle manager can configure, activate and deactivate.
package lifecycle

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"go.uber.org/zap"

	"bt_executor/rosbridge"
)

// Hooks is what a node does in each transition. Each is optional and may block;
// they run one at a time. An error leaves the node in the state it was in.
// Shutting down runs Deactivate and Cleanup as far as the state calls for them.
type Hooks struct {
	Configure, Activate func() error
	Deactivate, Cleanup func()
}

// Machine is the state of a managed node. It is safe for concurrent use.
type Machine struct {
	node   *rosbridge.Node
	hooks  Hooks
	events *rosbridge.Publisher[event]

	changing sync.Mutex
	state    atomic.Uint32
}

// State returns the present state, which is a transitional one while a hook runs.
func (m *Machine) State() State { return State(m.state.Load()) }

// Start configures and activates the node, as far as it has not been already.
func (m *Machine) Start() error {
	m.changing.Lock()
	defer m.changing.Unlock()
	if m.State() == Unconfigured {
		if err := m.change(labelled("configure")); err != nil {
			return err
		}
	}
	if m.State() == Active {
		return nil
	}
	return m.change(labelled("activate"))
}

// Shutdown takes the node to Finalized from any state.
func (m *Machine) Shutdown() {
	_ = m.Change("shutdown") // refused only when already finalized
}

// Change makes the transition "configure", "activate", "deactivate", "cleanup" or "shutdown".
func (m *Machine) Change(label string) error { return m.request(labelled(label)) }

func (m *Machine) request(wanted transitionID) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	return m.change(wanted)
}

func (m *Machine) change(wanted transitionID) error {
	from := m.State()
	i := slices.IndexFunc(transitions, func(t transition) bool { return t.from == from && wanted.names(t) })
	if i < 0 {
		return fmt.Errorf("there is no transition %s from the state %s", wanted, from)
	}
	t := transitions[i]
	m.follow(t.begin())
	if err := m.runHooks(t); err != nil {
		m.follow(t.fail())
		return err
	}
	m.follow(t.succeed())
	return nil
}

func (m *Machine) runHooks(t transition) error {
	switch {
	case t.via == Configuring && m.hooks.Configure != nil:
		return m.hooks.Configure()
	case t.via == Activating && m.hooks.Activate != nil:
		return m.hooks.Activate()
	}
	if t.from == Active && m.hooks.Deactivate != nil {
		m.hooks.Deactivate()
	}
	if t.from != Unconfigured && (t.via == CleaningUp || t.via == ShuttingDown) && m.hooks.Cleanup != nil {
		m.hooks.Cleanup()
	}
	return nil
}

func (m *Machine) follow(e edge) {
	m.state.Store(uint32(e.GoalState.ID))
	err := m.events.Publish(event{uint64(m.node.Now().UnixNano()), e.Transition, e.StartState, e.GoalState})
	if err != nil {
		m.node.Log().Warn("cannot publish a lifecycle event", zap.Error(err))
	}
}
