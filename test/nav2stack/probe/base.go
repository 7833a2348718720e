package probe

import (
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"bt_executor/rosbridge"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/transport"
)

const (
	basePeriod = time.Second / 30
	// commandLife is how long the base obeys a velocity command.
	commandLife = 500 * time.Millisecond
)

// base is a differential drive: it follows cmd_vel, and publishes odom and
// map → odom → base_link.
type base struct {
	mu        sync.Mutex
	pose      geom.Pose
	command   geom.Twist
	commanded time.Time
}

type transforms struct{ Transforms []geom.TransformStamped }

type odometry struct {
	Header       geom.Header
	ChildFrameID string
	Pose         struct{ Pose geom.Pose }
	Twist        struct{ Twist geom.Twist }
}

func newBase(node *rosbridge.Node) (*base, error) {
	b := &base{pose: geom.Planar(1, 1, 0)}
	tf, err1 := rosbridge.NewPublisher[transforms](node, "tf", "tf2_msgs/msg/TFMessage", transport.QoS{Depth: 100})
	odom, err2 := rosbridge.NewPublisher[odometry](node, "odom", "nav_msgs/msg/Odometry", transport.QoS{Depth: 10})
	_, err3 := rosbridge.Subscribe(node, "cmd_vel", "geometry_msgs/msg/Twist", transport.QoS{Depth: 1}, func(command geom.Twist) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.command, b.commanded = command, time.Now()
	})
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, err
	}
	go func() {
		for range time.Tick(basePeriod) {
			o := b.step()
			err := errors.Join(odom.Publish(o), tf.Publish(transforms{[]geom.TransformStamped{
				{Header: geom.Header{Stamp: o.Header.Stamp, FrameID: "map"}, ChildFrameID: "odom", Transform: geom.Identity().Transform()},
				{Header: o.Header, ChildFrameID: o.ChildFrameID, Transform: o.Pose.Pose.Transform()},
			}}))
			if err != nil {
				node.Log().Error("cannot publish the base's pose", zap.Error(err))
			}
		}
	}()
	return b, nil
}

func (b *base) step() odometry {
	b.mu.Lock()
	defer b.mu.Unlock()
	o := odometry{Header: geom.Header{Stamp: time.Now(), FrameID: "odom"}, ChildFrameID: "base_link"}
	if time.Since(b.commanded) < commandLife {
		dt := basePeriod.Seconds()
		b.pose = b.pose.Compose(geom.Planar(b.command.Linear.X*dt, 0, b.command.Angular.Z*dt))
		o.Twist.Twist = b.command
	}
	o.Pose.Pose = b.pose
	return o
}

func (b *base) place(at geom.Pose) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pose, b.command = at, geom.Twist{}
}

func (b *base) position() geom.Point {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.pose.Position
}
