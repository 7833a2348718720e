// Package action is the ROS 2 action protocol, client and server, on any transport.
//
// An [Owner] answers for every goal that a process sends, by its UUID, from
// before it is sent until it is known to have ended. It hands out one [Client]
// for each action, which makes [Goal] values. A [Server] is the other side.
//
// Nothing here blocks or starts a goroutine. All methods may be called from any
// goroutine, and callbacks, which run with no lock held, must not block.
package action

import (
	"fmt"

	"github.com/google/uuid"

	"bt_executor/msgs"
)

// ID is a goal's UUID.
type ID = uuid.UUID

// Status is a goal's state on its server, as in action_msgs/msg/GoalStatus.
type Status int8

// The statuses. A goal's status only ever rises.
const (
	StatusUnknown Status = iota
	StatusAccepted
	StatusExecuting
	StatusCanceling
	StatusSucceeded
	StatusCanceled
	StatusAborted
)

// Terminal reports whether the goal is over.
func (s Status) Terminal() bool { return s >= StatusSucceeded && s <= StatusAborted }

func (s Status) active() bool { return s >= StatusAccepted && s <= StatusCanceling }

// Kind is how a goal turned out.
type Kind uint8

// The kinds of [Outcome].
const (
	Succeeded Kind = iota + 1
	Aborted
	Canceled
	Rejected
	Withdrawn       // cancelled before it was sent
	SendFailed      // the goal could not be encoded or written
	NoServer        // never sent: no server answered in time
	NoAck           // sent, and not acknowledged in time; it is being cancelled
	ServerLost      // the server left the graph
	ServerRestarted // a new server does not know the goal
	Forgotten       // the server dropped the goal without saying how it ended
)

var kindNames = [...]string{
	Succeeded: "succeeded", Aborted: "aborted", Canceled: "canceled", Rejected: "rejected",
	Withdrawn: "withdrawn", SendFailed: "send_failed", NoServer: "no_server", NoAck: "no_ack",
	ServerLost: "server_lost", ServerRestarted: "server_restarted", Forgotten: "forgotten",
}

// String returns a name for programs to match, such as "server_lost".
func (k Kind) String() string { return kindNames[k] }

// Outcome is the final word on a goal. It never changes.
type Outcome struct {
	Kind Kind
	// Reason is a sentence that names the action. It is empty for a success that has its result.
	Reason string
	// Result is nil unless the server ended the goal and handed over its result.
	Result *msgs.Message
}

// Unconfirmed is a goal that was told to stop and is not known to have stopped.
type Unconfirmed struct {
	Action string
	ID     ID
	Why    string
}

func (u Unconfirmed) String() string {
	return fmt.Sprintf("%s: the stop of goal %s was never confirmed: %s", u.Action, u.ID, u.Why)
}
