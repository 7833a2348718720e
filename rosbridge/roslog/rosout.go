package roslog

import (
	"fmt"
	"sync/atomic"
	"time"

	"go.uber.org/zap/zapcore"

	"bt_executor/rosbridge"
	"bt_executor/rosbridge/transport"
)

// Rosout publishes log entries on /rosout. A node is made with its logger, so
// this comes first and is attached afterwards; until then it drops entries.
// Its zero value is ready for use.
type Rosout struct {
	queue atomic.Pointer[queue[zapcore.Entry]]
}

type logMessage struct {
	Stamp     time.Time
	Level     uint8
	Name, Msg string
}

// Core returns a core that writes to r.
func (r *Rosout) Core(level zapcore.LevelEnabler) zapcore.Core {
	return &core{LevelEnabler: level, emit: func(e zapcore.Entry) {
		if q := r.queue.Load(); q != nil {
			q.push(e)
		}
	}}
}

// Attach advertises /rosout on a node.
func (r *Rosout) Attach(node *rosbridge.Node) error {
	qos := transport.QoS{TransientLocal: true, Depth: 1000}
	publisher, err := rosbridge.NewPublisher[logMessage](node, "/rosout", "rcl_interfaces/msg/Log", qos)
	if err != nil {
		return err
	}
	r.queue.Store(&queue[zapcore.Entry]{consume: func(e zapcore.Entry, dropped int) {
		if dropped > 0 {
			e.Message = fmt.Sprintf("(%d earlier entries were dropped) %s", dropped, e.Message)
		}
		// Logging a failure to log would feed itself; the console has the entry.
		_ = publisher.Publish(logMessage{e.Time, severity(e.Level), e.LoggerName, e.Message})
	}})
	return nil
}

// Detach publishes what is waiting, unless the middleware is stuck, and drops later entries.
func (r *Rosout) Detach() {
	if q := r.queue.Swap(nil); q != nil {
		q.flush()
	}
}

// severity numbers a level as ROS does: 10 for debug, 20 for info, up to 50 for fatal.
func severity(level zapcore.Level) uint8 {
	return uint8(10 * (min(level, zapcore.DPanicLevel) - zapcore.DebugLevel + 1))
}
