package groot2

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"
	"time"

	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/btlog"
)

const (
	protocol = 2
	// headerSize is the protocol, a letter and a 32-bit number of the client's.
	headerSize = 6
)

// answer returns the frames of the reply to a request.
func (s *Server) answer(ctx context.Context, request [][]byte) [][]byte {
	s.mu.Lock()
	s.heard = s.clock.Now()
	ses, id := s.shown, s.id
	s.mu.Unlock()
	var body []byte
	var err error
	switch {
	case len(request) == 0 || len(request[0]) != headerSize:
		err = errors.New("wrong request header")
	case ses == nil:
		err = errors.New("no tree has run yet")
	default:
		body, err = s.perform(ctx, ses, request[0][1], request[1:])
	}
	if err != nil {
		return [][]byte{[]byte("error"), []byte(err.Error())}
	}
	reply := [][]byte{slices.Concat([]byte{protocol}, request[0][1:], id[:])}
	if body != nil {
		reply = append(reply, body)
	}
	return reply
}

// perform returns the second frame of the reply, or nil if it has none.
func (s *Server) perform(ctx context.Context, ses *session, letter byte, arguments [][]byte) ([]byte, error) {
	if slices.Contains([]byte("BIRUr"), letter) && len(arguments) != 1 {
		return nil, errors.New("the request must have two frames")
	}
	switch letter {
	case 'T':
		return ses.xml(), nil
	case 'S':
		return s.statuses(ses), nil
	case 'B':
		return ses.blackboards(ctx, string(arguments[0]))
	case 'I':
		return nil, s.insertHooks(ses, arguments[0])
	case 'R':
		return nil, s.removeHook(arguments[0])
	case 'U':
		return nil, s.release(arguments[0])
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch letter {
	case 'D':
		return s.hooks.dump()
	case 'A':
		s.hooks.clear()
	case 'X':
		s.hooks.disable()
	case 'r':
		return s.tape.control(string(arguments[0]), s.clock.Now()), nil
	case 't':
		return s.tape.take(), nil
	default:
		return nil, errors.New("unknown request")
	}
	return nil, nil
}

func (s *Server) statuses(ses *session) []byte {
	s.mu.Lock()
	statuses := slices.Clone(ses.statuses)
	s.mu.Unlock()
	out := make([]byte, 0, 3*len(statuses))
	for _, instance := range ses.instances() {
		for _, n := range instance.Nodes {
			out = append(binary.LittleEndian.AppendUint16(out, uint16(n.UID())), statuses[n.UID()])
		}
	}
	return out
}

// tapeLength is how many of the newest transitions a client is given.
const tapeLength = 1000

// tape is the recording that a client has asked for.
type tape struct {
	on      bool
	start   time.Time
	records []byte
}

func (t *tape) control(command string, now time.Time) []byte {
	switch command {
	case "start":
		*t = tape{on: true, start: now}
		return strconv.AppendInt(nil, now.UnixMicro(), 10)
	case "stop":
		t.on = false
	}
	return nil
}

func (t *tape) add(change monitor.Transition) {
	if len(t.records) == 2*tapeLength*btlog.RecordSize {
		t.records = append(t.records[:0], t.newest()...)
	}
	t.records = btlog.AppendRecord(t.records, change)
}

func (t *tape) newest() []byte { return t.records[max(0, len(t.records)-tapeLength*btlog.RecordSize):] }

func (t *tape) take() []byte {
	records := append([]byte{}, t.newest()...)
	t.records = t.records[:0]
	return records
}
