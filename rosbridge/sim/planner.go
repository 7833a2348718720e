package sim

import "bt_executor/rosbridge/geom"

// route is nav2_msgs/Route.
type route struct {
	Header geom.Header
	Nodes  []routeNode
}

type routeNode struct {
	Nodeid   int
	Position geom.Point
}

// routeGraph is where the nodes of the route graph stand, by ID.
// No robot starts on one: Nav2's tree for route graphs fails if it does.
var routeGraph = []geom.Point{
	{X: 1, Y: 0}, {X: 3, Y: 0}, {X: 3, Y: 4}, {X: 7, Y: 4}, {X: 7, Y: 0}, {X: 7, Y: -4}, {X: 3, Y: -4},
	{X: -4, Y: -4}, {X: -4, Y: 0}, {X: -4, Y: 4}, {X: 0, Y: 8},
}

// planThrough returns a path from a pose through each target in turn.
func (r *Robot) planThrough(from geom.Pose, targets []geom.PoseStamped) ([]geom.PoseStamped, *fault) {
	if len(targets) == 0 {
		return nil, &fault{"NO_VIAPOINTS_GIVEN", "there is no pose to go to"}
	}
	var way []geom.PoseStamped
	for _, target := range targets {
		to, failed := r.onMap(target)
		if failed != nil {
			return nil, failed
		}
		leg, failed := r.sim.floor.plan(from.Position, to, r.header(mapFrame))
		if failed != nil {
			return nil, failed
		}
		way, from = append(way, leg...), to
	}
	return way, nil
}

func (r *Robot) start(o order) (geom.Pose, *fault) {
	if o.UseStart {
		return r.onMap(o.Start)
	}
	return r.pose, nil
}

func (r *Robot) computePath(o order, out *report) task {
	from, failed := r.start(o)
	if failed == nil {
		out.Path.Header = r.header(mapFrame)
		out.Path.Poses, failed = r.planThrough(from, o.targets())
	}
	return ended(failed)
}

// smoothPath returns the path as it came: the robots need no smoothing.
func (r *Robot) smoothPath(o order, out *report) task {
	out.Path, out.WasCompleted = o.Path, true
	return ended(nil)
}

// computeRoute goes from one node of the graph to another, through those that the shortest way passes.
func (r *Robot) computeRoute(o order, out *report) task {
	nodes := make([]geom.PoseStamped, len(routeGraph))
	for i, p := range routeGraph {
		nodes[i].Pose = geom.Planar(p.X, p.Y, 0)
	}
	if o.UsePoses {
		from, _ := r.start(o)
		if !r.sim.floor.Bounds.contains(o.Goal.Pose.Position) {
			return ended(&fault{"NO_VALID_ROUTE", offTheMap.message})
		}
		o.StartID, o.GoalID = geom.Nearest(nodes, from.Position), geom.Nearest(nodes, o.Goal.Pose.Position)
	}
	if min(o.StartID, o.GoalID) < 0 || max(o.StartID, o.GoalID) >= len(nodes) {
		return ended(&fault{"INDETERMINANT_NODES_ON_GRAPH", "the graph has no such node"})
	}
	way, failed := r.planThrough(nodes[o.StartID].Pose, nodes[o.GoalID:][:1])
	if failed != nil {
		return ended(&fault{"NO_VALID_ROUTE", failed.message})
	}
	out.Path = geom.Path{Header: r.header(mapFrame), Poses: way}
	out.Route.Header = out.Path.Header
	last := -1
	for _, pose := range way {
		if id := geom.Nearest(nodes, pose.Pose.Position); id != last {
			out.Route.Nodes, last = append(out.Route.Nodes, routeNode{id, routeGraph[id]}), id
		}
	}
	return ended(nil)
}
