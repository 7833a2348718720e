package nav2

import (
	"cmp"
	"errors"
	"math"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/clock"
	"bt_executor/rosbridge/geom"
)

// whereaboutsSpecs are the nodes that ask where the robot is and how it moves.
func whereaboutsSpecs(lib *library) []*bt.Spec {
	finder := lib.robotFinder()
	const stopped = "Fails if the robot is moving, and succeeds once it has been still for a time."
	return []*bt.Spec{
		bt.Action("GetCurrentPose", "Looks up the robot's pose.", currentPose{robotFinder: finder}),
		bt.Condition("DistanceTraveled", "Whether the robot has moved a distance since this node was reset or succeeded.", distanceTraveled{robotFinder: finder}),
		bt.Condition("GoalReached", "Whether the robot is within the parameter goal_reached_tol of a goal.", goalReached{robotFinder: finder}),
		bt.Condition("IsGoalNearby", "Whether little of a path lies ahead of the robot.", goalNearby{robotFinder: finder}),
		bt.Condition("ArePosesNear", "Whether two poses are close in the plane.", posesNear{locator: finder.locator}),
		bt.Condition("TransformAvailable", "Whether two frames have ever been linked.", transformAvailable{locator: finder.locator}),
		bt.Condition("IsStuck", "Whether the robot has just braked harder than it can.", isStuck{speedometer{lib: lib}}),
		bt.Condition("IsStopped", stopped, stopCheck{speedometer: speedometer{lib: lib}}),
		bt.Action("CheckStopStatus", stopped, stopCheck{speedometer: speedometer{lib: lib}}),
	}
}

type currentPose struct {
	robotFinder
	Pose bt.Out[any] `port:"current_pose" doc:"The robot's pose in the global frame."`
}

func (c *currentPose) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	robot, err := c.robot(n, &in, "")
	if err != nil || in.err != nil {
		return lost(n, &in, err)
	}
	return bt.Success, c.lib.write(&c.Pose, carrier{message: poseType}, robot)
}

type distanceTraveled struct {
	Distance bt.In[float64] `port:"distance" default:"1" doc:"Metres in a straight line."`
	robotFinder

	from  geom.Point
	known bool
}

func (d *distanceTraveled) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	d.known = d.known && !fresh(n)
	robot, err := d.robot(n, &in, "")
	if err != nil {
		return lost(n, &in, err)
	}
	far := d.known && d.from.Distance(robot.Pose.Position) >= read(&in, &d.Distance)
	if far || !d.known {
		d.from, d.known = robot.Pose.Position, true
	}
	return verdict(n, &in, far, "the robot has not gone far enough")
}

type goalReached struct {
	Goal poseIn `port:"goal" doc:"The goal."`
	robotFinder
}

func (g *goalReached) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	goal := g.Goal.read(&in)
	if !g.Goal.given() {
		return verdict(n, &in, false, "there is no goal")
	}
	robot, err := g.robotNear(n, &in, goal)
	if err != nil {
		return lost(n, &in, err)
	}
	return verdict(n, &in, robot.Distance(goal.Pose.Position) <= g.lib.settings.GoalReachedTolerance, "the robot is not at the goal")
}

type goalNearby struct {
	Path      pathIn         `port:"path" doc:"The path being followed."`
	Threshold bt.In[float64] `port:"proximity_threshold" default:"1" doc:"What is left must be shorter than this, in metres."`
	Search    bt.In[float64] `port:"max_robot_pose_search_dist" default:"-1" doc:"How far on from the last match to look for the robot; negative is the whole path."`
	robotFinder

	progress progress
}

func (g *goalNearby) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	way := g.Path.read(&in)
	if len(way.Poses) == 0 {
		return verdict(n, &in, false, "the path is empty")
	}
	robot, err := g.robot(n, &in, way.Header.FrameID)
	if err != nil {
		return lost(n, &in, err)
	}
	nearest := g.progress.advance(way, robot.Pose, read(&in, &g.Search), 0)
	return verdict(n, &in, way.Remaining(nearest) < read(&in, &g.Threshold), "the goal is not near")
}

type posesNear struct {
	Reference   poseIn         `port:"ref_pose" doc:"One pose."`
	Target      poseIn         `port:"target_pose" doc:"The other."`
	GlobalFrame bt.In[string]  `port:"global_frame" doc:"Where poses in different frames are compared; by default the parameter of this name."`
	Tolerance   bt.In[float64] `port:"tolerance" default:"0.5" doc:"In metres."`
	locator
}

func (p *posesNear) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	poses := [...]geom.PoseStamped{*p.Reference.read(&in), *p.Target.read(&in)}
	if !p.Reference.given() || !p.Target.given() {
		return verdict(n, &in, false, "it needs both poses")
	}
	if poses[0].Header.FrameID != poses[1].Header.FrameID {
		frame := cmp.Or(read(&in, &p.GlobalFrame), p.lib.settings.GlobalFrame)
		for i := range poses {
			var err error
			if poses[i], err = p.transform(n, poses[i], frame); err != nil {
				return lost(n, &in, err)
			}
		}
	}
	return verdict(n, &in, poses[0].Pose.Position.Distance(poses[1].Pose.Position) <= read(&in, &p.Tolerance), "the poses are apart")
}

type transformAvailable struct {
	Child  bt.In[string] `port:"child,required" doc:"One frame."`
	Parent bt.In[string] `port:"parent,required" doc:"The other."`
	locator

	found [2]string
}

func (t *transformAvailable) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	frames := [2]string{read(&in, &t.Child), read(&in, &t.Parent)}
	if frames[0] == "" || frames[1] == "" {
		return bt.Failure, cmp.Or(in.err, errors.New("child and parent must both name a frame"))
	}
	if frames != t.found {
		if _, err := t.buffer.Lookup(frames[0], frames[1], time.Time{}); err != nil {
			return lost(n, &in, err)
		}
		t.found = frames
	}
	return bt.Success, nil
}

// speedometer is the part of a node that reads odometry.
type speedometer struct {
	lib      *library
	odometry *Odometry
}

func (s *speedometer) Init(*bt.Config) (err error) {
	s.odometry, err = s.lib.odometry()
	return err
}

// hardestBraking is in m/s². Anything harder is taken for a collision.
const hardestBraking = -10

type isStuck struct{ speedometer }

func (s *isStuck) Tick(n *bt.Node) (bt.Status, error) {
	return verdict(n, &inputs{}, s.odometry.acceleration() < hardestBraking, "the robot is free")
}

type stopCheck struct {
	Threshold bt.In[float64] `port:"velocity_threshold" default:"0.01" doc:"The robot moves if vx, vy or wz reaches this."`
	Duration  bt.In[float64] `port:"duration_stopped" default:"1000" doc:"How long it must be still, in milliseconds."`
	speedometer

	since time.Duration
}

func (s *stopCheck) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	if n.Status() != bt.Running {
		s.since = n.Tree().Now()
	}
	twist, duration := s.odometry.twist(), clock.Seconds(read(&in, &s.Duration)/1000)
	still := max(math.Abs(twist.Linear.X), math.Abs(twist.Linear.Y), math.Abs(twist.Angular.Z)) < read(&in, &s.Threshold)
	if still && n.Tree().Now()-s.since <= duration {
		return bt.Running, in.err
	}
	return verdict(n, &in, still, "the robot is moving")
}

func (*stopCheck) Halt(*bt.Node) {}
