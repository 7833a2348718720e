// Package btlog writes and reads the .btlog files of BehaviorTree.CPP's
// FileLogger2, version 1, which Groot2 replays.
//
// A file is the text "BTCPP4-FileLogger2", the version byte, the length of the
// tree's XML (4 bytes), that XML, the start in microseconds since 1970 (8 bytes),
// and then a record for each transition. Integers are little-endian.
//
// The format has no room for failure reasons, source positions or the outcome.
// They go in a second file, which a reader can do without; see [NotesSuffix].
package btlog

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/monitor"
)

const (
	// Extension ends the name of a log.
	Extension = ".btlog"
	// Version is the version of the format that is written and read.
	Version = 1
	// MaxNodes is the largest tree that the format's 16-bit UIDs can number.
	MaxNodes = math.MaxUint16
	// RecordSize is the length of a record: microseconds since the start (6 bytes),
	// UID (2) and status (1).
	RecordSize = 9

	magic = "BTCPP4-FileLogger2"
)

// Fits returns an error if a tree has more than [MaxNodes] nodes.
func Fits(tree *bt.Tree) error {
	if n := len(tree.Nodes()); n > MaxNodes {
		return fmt.Errorf("the tree has %d nodes, and Groot2's formats hold at most %d", n, MaxNodes)
	}
	return nil
}

// AppendRecord appends the record of a transition.
func AppendRecord(records []byte, change monitor.Transition) []byte {
	timeAndUID := uint64(change.At.Microseconds())&(1<<48-1) | uint64(change.UID)<<48
	return append(binary.LittleEndian.AppendUint64(records, timeAndUID), byte(change.Status))
}

func parseRecord(record []byte) monitor.Transition {
	timeAndUID := binary.LittleEndian.Uint64(record)
	return monitor.Transition{
		At:  time.Duration(timeAndUID&(1<<48-1)) * time.Microsecond,
		UID: int32(timeAndUID >> 48), Status: bt.Status(record[8]),
	}
}

func header(xml []byte, start time.Time) []byte {
	out := binary.LittleEndian.AppendUint32(append([]byte(magic), Version), uint32(len(xml)))
	return binary.LittleEndian.AppendUint64(append(out, xml...), uint64(start.UnixMicro()))
}
