package bt

import (
	"fmt"
	"slices"
)

// Status is the state of a node, or the result of a tick. The numbers are
// those of BehaviorTree.CPP.
type Status uint8

// The statuses. A tick never returns Idle.
const (
	Idle Status = iota
	Running
	Success
	Failure
	Skipped
)

var statusNames = []string{"IDLE", "RUNNING", "SUCCESS", "FAILURE", "SKIPPED"}

func (s Status) String() string {
	if int(s) < len(statusNames) {
		return statusNames[s]
	}
	return fmt.Sprintf("Status(%d)", uint8(s))
}

// Done reports whether s is Success or Failure.
func (s Status) Done() bool { return s-Success <= Failure-Success }

// MarshalText writes the status in capitals.
func (s Status) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a status in capitals.
func (s *Status) UnmarshalText(text []byte) error {
	i := slices.Index(statusNames, string(text))
	if i < 0 {
		return fmt.Errorf("%.60q is not SUCCESS, FAILURE, RUNNING or SKIPPED", text)
	}
	*s = Status(i)
	return nil
}

// StatusOf returns Success if ok and Failure if not.
func StatusOf(ok bool) Status {
	if ok {
		return Success
	}
	return Failure
}
