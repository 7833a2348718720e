package nodes

import (
	"errors"
	"fmt"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/value"
	"bt_executor/msgs"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/ports"
	"bt_executor/rosbridge/tf"
)

// defaultTransformAge is tf2's cache time: what is older comes from a publisher that has stopped.
const defaultTransformAge = 10 * time.Second

func lookupTransformSpec(env *Env) *bt.Spec {
	pose := outputPort("pose", nil, "Where the source frame is in the target frame, as a PoseStamped. pose.a.b gives one field.")
	return &bt.Spec{
		ID: "RosLookupTransform", Kind: bt.KindAction,
		Doc: "Looks up the latest transform between two frames, and runs until it is known.",
		Ports: []bt.Port{
			{Name: "target_frame", Type: value.StringType, Default: "map", Doc: "The frame to give the pose in."},
			{Name: "source_frame", Type: value.StringType, Default: "base_link", Doc: "The frame whose pose is wanted."},
			pose, outputPort("yaw", value.RealType, "The pose's heading, in radians."),
			msecPort("max_age_msec", "Take no transform whose stamp is older than this. Default: 10000. Static ones have no age."),
			msecPort("wait_msec", "How long to wait for the transform. Default: the parameter server_wait_timeout."),
			errorPort,
		},
		OpenPorts: ports.Open(pose),
		New: func(c *bt.Config) (bt.Behavior, error) {
			poseType, typeErr := env.Node.Types().Message("geometry_msgs/msg/PoseStamped")
			buffer, err := env.TF()
			if err = errors.Join(typeErr, err); err != nil {
				return nil, err
			}
			l := &lookupTransform{
				verdict: bindVerdict(c, env), env: env, buffer: buffer, poseType: poseType,
				target: bt.Input[string](c, "target_frame"), source: bt.Input[string](c, "source_frame"),
				maxAge: bt.Input[int64](c, "max_age_msec"), wait: bt.Input[int64](c, "wait_msec"),
				yaw: bt.Output[float64](c, "yaw"),
			}
			l.pose.BindAll(c, pose.Name, poseType)
			return l, nil
		},
	}
}

type lookupTransform struct {
	settling
	verdict
	env            *Env
	buffer         *tf.Buffer
	poseType       *msgs.Type
	target, source *bt.In[string]
	maxAge, wait   *bt.In[int64]
	pose           ports.Outputs
	yaw            *bt.Out[float64]

	started time.Time
	found   geom.PoseStamped
	message *msgs.Message // of found
}

func (l *lookupTransform) Tick(n *bt.Node) (bt.Status, error) {
	target, targetErr := l.target.Get()
	source, sourceErr := l.source.Get()
	maxAge, ageErr := msec(l.maxAge, defaultTransformAge)
	wait, waitErr := msec(l.wait, l.env.Discovery)
	if err := errors.Join(targetErr, sourceErr, ageErr, waitErr); err != nil {
		return l.unready(n, err)
	}
	now := l.env.Node.Steady().Now()
	if n.Status() != bt.Running {
		l.started = now
	}
	found, err := l.buffer.Lookup(target, source, time.Time{})
	if stamp := found.Header.Stamp; err == nil && !stamp.IsZero() {
		if age := l.env.Node.Now().Sub(stamp); age > maxAge {
			err = fmt.Errorf("its stamp is %v old (do both sides agree on use_sim_time?)", age.Round(time.Second/10))
		}
	}
	switch {
	case err == nil:
		if err := l.write(found); err != nil {
			return bt.Failure, err
		}
		return l.succeed()
	case now.Sub(l.started) < wait:
		return bt.Running, nil
	}
	return l.fail(n, fmt.Sprintf("no transform from %s to %s: %v", source, target, err))
}

func (l *lookupTransform) write(found geom.PoseStamped) (err error) {
	if l.pose.Any() && found != l.found {
		if l.message, err = l.poseType.From(found); err != nil {
			return err
		}
		l.found = found
	}
	return errors.Join(l.pose.Write(l.message), l.yaw.Set(found.Pose.Orientation.Yaw()))
}
