package nav2

import (
	"fmt"
	"math"
	"slices"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/clock"
)

func conditionSpecs() []*bt.Spec {
	wouldHelp := func(id, server string, codes ...int32) *bt.Spec {
		return bt.Condition(id, fmt.Sprintf("Whether a recovery might cure this error of the %s: one of %v.", server, codes), errorCodes{fixed: codes})
	}
	return []*bt.Spec{
		bt.Condition("GoalUpdated", "Whether the goal has changed since this node's last tick, within one stretch of ticks.", goalUpdated{}),
		bt.Condition("GlobalUpdatedGoal", "Whether the goal has changed since this node's last tick, or this is its first.", globalUpdatedGoal{}),
		bt.Condition("PathExpiringTimer", "Whether a time has passed since the path changed or this node succeeded.", pathExpiringTimer{}),
		bt.Condition("TimeExpired", "Whether a time has passed since this node was reset or succeeded.", timeExpired{}),
		bt.Condition("InitialPoseReceived", "Whether the flag initial_pose_received is set.", initialPoseReceived{}),
		bt.Condition("IsWithinPathTrackingBounds", "Whether the robot is close enough to its path, or nothing says otherwise.", trackingBounds{}),
		bt.Condition("AreErrorCodesPresent", "Whether an error code is one of a list.", errorCodes{}),
		wouldHelp("WouldAControllerRecoveryHelp", "controller", 100, 104, 105, 106),
		wouldHelp("WouldAPlannerRecoveryHelp", "planner", 200, 207, 208, 300, 307, 308),
		wouldHelp("WouldARouteRecoveryHelp", "route server", 400, 404, 405),
		wouldHelp("WouldASmootherRecoveryHelp", "smoother", 500, 502, 503, 504),
	}
}

const sameGoal = "the goal has not changed"

// goalUpdated keeps its snapshot while it is ticked on every tick of the tree. A
// reactive parent resets it on each of them, and in Nav2 that hides every change.
type goalUpdated struct {
	goalWatch

	nextTick uint64
}

func (g *goalUpdated) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	tick := n.Tree().Ticks()
	watching := !fresh(n) || tick < g.nextTick
	g.nextTick = tick + 2
	return verdict(n, &in, g.changed(&in) && watching, sameGoal)
}

type globalUpdatedGoal struct {
	goalWatch

	ticked bool
}

func (g *globalUpdatedGoal) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	updated := g.changed(&in) || !g.ticked
	g.ticked = true
	return verdict(n, &in, updated, sameGoal)
}

// timer is a condition that succeeds once each period.
type timer struct {
	Period bt.In[float64] `port:"seconds" default:"1" doc:"The time, in seconds."`

	since time.Duration
}

func (t *timer) expired(n *bt.Node, in *inputs, restart bool) (bt.Status, error) {
	now := n.Tree().Now()
	expired := now-t.since >= clock.Seconds(read(in, &t.Period)) && !restart
	if expired || restart {
		t.since = now
	}
	return verdict(n, in, expired, "the time has not passed")
}

type timeExpired struct{ timer }

func (t *timeExpired) Tick(n *bt.Node) (bt.Status, error) { return t.expired(n, &inputs{}, fresh(n)) }

type pathExpiringTimer struct {
	timer
	Path bt.In[any] `port:"path" doc:"The path whose age counts."`

	path   watch
	ticked bool
}

func (p *pathExpiringTimer) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	restart := p.path.changed(read(&in, &p.Path)) || !p.ticked
	p.ticked = true
	return p.expired(n, &in, restart)
}

type initialPoseReceived struct {
	Received bt.In[bool] `port:"initial_pose_received" doc:"The flag; by default the key of this name."`
}

func (p *initialPoseReceived) Init(c *bt.Config) error {
	orKey(c, &p.Received, InitialPoseKey)
	return nil
}

func (p *initialPoseReceived) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	return verdict(n, &in, read(&in, &p.Received), "no initial pose has been received")
}

// TrackingErrors is the part of nav2_msgs/TrackingFeedback that says how far the robot has strayed.
type TrackingErrors struct{ PositionTrackingError, HeadingTrackingError float64 }

type trackingBounds struct {
	Left     bt.In[float64]       `port:"max_error_left" default:"0.5" doc:"Metres to the left of the path."`
	Right    bt.In[float64]       `port:"max_error_right" default:"0.5" doc:"Metres to the right of the path."`
	Heading  bt.In[float64]       `port:"max_error_heading" default:"3.14" doc:"Radians off the path's heading."`
	Feedback view[TrackingErrors] `port:"tracking_feedback" doc:"As FollowPath writes it."`
}

func (t *trackingBounds) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	off := t.Feedback.read(&in)
	within := off.PositionTrackingError <= math.Abs(read(&in, &t.Left)) &&
		-off.PositionTrackingError <= math.Abs(read(&in, &t.Right)) &&
		math.Abs(off.HeadingTrackingError) <= math.Abs(read(&in, &t.Heading))
	return verdict(n, &in, within, "the robot has strayed from its path")
}

type errorCodes struct {
	Code  bt.In[uint16]  `port:"error_code" doc:"The code to test."`
	Codes bt.In[[]int32] `port:"error_codes_to_check" doc:"The codes to look for, as 1;2;3. Only AreErrorCodesPresent reads it."`

	fixed []int32
	run   *Run
	// The reason is built again only for other trouble.
	trouble, reason string
}

func (e *errorCodes) Init(c *bt.Config) error {
	e.run = RunOf(c.Tree())
	return nil
}

func (e *errorCodes) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	codes, reason := e.fixed, "no recovery would help"
	if codes == nil {
		codes, reason = read(&in, &e.Codes), "the error code is none of those listed"
	}
	if e.reason == "" || e.trouble != e.run.trouble {
		e.trouble, e.reason = e.run.trouble, e.run.explain(reason)
	}
	return verdict(n, &in, slices.Contains(codes, int32(read(&in, &e.Code))), e.reason)
}
