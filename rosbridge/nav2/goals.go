package nav2

import (
	"errors"
	"slices"

	"bt_executor/bt"
	"bt_executor/rosbridge/geom"
)

// goalSpecs are the nodes that work on a list of goals.
func goalSpecs(lib *library) []*bt.Spec {
	return []*bt.Spec{
		bt.Action("RemovePassedGoals", "Drops the leading goals that the robot is at, but never the last.", removePassed{robotFinder: lib.robotFinder()}),
		bt.Action("GetNextFewGoals", "Takes the first few goals, and fails if there are none.", nextFewGoals{lib: lib}),
		bt.Action("AppendGoalPoseToGoals", "Adds a goal to the end.", appendGoal{lib: lib}),
		bt.Action("ExtractRouteNodesAsGoals", "Makes a goal of each node of a route, and fails if there are none.", routeGoals{lib: lib}),
	}
}

// waypoints are the ports through which a node reports on the goals that it drops.
type waypoints struct {
	Statuses       view[[]WaypointStatus] `port:"input_waypoint_statuses" doc:"The status of each waypoint."`
	MarkedStatuses bt.Out[any]            `port:"output_waypoint_statuses" doc:"The same, with the dropped goals marked."`
}

var errNoWaypoint = errors.New("a dropped goal is not among the pending waypoints")

// mark gives a status to the waypoints of the dropped goals.
func (w *waypoints) mark(lib *library, in *inputs, dropped []geom.PoseStamped, status uint8) error {
	statuses := *w.Statuses.read(in)
	if !w.Statuses.given() {
		return nil
	}
	if len(dropped) == 0 {
		in.check(w.MarkedStatuses.Set(w.Statuses.raw))
		return nil
	}
	statuses = slices.Clone(statuses)
	for _, goal := range dropped {
		i := slices.IndexFunc(statuses, func(s WaypointStatus) bool { return s.WaypointStatus == Pending && s.WaypointPose == goal })
		if i < 0 {
			return errNoWaypoint
		}
		statuses[i].WaypointStatus = status
	}
	in.check(lib.write(&w.MarkedStatuses, statusesCarrier, statuses))
	return nil
}

type removePassed struct {
	Input  goalsIn        `port:"input_goals" doc:"The goals."`
	Output bt.Out[any]    `port:"output_goals" doc:"Those still ahead."`
	Radius bt.In[float64] `port:"radius" default:"0.5" doc:"How near a goal counts as passed, in metres."`
	robotFinder
	waypoints
}

func (r *removePassed) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	list, passed := *r.Input.read(&in), 0
	if len(list.Goals) > 0 {
		robot, err := r.robotNear(n, &in, &list.Goals[0])
		if err != nil {
			return lost(n, &in, err)
		}
		for passed < len(list.Goals)-1 && robot.Distance(list.Goals[passed].Pose.Position) <= read(&in, &r.Radius) {
			passed++
		}
	}
	if err := r.mark(r.lib, &in, list.Goals[:passed], Completed); err != nil || in.err != nil {
		return verdict(n, &in, false, errNoWaypoint.Error())
	}
	if passed == 0 && r.Input.given() {
		return bt.Success, r.Output.Set(r.Input.raw)
	}
	return bt.Success, r.lib.write(&r.Output, goalsCarrier, goalList{list.Header, list.Goals[passed:]})
}

type nextFewGoals struct {
	Input  goalsIn      `port:"input_goals" doc:"The goals."`
	Count  bt.In[int32] `port:"num_goals,expected" doc:"How many to take."`
	Output bt.Out[any]  `port:"output_goals" doc:"The first few."`

	lib *library
}

func (g *nextFewGoals) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	list, count := *g.Input.read(&in), int(read(&in, &g.Count))
	if len(list.Goals) == 0 || in.err != nil {
		return verdict(n, &in, false, "there are no goals")
	}
	list.Goals = list.Goals[:min(max(0, count), len(list.Goals))]
	return bt.Success, g.lib.write(&g.Output, goalsCarrier, list)
}

type appendGoal struct {
	Goal   poseIn      `port:"goal_pose" doc:"The goal to add."`
	Input  goalsIn     `port:"input_goals" doc:"The goals."`
	Output bt.Out[any] `port:"output_goals" doc:"The goals with the new one."`

	lib *library
}

func (a *appendGoal) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	list, goal := *a.Input.read(&in), *a.Goal.read(&in)
	if !a.Goal.given() || in.err != nil {
		return verdict(n, &in, false, "there is no goal to add")
	}
	list.Goals = append(slices.Clip(list.Goals), goal)
	return bt.Success, a.lib.write(&a.Output, goalsCarrier, list)
}

// route is the part of nav2_msgs/Route that says where it goes.
type route struct {
	Header geom.Header
	Nodes  []struct{ Position geom.Point }
}

type routeGoals struct {
	Route  view[route] `port:"route" doc:"The route."`
	Output bt.Out[any] `port:"goals" doc:"Its nodes as goals."`

	lib *library
}

func (r *routeGoals) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	way := r.Route.read(&in)
	if len(way.Nodes) == 0 || in.err != nil {
		return verdict(n, &in, false, "the route has no nodes")
	}
	list := goalList{Header: way.Header}
	for _, node := range way.Nodes {
		list.Goals = append(list.Goals, geom.PoseStamped{Header: way.Header, Pose: geom.Planar(node.Position.X, node.Position.Y, 0)})
	}
	return bt.Success, r.lib.write(&r.Output, goalsCarrier, list)
}
