package nav2

import (
	"cmp"
	"time"

	"bt_executor/bt"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/tf"
)

// transformPoll is how often a transform that is waited for is tried.
const transformPoll = 2 * time.Millisecond

// AwaitTransform calls lookup until it succeeds or limit has been spent in pause.
func AwaitTransform(limit time.Duration, pause func(time.Duration), lookup func() (geom.PoseStamped, error)) (geom.PoseStamped, error) {
	for waited := time.Duration(0); ; waited += transformPoll {
		if pose, err := lookup(); err == nil || waited >= limit {
			return pose, err
		}
		pause(transformPoll)
	}
}

// locator is the part of a node that looks up transforms. Like Nav2's nodes it
// waits for one within the tick.
type locator struct {
	lib       *library
	buffer    *tf.Buffer
	tolerance time.Duration
}

func (lc *locator) Init(*bt.Config) (err error) {
	lc.tolerance = lc.lib.settings.TransformTolerance
	lc.buffer, err = lc.lib.transforms()
	return err
}

// transform returns p in a frame, as the frames stood at p's stamp.
func (lc *locator) transform(n *bt.Node, p geom.PoseStamped, frame string) (geom.PoseStamped, error) {
	if moved, err := lc.buffer.Transform(p, frame); err == nil {
		return moved, nil
	}
	return AwaitTransform(max(lc.tolerance, lc.lib.discoveryLeft()),
		func(d time.Duration) { n.Await(func() bool { return false }, d) },
		func() (geom.PoseStamped, error) { return lc.buffer.Transform(p, frame) })
}

// locate returns the latest pose of the robot's base in a frame.
func (lc *locator) locate(n *bt.Node, base, frame string) (geom.PoseStamped, error) {
	return lc.transform(n, geom.PoseStamped{Header: geom.Header{FrameID: base}, Pose: geom.Identity()}, frame)
}

// robotFinder is a locator with the ports that name the frames.
type robotFinder struct {
	GlobalFrame bt.In[string] `port:"global_frame" doc:"The frame to navigate in; by default the parameter of this name."`
	BaseFrame   bt.In[string] `port:"robot_base_frame" doc:"The robot's frame; by default the parameter of this name."`

	locator
}

func (lib *library) robotFinder() robotFinder { return robotFinder{locator: locator{lib: lib}} }

// robot returns the robot's pose in a frame, which for "" is the global one.
func (f *robotFinder) robot(n *bt.Node, in *inputs, frame string) (geom.PoseStamped, error) {
	s := &f.lib.settings
	return f.locate(n, cmp.Or(read(in, &f.BaseFrame), s.RobotBaseFrame), cmp.Or(frame, read(in, &f.GlobalFrame), s.GlobalFrame))
}

// robotNear returns the robot's position, to be compared with a goal's.
func (f *robotFinder) robotNear(n *bt.Node, in *inputs, goal *geom.PoseStamped) (geom.Point, error) {
	frame := goal.Header.FrameID
	if f.lib.profile.measuresInGlobalFrame {
		frame = ""
	}
	pose, err := f.robot(n, in, frame)
	return pose.Pose.Position, err
}

// lost fails a node that could not find a pose, unless its inputs were at fault.
func lost(n *bt.Node, in *inputs, err error) (bt.Status, error) {
	if in.err != nil {
		return bt.Failure, in.err
	}
	return n.Fail("no transform: " + err.Error())
}

// verdict is the result of a test, with the reason for its failure.
func verdict(n *bt.Node, in *inputs, holds bool, otherwise string) (bt.Status, error) {
	if holds || in.err != nil {
		return bt.Success, in.err
	}
	return n.Fail(otherwise)
}
