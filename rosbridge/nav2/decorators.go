package nav2

import (
	"errors"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/clock"
	"bt_executor/rosbridge/geom"
)

func decoratorSpecs(lib *library) []*bt.Spec {
	return []*bt.Spec{
		bt.Decorator("RateController", "Runs its child at a rate, and is RUNNING in between.", rateController{}),
		bt.Decorator("DistanceController", "Runs its child each time the robot has moved a distance, and is RUNNING in between.",
			distanceController{robotFinder: lib.robotFinder()}),
		bt.Decorator("SpeedController", "Runs its child at a rate that follows the robot's speed, and is RUNNING in between.",
			speedController{lib: lib}),
		bt.Decorator("GoalUpdatedController", "Runs its child at first and when the goal changes, and is RUNNING in between.",
			goalUpdatedController{}),
		bt.Decorator("PathLongerOnApproach", "Succeeds, unless the path has grown much longer near the goal: then it runs its child.",
			pathLongerOnApproach{}),
		bt.Decorator("SingleTrigger", "Runs its child once, and then fails until it is reset.", singleTrigger{}),
	}
}

// fresh reports whether a node's parent has reset it since its last tick.
func fresh(n *bt.Node) bool { return n.Status() == bt.Idle }

// gate ticks a decorator's child if the node is fresh, the child is running or it is due.
func gate(n *bt.Node, due bool) bt.Status {
	if due || fresh(n) || n.Child().Status() == bt.Running {
		return n.Child().Tick()
	}
	return bt.Running
}

type rateController struct {
	Hertz bt.In[float64] `port:"hz" default:"10" doc:"How many times a second, counted from the child's last success."`

	period, since time.Duration
}

func (r *rateController) Tick(n *bt.Node) (bt.Status, error) {
	now := n.Tree().Now()
	if fresh(n) {
		hertz, err := optional(&r.Hertz, 1)
		if err != nil {
			return bt.Failure, err
		}
		r.period, r.since = clock.Seconds(1/hertz), now
	}
	status := gate(n, now-r.since >= r.period)
	if status == bt.Success {
		r.since = n.Tree().Now()
	}
	if n.Child().Status() == bt.Idle {
		n.WakeAt(r.since + r.period)
	}
	return status, nil
}

func (*rateController) Rests(*bt.Node) bool { return true }

type distanceController struct {
	Distance bt.In[float64] `port:"distance" default:"1" doc:"Metres in a straight line from where the child last succeeded."`
	robotFinder

	from geom.Point
}

func (d *distanceController) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	distance := read(&in, &d.Distance)
	robot, err := d.robot(n, &in, "")
	if err != nil || in.err != nil {
		return lost(n, &in, err)
	}
	status := gate(n, d.from.Distance(robot.Pose.Position) >= distance)
	if fresh(n) || status == bt.Success {
		d.from = robot.Pose.Position
	}
	return status, nil
}

type speedController struct {
	MinRate  bt.In[float64] `port:"min_rate" default:"0.1" doc:"Times a second, at min_speed and below."`
	MaxRate  bt.In[float64] `port:"max_rate" default:"1" doc:"Times a second, at max_speed and above."`
	MinSpeed bt.In[float64] `port:"min_speed" default:"0" doc:"In metres a second."`
	MaxSpeed bt.In[float64] `port:"max_speed" default:"0.5" doc:"In metres a second."`
	goalWatch

	lib           *library
	odometry      *Odometry
	period, since time.Duration
}

var errRate = errors.New("min_rate and max_rate must be above 0")

func (s *speedController) Init(c *bt.Config) (err error) {
	for _, port := range []*bt.In[float64]{&s.MinRate, &s.MaxRate} {
		if rate, err := port.Get(); err == nil && rate <= 0 {
			return errRate
		}
	}
	s.odometry, err = s.lib.odometry()
	return errors.Join(err, s.goalWatch.Init(c))
}

func (s *speedController) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	minRate, maxRate := read(&in, &s.MinRate), read(&in, &s.MaxRate)
	minSpeed, maxSpeed := read(&in, &s.MinSpeed), read(&in, &s.MaxSpeed)
	restart := s.changed(&in) || fresh(n)
	if minRate <= 0 || maxRate <= 0 {
		in.check(errRate)
	}
	if in.err != nil {
		return bt.Failure, in.err
	}
	now := n.Tree().Now()
	due := restart || now-s.since >= s.period
	if due {
		rate := maxRate
		if speed := s.odometry.Speed(); !restart && speed < maxSpeed {
			rate = max(minRate, minRate+(maxRate-minRate)*(speed-minSpeed)/(maxSpeed-minSpeed))
		}
		s.period, s.since = clock.Seconds(1/rate), now
	}
	return gate(n, due), nil
}

type goalUpdatedController struct {
	goalWatch

	pending bool // the goal changed after the child began
}

func (g *goalUpdatedController) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	g.pending = g.changed(&in) || g.pending
	if in.err != nil {
		return bt.Failure, in.err
	}
	// A child that is at work on the old goal is run again for the new one.
	due := g.pending && n.Child().Status() != bt.Running
	g.pending = g.pending && !due
	return gate(n, due), nil
}

type pathLongerOnApproach struct {
	Path      pathIn         `port:"path" doc:"The path that is replanned."`
	Proximity bt.In[float64] `port:"prox_len" default:"3" doc:"The old path must be shorter than this, in metres."`
	Factor    bt.In[float64] `port:"length_factor" default:"2" doc:"The new path must be more than this many times as long."`

	old path
}

func (p *pathLongerOnApproach) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	now, proximity, factor := p.Path.read(&in), read(&in, &p.Proximity), read(&in, &p.Factor)
	status := bt.Success
	before, after := p.old.Poses, now.Poses
	if len(before) > 0 && len(after) > 0 && len(before) != len(after) && before[len(before)-1].Pose == after[len(after)-1].Pose &&
		p.old.Remaining(0) < proximity && now.Remaining(0) > factor*p.old.Remaining(0) {
		status = n.Child().Tick()
	}
	if status.Done() {
		p.old = *now
	}
	return status, in.err
}

type singleTrigger struct{ spent bool }

func (s *singleTrigger) Tick(n *bt.Node) (bt.Status, error) {
	if s.spent && !fresh(n) {
		return n.Fail("its child has already run")
	}
	status := n.Child().Tick()
	s.spent = status.Done()
	return status, nil
}
