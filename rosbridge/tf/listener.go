package tf

import (
	"errors"
	"sync"

	"go.uber.org/zap"

	"bt_executor/rosbridge"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/transport"
)

// Listen returns a buffer that follows /tf and /tf_static, as remapped, for as long as the node lives.
func Listen(node *rosbridge.Node) (*Buffer, error) {
	type message struct{ Transforms []geom.TransformStamped }
	buffer := &Buffer{}
	var complain sync.Once
	follow := func(topic string, static bool) error {
		qos := transport.QoS{TransientLocal: static, BestEffort: !static, Depth: 100}
		_, err := rosbridge.Subscribe(node, topic, "tf2_msgs/msg/TFMessage", qos, func(m message) {
			for _, t := range m.Transforms {
				if err := buffer.Add(t, static); err != nil {
					complain.Do(func() { node.Log().Warn("dropping bad transforms on "+topic, zap.Error(err)) })
				}
			}
		})
		return err
	}
	return buffer, errors.Join(follow("/tf", false), follow("/tf_static", true))
}
