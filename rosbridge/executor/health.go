package executor

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"bt_executor/bt/clock"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/lifecycle"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/transport"
)

const diagnosticsPeriod = time.Second

// The levels of diagnostic_msgs/msg/DiagnosticStatus.
const (
	levelOK uint8 = iota
	levelWarn
	levelError
)

type (
	diagnostics struct {
		Header struct{ Stamp time.Time }
		Status []diagnosis
	}
	diagnosis struct {
		Level                     uint8
		Name, Message, HardwareID string
		Values                    []keyValue
	}
	keyValue struct{ Key, Value string }
)

// health publishes the executor's state on /diagnostics.
type health struct {
	executor *Executor

	mu        sync.Mutex
	timer     clock.Timer // nil once stopped
	trees     int
	loadError error
	last      mission.Status
	lastText  string
}

func (h *health) start() error {
	node := h.executor.node
	publisher, err := rosbridge.NewPublisher[diagnostics](node, "/diagnostics", "diagnostic_msgs/msg/DiagnosticArray", transport.QoS{Depth: 10})
	if err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timer = node.Steady().AfterFunc(diagnosticsPeriod, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.timer == nil {
			return
		}
		h.timer.Reset(diagnosticsPeriod)
		message := diagnostics{Status: []diagnosis{h.diagnose()}}
		message.Header.Stamp = node.Now()
		if err := publisher.Publish(message); err != nil {
			node.Log().Warn("cannot publish diagnostics", zap.Error(err))
		}
	})
	return nil
}

func (h *health) stop() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.timer != nil {
		h.timer.Stop()
		h.timer = nil
	}
}

func (h *health) loaded(trees int, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.trees, h.loadError = trees, err
}

func (h *health) ended(o mission.Outcome) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.last, h.lastText = o.Status, fmt.Sprintf("%s: %s", o.Tree, o)
}

func (h *health) diagnose() diagnosis {
	e := h.executor
	state := e.lifecycle.State()
	started, waiting, paused := e.schedule.census()
	d := diagnosis{Name: e.node.FullName()[1:] + ": missions", HardwareID: "none", Values: []keyValue{
		{"lifecycle state", state.String()},
		{"trees loaded", strconv.Itoa(h.trees)},
		{"running", strings.Join(started, ", ")},
		{"waiting", strconv.Itoa(waiting)},
		{"last result", h.lastText},
	}}
	switch moving := stillMoving(e.unconfirmed()); {
	case moving != nil:
		d.Level, d.Message = levelError, moving.Error()
	case h.loadError != nil:
		d.Level, d.Message = levelWarn, h.loadError.Error()
	case state != lifecycle.Active:
		d.Message = state.String()
	case paused:
		d.Message = "paused"
	case len(started) > 0:
		d.Message = "running"
	case h.last == mission.Error:
		d.Level, d.Message = levelWarn, h.lastText
	default:
		d.Level, d.Message = levelOK, "idle"
	}
	return d
}
