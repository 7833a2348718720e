package sim

import (
	"math"

	"bt_executor/bt/clock"
	"bt_executor/rosbridge/geom"
)

const (
	cruiseSpeed = 2.0 // m/s
	turnSpeed   = 2.0 // rad/s
)

func (r *Robot) navigate(o order, out *report) task {
	targets := o.targets()
	for i := range targets { // a goal relative to the robot is relative to where it stands now
		if pose, failed := r.onMap(targets[i]); failed == nil {
			targets[i] = geom.PoseStamped{Pose: pose}
		}
	}
	var drive task
	return func(dt float64) (bool, *fault) {
		for out.CurrentWaypoint < len(targets) {
			if drive == nil {
				way, failed := r.planThrough(r.pose, targets[out.CurrentWaypoint:][:1])
				if failed != nil {
					return true, failed
				}
				drive = r.drive(way, out)
			}
			out.NumberOfPosesRemaining = len(targets) - out.CurrentWaypoint
			if done, failed := drive(dt); !done || failed != nil {
				return done, failed
			}
			drive, dt = nil, 0
			out.CurrentWaypoint++
		}
		return true, nil
	}
}

func (r *Robot) followPath(o order, out *report) task {
	nearest := geom.Nearest(o.Path.Poses, r.pose.Position)
	if nearest < 0 {
		return ended(&fault{"INVALID_PATH", "the path is empty"})
	}
	return r.driveByStages(o.Path.Poses[nearest:], out)
}

// stagePause is in seconds. Nav2's trees tick a waypoint off only if the robot is
// near it when they replan, every 3 s, and send a robot as fast as this one back.
const stagePause = 3.2

// driveByStages is drive with a pause wherever one planned leg meets the next.
func (r *Robot) driveByStages(way []geom.PoseStamped, out *report) task {
	join := 2
	for join < len(way) && way[join].Pose.Position != way[join-1].Pose.Position {
		join++
	}
	if join >= len(way) {
		return r.drive(way, out)
	}
	stage, pause := r.drive(way[:join], out), stagePause
	return func(dt float64) (bool, *fault) {
		done, failed := stage(dt)
		if !done || failed != nil || pause <= 0 {
			return done, failed
		}
		if pause -= dt; pause <= 0 {
			stage = r.driveByStages(way[join:], out)
		}
		return false, nil
	}
}

// drive follows a way to its last pose.
func (r *Robot) drive(way []geom.PoseStamped, out *report) task {
	return func(dt float64) (bool, *fault) {
		for reach := cruiseSpeed * dt; len(way) > 0; way = way[1:] {
			here, next := r.pose.Position, way[0].Pose
			if r.stuck > 0 || !r.sim.floor.clear(here, next.Position) {
				return true, &fault{"FAILED_TO_MAKE_PROGRESS", "the robot is blocked"}
			}
			gap := here.Distance(next.Position)
			if gap > reach {
				r.pose = geom.Pose{Position: here.Lerp(next.Position, reach/gap), Orientation: geom.FromYaw(here.Heading(next.Position))}
				r.way = way
				out.progress(r.stampedPose(), gap-reach+geom.Length(way))
				return false, nil
			}
			reach -= gap
			r.pose = geom.Planar(next.Position.X, next.Position.Y, next.Orientation.Yaw())
		}
		return true, nil
	}
}

func (out *report) progress(at geom.PoseStamped, left float64) {
	out.CurrentPose, out.EstimatedTimeRemaining = at, clock.Seconds(left/cruiseSpeed)
	out.DistanceRemaining, out.DistanceToGoal, out.Speed = left, left, cruiseSpeed
	tracking := &out.TrackingFeedback
	tracking.RobotPose, tracking.DistanceToGoal, tracking.RemainingPathLength, tracking.Speed = at, left, left, cruiseSpeed
}

func (r *Robot) spin(o order, out *report) task {
	return r.behavior(o, out, math.Abs(o.TargetYaw), turnSpeed, func(by float64) *fault {
		r.pose = r.pose.Compose(geom.Planar(0, 0, math.Copysign(by, o.TargetYaw)))
		out.AngularDistanceTraveled += by
		return nil
	})
}

func (r *Robot) backUp(o order, out *report) task {
	o.Target.X = -math.Abs(o.Target.X)
	return r.driveOnHeading(o, out)
}

func (r *Robot) driveOnHeading(o order, out *report) task {
	return r.behavior(o, out, math.Abs(o.Target.X), math.Abs(o.Speed), func(by float64) *fault {
		next := r.pose.Compose(geom.Planar(math.Copysign(by, o.Target.X), 0, 0))
		if !r.sim.floor.clear(r.pose.Position, next.Position) {
			return &fault{"COLLISION_AHEAD", "there is an obstacle ahead"}
		}
		r.pose = next
		out.DistanceTraveled += by
		return nil
	})
}

func (r *Robot) wait(o order, out *report) task {
	out.TimeLeft = clock.Seconds(o.Time)
	return r.behavior(o, out, o.Time, 1, func(by float64) *fault {
		out.TimeLeft -= clock.Seconds(by)
		return nil
	})
}

// behavior does an amount of something at a rate, within the goal's time allowance.
func (r *Robot) behavior(o order, out *report, left, rate float64, do func(by float64) *fault) task {
	if math.IsNaN(left + rate) {
		return ended(&fault{"INVALID_INPUT", "the goal is not a number"})
	}
	return func(dt float64) (bool, *fault) {
		by := min(left, rate*dt)
		if failed := do(by); failed != nil {
			return true, failed
		}
		if left -= by; left <= 0 {
			r.recovered()
			return true, nil
		}
		if o.TimeAllowance > 0 && out.TotalElapsedTime.Seconds() > o.TimeAllowance {
			return true, &fault{"TIMEOUT", "the time allowance has run out"}
		}
		return false, nil
	}
}
