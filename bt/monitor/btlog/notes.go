package btlog

import (
	"bufio"
	"encoding/json"
	"io"
	"time"

	"bt_executor/bt/monitor"
)

// NotesSuffix is added to the name of a log to name its notes, which are JSON
// objects, one a line. The file is only ever appended to: the notes on a log
// begin at the line that gives the log's start.
const NotesSuffix = ".notes"

// note is one line. It has one of Start, Reason, Lost and Ending.
type note struct {
	Start  int64    `json:"start,omitempty"`  // microseconds since 1970
	Places []string `json:"places,omitempty"` // of the nodes
	// Record is how many records come before the note.
	Record int `json:"record,omitempty"`
	// Reason is for the next record, and for its node's later failures.
	Reason *string         `json:"reason,omitempty"`
	Lost   int             `json:"lost,omitempty"`
	Ending *monitor.Ending `json:"ending,omitempty"`
}

func appendNote(lines []byte, n note) []byte {
	line, _ := json.Marshal(n) // of strings and integers, which cannot fail
	return append(append(lines, line...), '\n')
}

// noteReader gives the notes on one log, and passes over lines that are damaged.
type noteReader struct {
	lines *bufio.Scanner
	next  *note
}

// findNotes returns the reader, and the first note if there is any.
func findNotes(r io.Reader, start time.Time) (*noteReader, *note) {
	notes := &noteReader{lines: bufio.NewScanner(r)}
	notes.lines.Buffer(nil, maxXML)
	for notes.advance(); notes.next != nil; notes.advance() {
		if first := notes.next; first.Start == start.UnixMicro() {
			notes.advance()
			return notes, first
		}
	}
	return notes, nil
}

func (r *noteReader) advance() {
	for r.next = nil; r.next == nil && r.lines.Scan(); {
		if n := new(note); json.Unmarshal(r.lines.Bytes(), n) == nil {
			r.next = n
		}
	}
}

// take returns the next note if it comes before that record, and otherwise nil.
func (r *noteReader) take(record int) *note {
	n := r.next
	if n == nil || n.Start != 0 || n.Record > record {
		return nil
	}
	r.advance()
	return n
}
