package lifecycle

import (
	"cmp"
	"strconv"
)

// State is a lifecycle state, numbered as in lifecycle_msgs/msg/State.
type State uint8

// The primary states, and those that last while a hook runs.
const (
	Unconfigured State = 1
	Inactive     State = 2
	Active       State = 3
	Finalized    State = 4
	Configuring  State = 10
	CleaningUp   State = 11
	ShuttingDown State = 12
	Activating   State = 13
	Deactivating State = 14
)

var stateLabels = map[State]string{
	Unconfigured: "unconfigured", Inactive: "inactive", Active: "active", Finalized: "finalized",
	Configuring: "configuring", CleaningUp: "cleaningup", ShuttingDown: "shuttingdown",
	Activating: "activating", Deactivating: "deactivating",
}

func (s State) String() string { return stateLabels[s] }

type transition struct {
	id            uint8
	label         string
	from, via, to State
	successID     uint8 // the failure's is the next
}

var transitions = []transition{
	{1, "configure", Unconfigured, Configuring, Inactive, 10},
	{2, "cleanup", Inactive, CleaningUp, Unconfigured, 20},
	{3, "activate", Inactive, Activating, Active, 30},
	{4, "deactivate", Active, Deactivating, Inactive, 40},
	{5, "shutdown", Unconfigured, ShuttingDown, Finalized, 50},
	{6, "shutdown", Inactive, ShuttingDown, Finalized, 50},
	{7, "shutdown", Active, ShuttingDown, Finalized, 50},
}

func (t transition) begin() edge {
	return edge{transitionID{t.id, t.label}, t.from.id(), t.via.id()}
}

func (t transition) succeed() edge {
	return edge{transitionID{t.successID, "transition_success"}, t.via.id(), t.to.id()}
}

func (t transition) fail() edge {
	return edge{transitionID{t.successID + 1, "transition_failure"}, t.via.id(), t.from.id()}
}

// The messages of lifecycle_msgs.
type (
	stateID struct {
		ID    State
		Label string
	}
	transitionID struct {
		ID    uint8
		Label string
	}
	edge struct {
		Transition            transitionID
		StartState, GoalState stateID
	}
	event struct {
		Timestamp             uint64
		Transition            transitionID
		StartState, GoalState stateID
	}
)

func (s State) id() stateID { return stateID{s, s.String()} }

func labelled(label string) transitionID { return transitionID{Label: label} }

// names reports whether a request is for t. A label counts before a number.
func (id transitionID) names(t transition) bool {
	return id.Label == t.label || id.Label == "" && id.ID == t.id
}

func (id transitionID) String() string { return cmp.Or(id.Label, strconv.Itoa(int(id.ID))) }
