package btlog

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/monitor/history"
)

// maxXML bounds the tree in a log.
const maxXML = 256 << 20

var errNoTree = errors.New("the log was cut short before its first transition")

// Log is a log that has been read.
type Log struct {
	*history.History
	// Damage says why reading stopped before the end of the file; "" if it did not.
	Damage string
}

// ReadFile is [Read] for a file, with its notes if they are beside it.
func ReadFile(path string, budget int) (*Log, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var notes io.Reader = strings.NewReader("")
	if file, err := os.Open(path + NotesSuffix); err == nil {
		defer file.Close()
		notes = file
	}
	log, err := Read(file, notes, budget)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return log, nil
}

// Read reads a log up to its last whole record, into a history with that budget.
// The notes may be empty.
func Read(log, notes io.Reader, budget int) (*Log, error) {
	in := bufio.NewReaderSize(log, 1<<16)
	xml, start, err := readHeader(in)
	if err != nil {
		return nil, err
	}
	tree, err := importTree(xml)
	if err != nil {
		return nil, fmt.Errorf("the log's tree cannot be read: %w", err)
	}
	r := reader{Log: &Log{History: history.New(&tree.outline, start, budget)}, uids: tree.uids}
	r.reasons = make([]string, len(tree.outline.Nodes)+1)
	var first *note
	if r.notes, first = findNotes(notes, start); first != nil && len(first.Places) == len(tree.outline.Nodes) {
		for i, place := range first.Places {
			tree.outline.Nodes[i].Place = place
		}
	}
	return r.Log, r.readRecords(in)
}

func readHeader(in io.Reader) (xml []byte, start time.Time, err error) {
	const fixed = len(magic) + 1 + 4
	head, err := io.ReadAll(io.LimitReader(in, int64(fixed)))
	switch {
	case err != nil:
		return nil, start, err
	case len(head) == 0:
		return nil, start, errors.New("the file is empty")
	case !bytes.HasPrefix([]byte(magic), head[:min(len(head), len(magic))]):
		return nil, start, errors.New("not a " + Extension + " file: it does not begin with " + magic)
	case len(head) < fixed:
		return nil, start, errNoTree
	case head[len(magic)] != Version:
		return nil, start, fmt.Errorf("the format is version %d, and only version %d is known", head[len(magic)], Version)
	}
	size := int64(binary.LittleEndian.Uint32(head[len(magic)+1:]))
	if size > maxXML {
		return nil, start, fmt.Errorf("the log's tree is said to take %d bytes, and the limit is %d", size, maxXML)
	}
	rest, err := io.ReadAll(io.LimitReader(in, size+8))
	if err != nil {
		return nil, start, err
	}
	if int64(len(rest)) < size+8 {
		return nil, start, errNoTree
	}
	return rest[:size], time.UnixMicro(int64(binary.LittleEndian.Uint64(rest[size:]))), nil
}

type reader struct {
	*Log
	notes   *noteReader
	uids    []int32
	reasons []string // by UID
}

func (r *reader) readRecords(in io.Reader) error {
	block := make([]byte, 4096*RecordSize)
	for {
		size, err := io.ReadFull(in, block)
		for i := 0; i+RecordSize <= size; i += RecordSize {
			if !r.add(block[i : i+RecordSize]) {
				// After a power loss, the end of a file may be zeros.
				r.Damage = fmt.Sprintf("record %d is damaged, so the log is read up to there", r.Transitions()+1)
				return nil
			}
		}
		switch {
		case err == nil:
			continue
		case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
			return err
		case size%RecordSize != 0:
			r.Damage = "the log was cut short, and is read up to its last whole record"
		}
		r.applyNotes(0)
		return nil
	}
}

func (r *reader) add(record []byte) bool {
	change := parseRecord(record)
	if change.UID = r.uids[change.UID]; change.UID == 0 || change.Status > bt.Skipped {
		return false
	}
	r.applyNotes(change.UID)
	if change.Status == bt.Failure {
		change.Reason = r.reasons[change.UID]
	}
	r.Add(change)
	return true
}

// applyNotes takes the notes that come before the next record, which is of that node.
func (r *reader) applyNotes(uid int32) {
	for n := r.notes.take(r.Transitions()); n != nil; n = r.notes.take(r.Transitions()) {
		r.Lost += n.Lost
		if n.Reason != nil {
			r.reasons[uid] = *n.Reason
		}
		if n.Ending != nil && (n.Ending.UID == 0 || r.Outline.Has(n.Ending.UID)) {
			r.Ending = n.Ending
		}
	}
}
