package sim

import (
	"errors"
	"slices"
	"time"

	"bt_executor/bt/clock"
	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/geom"
)

// order holds the goal fields of all the actions; each goal fills those it has.
type order struct {
	Pose, Goal, Start      geom.PoseStamped
	Poses, Goals           any // a list of poses, or nav_msgs/Goals
	Viapoints              []geom.PoseStamped
	UseStart, UsePoses     bool
	StartID, GoalID        int
	Path                   geom.Path
	Target                 geom.Point
	TargetYaw, Speed, Time float64
	TimeAllowance          float64
}

// targets returns the poses to pass through, in order.
func (o order) targets() []geom.PoseStamped {
	for _, field := range []any{o.Poses, o.Goals} {
		if goals, ok := field.(*msgs.Message); ok {
			field, _ = goals.Field("goals")
		}
		var poses []geom.PoseStamped
		if list, ok := field.(*msgs.List); ok && list.To(&poses) == nil {
			return poses
		}
	}
	if o.Pose != (geom.PoseStamped{}) {
		return []geom.PoseStamped{o.Pose}
	}
	return append(o.Viapoints, o.Goal)
}

// report holds the feedback and result fields of all the actions.
type report struct {
	ErrorCode any
	ErrorMsg  string

	NavigationTime, TotalElapsedTime, EstimatedTimeRemaining, TimeLeft time.Duration

	CurrentPose                               geom.PoseStamped
	DistanceRemaining, DistanceToGoal, Speed  float64
	DistanceTraveled, AngularDistanceTraveled float64
	NumberOfPosesRemaining, CurrentWaypoint   int
	TrackingFeedback                          struct {
		RobotPose                                  geom.PoseStamped
		DistanceToGoal, RemainingPathLength, Speed float64
	}

	Path         geom.Path
	Route        route
	WasCompleted bool
}

// A task takes a goal dt seconds further, and reports whether it is over.
type task func(dt float64) (done bool, failed *fault)

// server is one of the actions that each robot serves.
type server struct {
	name, actionType string
	begin            func(*Robot, order, *report) task
	// navigator marks those that bt_navigator serves. They reject a goal off the map.
	navigator bool
}

var servers = []server{
	{"navigate_to_pose", "NavigateToPose", (*Robot).navigate, true},
	{"navigate_through_poses", "NavigateThroughPoses", (*Robot).navigate, true},
	{"follow_waypoints", "FollowWaypoints", (*Robot).navigate, false},
	{"compute_path_to_pose", "ComputePathToPose", (*Robot).computePath, false},
	{"compute_path_through_poses", "ComputePathThroughPoses", (*Robot).computePath, false},
	{"compute_route", "ComputeRoute", (*Robot).computeRoute, false},
	{"smooth_path", "SmoothPath", (*Robot).smoothPath, false},
	{"follow_path", "FollowPath", (*Robot).followPath, false},
	{"spin", "Spin", (*Robot).spin, false},
	{"backup", "BackUp", (*Robot).backUp, false},
	{"drive_on_heading", "DriveOnHeading", (*Robot).driveOnHeading, false},
	{"wait", "Wait", (*Robot).wait, false},
}

func (r *Robot) serveActions() error {
	for _, s := range servers {
		if s.navigator && r.sim.options.NoNavigator {
			continue
		}
		actionType, err := r.sim.node.Types().Action("nav2_msgs/action/" + s.actionType)
		if errors.Is(err, msgs.ErrUnknownType) && s.actionType == "ComputeRoute" {
			continue // early releases of Nav2 have no route server
		} else if err != nil {
			return err
		}
		err = r.sim.keep(action.NewServer(r.sim.node, action.ServerConfig{
			Name:    r.qualify(s.name),
			Type:    actionType.Name,
			Accept:  func(goal *msgs.Message) bool { return r.accept(s, goal) },
			Execute: func(goal *action.ServerGoal) { r.execute(s, actionType, goal) },
			Cancel:  r.cancel,
		}))
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Robot) accept(s server, goal *msgs.Message) bool {
	r.sim.mu.Lock()
	defer r.sim.mu.Unlock()
	r.received(s.name, goal)
	var o order
	if goal.To(&o) != nil {
		return false
	}
	return !s.navigator || !slices.ContainsFunc(o.targets(), func(p geom.PoseStamped) bool {
		pose, _ := r.onMap(p)
		return !r.sim.floor.Bounds.contains(pose.Position)
	})
}

// execute starts a goal. As in Nav2, it replaces the server's running goal, which is aborted.
func (r *Robot) execute(s server, actionType *msgs.Action, goal *action.ServerGoal) {
	r.sim.mu.Lock()
	defer r.sim.mu.Unlock()
	r.running = slices.DeleteFunc(r.running, func(old *job) bool {
		if old.action == s.name {
			old.abort(&fault{message: "pre-empted by a new goal"})
		}
		return old.action == s.name
	})
	var o order
	_ = goal.Goal().To(&o) // accept has read it
	j := &job{action: s.name, result: actionType.Result, goal: goal}
	j.task = s.begin(r, o, &j.report)
	if !j.advance(0) {
		r.running = append(r.running, j)
	}
}

func (r *Robot) cancel(goal *action.ServerGoal) {
	r.sim.mu.Lock()
	defer r.sim.mu.Unlock()
	r.running = slices.DeleteFunc(r.running, func(j *job) bool { return j.goal == goal })
	r.way = nil
	goal.Canceled(nil)
}

// job is a goal that a robot is working on.
type job struct {
	action string
	result *msgs.Type
	goal   *action.ServerGoal
	task   task
	report report
}

// advance takes the goal dt seconds further, and reports whether that ended it.
func (j *job) advance(dt float64) bool {
	j.report.TotalElapsedTime += clock.Seconds(dt)
	j.report.NavigationTime = j.report.TotalElapsedTime
	done, failed := j.task(dt)
	switch {
	case failed != nil:
		j.abort(failed)
	case done:
		j.goal.Succeed(&j.report)
	default:
		j.goal.Feedback(&j.report)
	}
	return done || failed != nil
}

func (j *job) abort(f *fault) {
	code, known := j.result.Constant(f.constant)
	if !known && f.constant != "" {
		code, _ = j.result.Constant("UNKNOWN")
	}
	j.goal.Abort(&report{ErrorCode: code, ErrorMsg: f.message})
}

// ended returns a task that is over at once.
func ended(failed *fault) task { return func(float64) (bool, *fault) { return true, failed } }
