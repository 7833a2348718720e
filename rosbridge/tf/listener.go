package tf

import (
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"bt_executor/rosbridge"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/transport"
)

// A lookup takes what has arrived on /tf. Without one it is taken only every slack,
// which spares a wake-up for each message; backlog holds what 4 kHz brings meanwhile.
const (
	slack   = 500 * time.Millisecond
	backlog = 2000
)

// Listen returns a buffer that follows /tf and /tf_static, as remapped, for as long as the node lives.
func Listen(node *rosbridge.Node) (*Buffer, error) {
	type message struct{ Transforms []geom.TransformStamped }
	buffer := &Buffer{}
	var complain sync.Once
	follow := func(topic string, static bool) error {
		qos := transport.QoS{TransientLocal: true, Depth: 100}
		if !static {
			qos = transport.QoS{BestEffort: true, Depth: backlog, Slack: slack}
		}
		subscription, err := rosbridge.Subscribe(node, topic, "tf2_msgs/msg/TFMessage", qos, func(m message) {
			for _, t := range m.Transforms {
				if err := buffer.Add(t, static); err != nil {
					complain.Do(func() { node.Log().Warn("dropping bad transforms on "+topic, zap.Error(err)) })
				}
			}
		})
		if err == nil && !static {
			buffer.catchUp = subscription.CatchUp
		}
		return err
	}
	return buffer, errors.Join(follow("/tf", false), follow("/tf_static", true))
}
