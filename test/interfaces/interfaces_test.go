// Package interfaces_test runs the nodes for services, topics, parameters and transforms against rclpy.
package interfaces_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"bt_executor/test/rostest"
)

func TestEveryKindOfInterface(t *testing.T) {
	rostest.Each(t, rostest.All(), func(t *testing.T, w *rostest.World) {
		w.Python("testdata/peer.py").Await("ready")
		assert.Contains(t, w.Executor("run", "testdata/all.xml").Succeed(), "the peer heard speed 2.0")

		strict := w.Executor("run", w.File("strict.xml", `<root BTCPP_format="4"><BehaviorTree ID="Strict">
			<RosWaitForMessage type="sensor_msgs/msg/BatteryState" topic_name="battery" qos="reliable"/>
		</BehaviorTree></root>`))
		strict.Await("incompatible QoS: a publisher is best_effort")
	})
}
