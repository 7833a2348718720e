package navigator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/nav2"
)

var errCanceled = errors.New("the goal was cancelled")

// request is an accepted goal.
type request struct {
	*action.ServerGoal
	nav *navigation
	// ctx ends when the client cancels the goal or the navigator is deactivated.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// forget is called when the goal is over.
	forget func()

	destination
	began time.Time
}

// destination is what a goal asks for.
type destination struct {
	tree   string
	header geom.Header
	poses  []geom.PoseStamped
}

func (nav *navigation) destination(goal *msgs.Message) (destination, error) {
	var fields struct {
		Pose         geom.PoseStamped
		BehaviorTree string
	}
	err := goal.To(&fields)
	d := destination{tree: fields.BehaviorTree, poses: []geom.PoseStamped{fields.Pose}}
	if poses, ok := goal.Field("poses"); ok && err == nil {
		d.header, d.poses, err = nav2.DecodeGoals(poses)
	}
	return d, err
}

// samePlaces reports whether two destinations differ in their stamps at most.
func (d destination) samePlaces(other destination) bool {
	return slices.EqualFunc(d.poses, other.poses, func(a, b geom.PoseStamped) bool {
		return a.Pose == b.Pose && a.Header.FrameID == b.Header.FrameID
	})
}

func (d destination) String() string {
	if len(d.poses) == 0 {
		return "no pose"
	}
	end := d.poses[len(d.poses)-1]
	text := fmt.Sprintf("(%.2f, %.2f) in %q", end.Pose.Position.X, end.Pose.Position.Y, end.Header.FrameID)
	if len(d.poses) > 1 {
		text += fmt.Sprintf(", the last of %d poses", len(d.poses))
	}
	return text
}

// robot returns the robot's latest pose in the global frame.
func (n *Navigator) robot() (geom.PoseStamped, error) {
	return n.transforms.Lookup(n.params.settings.GlobalFrame, n.params.settings.RobotBaseFrame, time.Time{})
}

// place moves a destination's poses to the global frame, where the distribution does that.
func (n *Navigator) place(d *destination) error {
	if !n.profile.TransformsGoals {
		return nil
	}
	settings := &n.params.settings
	if _, err := nav2.AwaitTransform(settings.TransformTolerance, time.Sleep, n.robot); err != nil {
		return fmt.Errorf("the robot's pose is not known: %w", err)
	}
	for i, pose := range d.poses {
		var err error
		d.poses[i], err = nav2.AwaitTransform(settings.TransformTolerance, time.Sleep, func() (geom.PoseStamped, error) {
			return n.transforms.Transform(pose, settings.GlobalFrame)
		})
		if err != nil {
			return fmt.Errorf("the goal cannot be moved to the frame %q: %w", settings.GlobalFrame, err)
		}
	}
	return nil
}

// linked tells without waiting whether the frames that place needs are connected.
func (n *Navigator) linked(d destination) error {
	_, err := n.robot()
	for i := 0; i < len(d.poses) && err == nil; i++ {
		_, err = n.transforms.Lookup(n.params.settings.GlobalFrame, d.poses[i].Header.FrameID, time.Time{})
	}
	return err
}

// result is that of either action, in any distribution.
type result struct {
	ErrorCode        uint16
	ErrorMsg         string
	WaypointStatuses []nav2.WaypointStatus
}

// fail ends a goal that did not succeed: as cancelled if its client asked for that.
func (r *request) fail(res result) {
	if errors.Is(context.Cause(r.ctx), errCanceled) {
		r.end(r.Canceled, res)
	} else {
		r.end(r.Abort, res)
	}
}

func (r *request) end(how func(result any), res result) {
	how(res)
	r.forget()
}

// refuse ends a goal that will not be run. code names a constant of the result, or is "".
func (n *Navigator) refuse(r *request, code string, why error) {
	n.log.Error("cannot run a goal of " + r.nav.name + ": " + why.Error())
	r.fail(result{ErrorCode: nav2.ErrorCode(r.nav.types.Result, code), ErrorMsg: why.Error()})
}
