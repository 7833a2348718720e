// Package monitor is the common ground of the ways to watch a tree: package btlog
// records it, package web shows it in a browser, package groot2 serves it to
// Groot2, and package history answers questions about a run.
//
// None of them makes a tick wait. A [Tap] queues a tree's transitions, and the
// work on them is done by another goroutine.
package monitor

import (
	"time"

	"bt_executor/bt"
)

// Transition is one change of a node's status.
type Transition struct {
	At     time.Duration // real time since the run began
	UID    int32
	Status bt.Status
	Reason string // of a failure, if the node gave one
}

// Ending is how a run ended.
type Ending struct {
	At     time.Duration `json:"at"`
	Status string        `json:"status"` // such as SUCCESS, FAILURE, ERROR or STOPPED
	// UID is the node that decided a failure or raised an error; 0 if none did.
	UID    int    `json:"uid,omitempty"`
	Reason string `json:"reason,omitempty"`
}
