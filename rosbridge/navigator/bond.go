package navigator

import (
	"sync"
	"time"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"bt_executor/bt/clock"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/transport"
)

// heartbeatTimeout is in seconds, as Nav2's servers announce it.
const heartbeatTimeout = 4

// bondStatus is bond/msg/Status.
type bondStatus struct {
	Header                            geom.Header
	ID, InstanceID                    string
	Active                            bool
	HeartbeatTimeout, HeartbeatPeriod float64
}

// bond tells the lifecycle manager that the node is alive. It only speaks: a
// server never times its manager out, so listening would do nothing but wake the
// process for the heartbeats of every other server, which share the topic.
type bond struct {
	node      *rosbridge.Node
	publisher *rosbridge.Publisher[bondStatus]

	mu     sync.Mutex
	status bondStatus
	timer  clock.Timer
}

func newBond(node *rosbridge.Node) (*bond, error) {
	publisher, err := rosbridge.NewPublisher[bondStatus](node, "bond", "bond/msg/Status", transport.QoS{Depth: 10})
	return &bond{node: node, publisher: publisher}, err
}

// begin starts a new bond, unless period is not positive.
func (b *bond) begin(period time.Duration) {
	if period <= 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	instance := uuid.NewString()
	b.status = bondStatus{
		ID: b.node.Identity().Name, InstanceID: instance, Active: true,
		HeartbeatTimeout: heartbeatTimeout, HeartbeatPeriod: period.Seconds(),
	}
	b.publish()
	b.timer = b.node.Steady().AfterFunc(period, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.status.Active && b.status.InstanceID == instance {
			b.publish()
			b.timer.Reset(period)
		}
	})
}

func (b *bond) end() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.status.Active {
		b.status.Active = false
		b.timer.Stop()
		b.publish()
	}
}

func (b *bond) publish() {
	b.status.Header.Stamp = b.node.Now()
	if err := b.publisher.Publish(b.status); err != nil {
		b.node.Log().Warn("cannot send the bond's heartbeat", zap.Error(err))
	}
}
