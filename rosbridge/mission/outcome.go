package mission

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"bt_executor/bt"
	"bt_executor/bt/value"
	"bt_executor/rosbridge/action"
)

// Status is how a mission ended.
type Status string

// The first three are the tree's own result.
const (
	Success Status = "SUCCESS"
	Failure Status = "FAILURE"
	Skipped Status = "SKIPPED" // the root's precondition did not let it run
	Error   Status = "ERROR"   // an error or a panic halted the tree
	Stopped Status = "STOPPED" // it was asked to stop
)

// Outcome is the end of a mission.
type Outcome struct {
	Tree   string // its ID
	Status Status
	// Node decided a Failure or raised an Error, if one did.
	Node *bt.Node
	// Reason is why the status is not Success.
	Reason string
	// Err is the error of an Error, or the cause of a Stopped.
	Err error
	// Unconfirmed lists goals that may still be running, whatever the status. The
	// mission has logged them.
	Unconfirmed []action.Unconfirmed
	// Blackboard is the main tree's own entries, as the tree left them.
	Blackboard map[string]value.Value
	// Elapsed is in tree time.
	Elapsed time.Duration
}

// String gives the status and its reason, as in
// `FAILURE at patrol.xml:7:9: Spin: /spin rejected the goal`.
func (o Outcome) String() string {
	text := string(o.Status)
	if o.Node != nil {
		text += fmt.Sprintf(" at %s: %s", o.Node.Pos(), o.Node)
	}
	if o.Reason != "" {
		text += ": " + o.Reason
	}
	return text
}

// Log writes the outcome at the level it deserves.
func (o Outcome) Log(log *zap.Logger) {
	level := zap.InfoLevel
	switch o.Status {
	case Failure:
		level = zap.WarnLevel
	case Error:
		level = zap.ErrorLevel
	}
	text := fmt.Sprintf("tree %s ended: %s", o.Tree, o)
	if panicked, ok := errors.AsType[*bt.PanicError](o.Err); ok {
		text += "\n" + string(panicked.Stack)
	}
	log.Log(level, text)
}

// LogUnconfirmed writes an error for each goal that may still be running.
func LogUnconfirmed(log *zap.Logger, goals []action.Unconfirmed) {
	for _, u := range goals {
		log.Error("the robot may still be moving: " + u.String())
	}
}

// judge reads what [bt.Tree.Run] returned. cause is why the mission was asked to stop, if it was.
func (m *Mission) judge(status bt.Status, err, cause error) Outcome {
	o := Outcome{Tree: m.tree.ID(), Status: Status(status.String()), Err: err, Blackboard: m.tree.Blackboard().Snapshot()}
	switch failed, isNodeError := errors.AsType[*bt.NodeError](err); {
	case isNodeError:
		o.Status, o.Node, o.Reason = Error, failed.Node, failed.Err.Error()
	case err != nil && errors.Is(err, cause):
		o.Status, o.Reason = Stopped, err.Error()
	case err != nil:
		o.Status, o.Reason = Error, err.Error()
	case status == bt.Failure:
		o.Node = cmp.Or(m.tree.Failure(), m.tree.Root())
		o.Reason = cmp.Or(o.Node.Reason(), "it returned FAILURE")
	case status == bt.Skipped:
		o.Reason = "a precondition skipped the whole tree"
	}
	return o
}
