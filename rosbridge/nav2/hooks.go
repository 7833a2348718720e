package nav2

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"bt_executor/bt"
	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/nodes"
)

// traits are what the nodes of the manifest do besides mapping ports to fields.
var traits = map[string][]func(*client){
	"AssistedTeleop":           {countsAsRecovery, forgivesAbort},
	"BackUp":                   {countsAsRecovery},
	"CheckPoseOccupancy":       {succeedsIfOccupied},
	"ClearCostmapAroundPose":   {countsAsRecovery, heedsSuccessField},
	"ClearCostmapAroundRobot":  {countsAsRecovery, heedsSuccessField},
	"ClearCostmapExceptRegion": {countsAsRecovery, heedsSuccessField},
	"ClearEntireCostmap":       {countsAsRecovery, heedsSuccessField},
	"ComputeAndTrackRoute":     {choosesRouteEnds, erasesResult, erasesFeedback},
	"ComputePathThroughPoses":  {usesStartIfGiven, erasesResult, plans},
	"ComputePathToPose":        {usesStartIfGiven, erasesResult, plans},
	"ComputeRoute":             {choosesRouteEnds, erasesResult, plans},
	"DockRobot":                {choosesDock},
	"FollowPath":               {keepsLastPath, erasesFeedback},
	"RemoveInCollisionGoals":   {dropsOccupiedGoals},
	"SmoothPath":               {func(c *client) { c.successOnly = true }},
	"Spin":                     {countsAsRecovery},
	"ValidatePath":             {reportsCollisions},
	"Wait":                     {countsAsRecovery, waitsForwards},
}

// countsAsRecovery adds one to the navigator's count, unless is_recovery says not to.
func countsAsRecovery(c *client) {
	isRecovery := input(c, "is_recovery", true)
	count := bt.Variable[int](c.config, c.config.Tree().Blackboard(), RecoveriesKey, bt.DirOut, nil)
	c.started = append(c.started, func() error {
		if counts, err := isRecovery(); !counts || err != nil {
			return err
		}
		n, err := optional(&count.In, 0)
		return errors.Join(err, count.Set(n+1))
	})
}

func forgivesAbort(c *client) {
	isRecovery := input(c, "is_recovery", false)
	c.ended = append(c.ended, func(e *nodes.Ending) error {
		strict, err := isRecovery()
		if e.Kind == action.Aborted && !strict {
			e.Status = bt.Success
		}
		return err
	})
}

// heedsSuccessField fails on a response that has the field success, if that is false.
func heedsSuccessField(c *client) {
	c.ended = append(c.ended, func(e *nodes.Ending) error {
		if e.Result != nil {
			if success, _ := e.Result.Field("success"); success == false {
				e.Status = bt.Failure
			}
		}
		return nil
	})
}

// erasesResult empties the result's ports unless the goal succeeds.
func erasesResult(c *client) {
	erase := c.eraser("result", c.action().Result)
	c.halted = append(c.halted, erase)
	c.ended = append(c.ended, func(e *nodes.Ending) error {
		if e.Kind == action.Succeeded {
			return nil
		}
		return erase()
	})
}

// erasesFeedback empties the feedback's ports when the goal is over.
func erasesFeedback(c *client) {
	erase := c.eraser("feedback", c.action().Feedback)
	c.halted = append(c.halted, erase)
	c.ended = append(c.ended, func(*nodes.Ending) error { return erase() })
}

// plans notes which goal the latest path is for.
func plans(c *client) {
	var goal int
	c.started = append(c.started, func() error {
		goal = c.run.goal
		return nil
	})
	c.ended = append(c.ended, func(e *nodes.Ending) error {
		if e.Kind == action.Succeeded {
			c.run.planned, c.run.plannedFor = true, goal
		}
		return nil
	})
}

func usesStartIfGiven(c *client) {
	start, allowed := input[any](c, "start", nil), input(c, "use_start", true)
	c.adjust = func(goal *msgs.Message) (*msgs.Message, error) {
		pose, startErr := start()
		use, err := allowed()
		if err = errors.Join(err, startErr); err != nil || pose == nil {
			return goal, err
		}
		if !use {
			return without(goal, "start")
		}
		return goal.Set("use_start", true)
	}
}

// without returns a goal with some fields at their defaults.
func without(goal *msgs.Message, fields ...string) (_ *msgs.Message, err error) {
	for _, name := range fields {
		usual, _ := goal.Type().Default().Field(name)
		if goal, err = goal.Set(name, usual); err != nil {
			return nil, err
		}
	}
	return goal, nil
}

func flag(m *msgs.Message, name string) bool {
	field, _ := m.Field(name)
	return field == true
}

func choosesRouteEnds(c *client) {
	c.adjust = func(goal *msgs.Message) (*msgs.Message, error) {
		switch {
		case !flag(goal, "use_poses"):
			return without(goal, "goal", "start", "use_start")
		case !flag(goal, "use_start"):
			return without(goal, "start_id", "goal_id", "start")
		}
		return without(goal, "start_id", "goal_id")
	}
}

func choosesDock(c *client) {
	c.adjust = func(goal *msgs.Message) (*msgs.Message, error) {
		if flag(goal, "use_dock_id") {
			return without(goal, "dock_pose", "dock_type")
		}
		return without(goal, "dock_id")
	}
}

func waitsForwards(c *client) {
	c.adjust = func(goal *msgs.Message) (*msgs.Message, error) {
		var wait struct{ Time float64 }
		if err := goal.To(&wait); err != nil || wait.Time >= 0 {
			return goal, err
		}
		return goal.Set("time", math.Abs(wait.Time))
	}
}

// keepsLastPath goes on along the path it has when the planner empties its port.
func keepsLastPath(c *client) {
	var last *msgs.Message
	c.adjust = func(goal *msgs.Message) (*msgs.Message, error) {
		field, _ := goal.Field("path")
		way := field.(*msgs.Message)
		poses, _ := way.Field("poses")
		emptied := poses.(*msgs.List).Len() == 0 && (c.lib.profile.ignoresEmptyPaths || way.Equal(way.Type().Default()))
		if emptied && c.node.Status() == bt.Running {
			return goal.Set("path", last)
		}
		last = way
		return goal, nil
	}
}

func reportsCollisions(c *client) {
	var asked *msgs.Message
	collisions := output[any](c, "collision_poses")
	c.adjust = func(request *msgs.Message) (*msgs.Message, error) {
		asked = request
		return request, nil
	}
	c.ended = append(c.ended, func(e *nodes.Ending) error {
		if !collisions.Given() || e.Result == nil || !flag(e.Result, "success") {
			return nil
		}
		var request struct{ Path geom.Path }
		var response struct{ InvalidPoseIndices []int }
		err := errors.Join(asked.To(&request), e.Result.To(&response))
		var poses []geom.PoseStamped
		for _, i := range response.InvalidPoseIndices {
			if i >= 0 && i < len(request.Path.Poses) {
				poses = append(poses, request.Path.Poses[i])
			}
		}
		return errors.Join(err, c.lib.write(collisions, carrier{pathType, "poses"}, poses))
	})
}

// unknownCost is what a costmap gives for a cell that it has not seen.
const unknownCost = 255

// occupancy returns a function that tells, for each cost in a response, whether it counts as occupied.
func occupancy(c *client) func(*msgs.Message) ([]bool, error) {
	threshold, unknownCounts := input(c, "cost_threshold", 0.0), input(c, "consider_unknown_as_obstacle", false)
	return func(response *msgs.Message) ([]bool, error) {
		var answer struct{ Costs []float64 }
		least, err1 := threshold()
		counts, err2 := unknownCounts()
		err := errors.Join(err1, err2, response.To(&answer))
		occupied := make([]bool, len(answer.Costs))
		for i, cost := range answer.Costs {
			occupied[i] = cost >= least && (cost != unknownCost || counts)
		}
		return occupied, err
	}
}

func succeedsIfOccupied(c *client) {
	judge := occupancy(c)
	c.ended = append(c.ended, func(e *nodes.Ending) error {
		if e.Status != bt.Success {
			return nil
		}
		occupied, err := judge(e.Result)
		e.Status = bt.StatusOf(slices.Contains(occupied, true))
		return err
	})
}

func dropsOccupiedGoals(c *client) {
	judge, free := occupancy(c), output[any](c, "output_goals")
	goals := goalsIn{In: *bt.Input[any](c.config, "input_goals")}
	report := waypoints{
		Statuses:       view[[]WaypointStatus]{In: *bt.Input[any](c.config, "input_waypoint_statuses")},
		MarkedStatuses: *output[any](c, "output_waypoint_statuses"),
	}
	var asked goalList
	c.started = append(c.started, func() error {
		var in inputs
		if asked = *goals.read(&in); len(asked.Goals) == 0 {
			in.check(c.lib.write(free, goalsCarrier, asked))
			in.check(errNoGoals)
		}
		return in.err
	})
	c.ended = append(c.ended, func(e *nodes.Ending) error {
		if e.Status != bt.Success {
			return c.lib.write(free, goalsCarrier, asked)
		}
		occupied, err := judge(e.Result)
		in := inputs{err}
		var kept, dropped []geom.PoseStamped
		for i, goal := range asked.Goals {
			if i < len(occupied) && occupied[i] {
				dropped = append(dropped, goal)
			} else {
				kept = append(kept, goal)
			}
		}
		if report.mark(c.lib, &in, dropped, Skipped) != nil {
			e.Status = bt.Failure
			return in.err
		}
		return errors.Join(in.err, c.lib.write(free, goalsCarrier, goalList{asked.Header, kept}))
	})
}

// errNoGoals is a FAILURE, as a port with no value is.
var errNoGoals = fmt.Errorf("input_goals has %w", bt.ErrNoValue)
