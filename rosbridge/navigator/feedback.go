package navigator

import (
	"time"

	"go.uber.org/zap"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/bt/clock"
	"bt_executor/msgs"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/nav2"
)

// Below these, in m/s and m, no time of arrival is estimated.
const (
	crawl   = 0.01
	nearEnd = 0.1
)

// feedback is that of either action, in any distribution.
type feedback struct {
	CurrentPose                            geom.PoseStamped
	NavigationTime, EstimatedTimeRemaining time.Duration
	NumberOfRecoveries                     int16
	DistanceRemaining                      float32
	NumberOfPosesRemaining                 int16
	WaypointStatuses                       *msgs.List
	nav2.TrackingErrors
}

// progress makes a trip's feedback from its blackboard.
type progress struct {
	*trip
	goals, path, statuses, tracking, recoveries blackboard.Ref

	measured *msgs.Message // the path that line is
	line     geom.Line
	nearest  int
}

func newProgress(t *trip) *progress {
	board, nav := t.tree.Blackboard(), t.request.nav
	return &progress{
		trip: t, goals: board.Resolve(nav.goalKeyName.Get()), path: board.Resolve(nav.pathKey.Get()),
		statuses: board.Resolve(nav.statusesKey.Get()), tracking: board.Resolve(nav.trackingKeyName.Get()),
		recoveries: board.Resolve(nav2.RecoveriesKey),
	}
}

func (p *progress) publish() {
	robot, err := p.robot()
	if err != nil {
		if robot = (geom.PoseStamped{Pose: geom.Identity()}); p.profile.TransformsGoals {
			return
		}
	}
	recoveries, _ := p.recoveries.Peek().Int()
	remaining := p.remaining(robot.Pose.Position)
	f := feedback{
		CurrentPose: robot, NavigationTime: p.node.TreeClock().Now().Sub(p.request.began),
		NumberOfRecoveries: int16(recoveries), DistanceRemaining: float32(remaining),
	}
	if speed := p.odometry.Speed(); speed > crawl && remaining > nearEnd {
		f.EstimatedTimeRemaining = clock.Seconds(remaining / speed)
	}
	if p.request.nav.several {
		f.NumberOfPosesRemaining = int16(count(p.goals.Peek().Any()))
		f.WaypointStatuses, _ = p.statuses.Peek().Any().(*msgs.List)
	}
	if tracking, ok := p.tracking.Peek().Any().(*msgs.Message); ok {
		_ = tracking.To(&f.TrackingErrors) // another kind of message has none to report
	}
	p.request.Feedback(&f)
}

// count returns the number of goals in a list of poses or a nav_msgs/Goals.
func count(goals any) int {
	if m, ok := goals.(*msgs.Message); ok {
		goals, _ = m.Field("goals")
	}
	if list, ok := goals.(interface{ Len() int }); ok {
		return list.Len()
	}
	return 0
}

// remaining returns the length of the path ahead of the robot, or 0 while there
// is no path to the present goal.
func (p *progress) remaining(robot geom.Point) float64 {
	if m, _ := p.path.Peek().Any().(*msgs.Message); m != p.measured {
		var path geom.Path
		if m != nil {
			_ = m.To(&path) // another kind of message has no length
		}
		p.measured, p.line, p.nearest = m, geom.Measure(path), 0
	}
	from, to := 0, len(p.line.Poses)
	if to == 0 || p.run.PlanIsStale() {
		return 0
	}
	if window := p.request.nav.searchWindow.Get(); window > 0 {
		from, to = p.nearest, min(to, p.line.Ahead(p.nearest, window)+1)
	}
	p.nearest = p.line.Nearest(robot, from, to, p.nearest)
	return p.line.Remaining(p.nearest)
}

// treeLog is nav2_msgs/BehaviorTreeLog.
type treeLog struct {
	Timestamp time.Time
	EventLog  []statusChange
}

type statusChange struct {
	Timestamp                               time.Time
	NodeName, PreviousStatus, CurrentStatus string
	UID                                     uint16
}

// logChanges publishes the changes of status that each tick, and the final halt, make.
func (n *Navigator) logChanges(m *mission.Mission) mission.Hooks {
	var events []statusChange
	withIdle := n.params.logIdle.Get()
	m.Tree().Observe(func(node *bt.Node, from, to bt.Status) {
		if to != bt.Idle || withIdle {
			events = append(events, statusChange{n.node.Steady().Now(), node.Name(), from.String(), to.String(), uint16(node.UID())})
		}
	})
	flush := func() {
		if len(events) > 0 && n.treeLog.Matched() > 0 {
			if err := n.treeLog.Publish(treeLog{n.node.Now(), events}); err != nil {
				n.log.Warn("cannot publish behavior_tree_log", zap.Error(err))
			}
		}
		events = events[:0]
	}
	return mission.Hooks{AfterTick: func(bt.Status) { flush() }, Ended: func(mission.Outcome) { flush() }}
}
