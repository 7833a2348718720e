package sim

import (
	"errors"

	"go.uber.org/zap"

	"bt_executor/rosbridge"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/transport"
)

type odometry struct {
	Header       geom.Header
	ChildFrameID string
	Pose         struct{ Pose geom.Pose }
	Twist        struct{ Twist geom.Twist }
}

type transforms struct{ Transforms []geom.TransformStamped }

// sensors is what a robot publishes at every step.
type sensors struct {
	odom    *rosbridge.Publisher[odometry]
	tf      *rosbridge.Publisher[transforms]
	battery *rosbridge.Publisher[batteryState]
}

func (r *Robot) advertise() (err error) {
	node, qos := r.sim.node, transport.QoS{Depth: 10}
	r.sensors.odom, err = rosbridge.NewPublisher[odometry](node, r.qualify("odom"), "nav_msgs/msg/Odometry", qos)
	if err := r.sim.keep(r.sensors.odom, err); err != nil {
		return err
	}
	r.sensors.battery, err = rosbridge.NewPublisher[batteryState](node, r.qualify("battery_status"), "sensor_msgs/msg/BatteryState", qos)
	if err := r.sim.keep(r.sensors.battery, err); err != nil {
		return err
	}
	// The node's own robot uses /tf, as a real one does unless it is remapped.
	r.sensors.tf, err = rosbridge.NewPublisher[transforms](node, r.qualify("/tf"), "tf2_msgs/msg/TFMessage", qos)
	return r.sim.keep(r.sensors.tf, err)
}

func (r *Robot) publish() {
	var err error
	if r.sensors.odom.Matched() > 0 {
		odom := odometry{Header: r.header(odomFrame), ChildFrameID: baseFrame}
		odom.Pose.Pose, odom.Twist.Twist = r.pose, r.twist
		err = r.sensors.odom.Publish(odom)
	}
	if r.sensors.battery.Matched() > 0 {
		err = errors.Join(err, r.sensors.battery.Publish(r.battery.state()))
	}
	if r.sensors.tf.Matched() > 0 {
		err = errors.Join(err, r.sensors.tf.Publish(transforms{[]geom.TransformStamped{
			{Header: r.header(mapFrame), ChildFrameID: odomFrame, Transform: geom.Identity().Transform()},
			{Header: r.header(odomFrame), ChildFrameID: baseFrame, Transform: r.pose.Transform()},
		}}))
	}
	if err != nil {
		r.sim.node.Log().Debug("a simulated robot cannot publish", zap.Error(err))
	}
}
