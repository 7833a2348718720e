package sim

import (
	"math"
	"slices"

	"bt_executor/rosbridge/geom"
)

// Box is a rectangle on the floor, in metres in the map frame.
type Box struct{ MinX, MinY, MaxX, MaxY float64 }

// Floor is the map: its extent and what stands on it.
type Floor struct {
	Bounds Box
	Walls  []Box
}

const (
	robotRadius = 0.1
	// pathSpacing is the distance between the poses of a planned path.
	pathSpacing = 0.1
)

// Warehouse returns the default floor: 20 m square about the origin, with a wall
// east of the middle, two shelves, and a sealed room in the south-west corner.
func Warehouse() Floor {
	return Floor{
		Bounds: Box{-10, -10, 10, 10},
		Walls: []Box{
			{4.2, -3.3, 4.35, 3.3},
			{-6.3, 5.2, -1.7, 5.8},
			{1.7, -6.8, 6.3, -6.2},
			{-10, -7.35, -7.2, -7.2},
			{-7.35, -10, -7.2, -7.2},
		},
	}
}

func (b Box) contains(p geom.Point) bool {
	return b.MinX <= p.X && p.X <= b.MaxX && b.MinY <= p.Y && p.Y <= b.MaxY
}

func (b Box) grown(by float64) Box { return Box{b.MinX - by, b.MinY - by, b.MaxX + by, b.MaxY + by} }

// crossedBy clips the segment from p to q against each pair of sides.
func (b Box) crossedBy(p, q geom.Point) bool {
	enter, leave := 0.0, 1.0
	for _, axis := range [...]struct{ from, by, lo, hi float64 }{
		{p.X, q.X - p.X, b.MinX, b.MaxX}, {p.Y, q.Y - p.Y, b.MinY, b.MaxY},
	} {
		if axis.by == 0 {
			if axis.from < axis.lo || axis.from > axis.hi {
				return false
			}
			continue
		}
		t0, t1 := (axis.lo-axis.from)/axis.by, (axis.hi-axis.from)/axis.by
		enter, leave = max(enter, min(t0, t1)), min(leave, max(t0, t1))
	}
	return enter <= leave
}

// clear reports whether a robot can drive straight from p to q.
func (f Floor) clear(p, q geom.Point) bool {
	return f.Bounds.contains(p) && f.Bounds.contains(q) &&
		!slices.ContainsFunc(f.Walls, func(w Box) bool { return w.grown(robotRadius).crossedBy(p, q) })
}

func (f Floor) free(p geom.Point) bool { return f.clear(p, p) }

// corners returns the turning points of the shortest way, with both ends, or nil
// if there is no way. It is Dijkstra's search over the corners of the walls.
func (f Floor) corners(from, to geom.Point) []geom.Point {
	points := []geom.Point{from, to}
	for _, wall := range f.Walls {
		w := wall.grown(3 * robotRadius)
		points = append(points, geom.Point{X: w.MinX, Y: w.MinY}, geom.Point{X: w.MinX, Y: w.MaxY},
			geom.Point{X: w.MaxX, Y: w.MinY}, geom.Point{X: w.MaxX, Y: w.MaxY})
	}
	cost := slices.Repeat([]float64{math.Inf(1)}, len(points))
	previous, settled := make([]int, len(points)), make([]bool, len(points))
	cost[0] = 0
	for here := 0; here != 1; {
		settled[here] = true
		next, least := -1, math.Inf(1)
		for i, p := range points {
			if settled[i] {
				continue
			}
			if c := cost[here] + points[here].Distance(p); c < cost[i] && f.clear(points[here], p) {
				cost[i], previous[i] = c, here
			}
			if cost[i] < least {
				next, least = i, cost[i]
			}
		}
		if next < 0 {
			return nil
		}
		here = next
	}
	way := []geom.Point{to}
	for i := 1; i != 0; i = previous[i] {
		way = append(way, points[previous[i]])
	}
	slices.Reverse(way)
	return way
}

// plan returns closely spaced poses from a point to a pose.
func (f Floor) plan(from geom.Point, to geom.Pose, header geom.Header) ([]geom.PoseStamped, *fault) {
	switch {
	case !f.Bounds.contains(from):
		return nil, &fault{"START_OUTSIDE_MAP", "the start is off the map"}
	case !f.Bounds.contains(to.Position):
		return nil, offTheMap
	case !f.free(to.Position):
		return nil, &fault{"GOAL_OCCUPIED", "the goal is inside an obstacle"}
	}
	way := f.corners(from, to.Position)
	if way == nil {
		return nil, &fault{"NO_VALID_PATH", "every way to the goal is blocked"}
	}
	var poses []geom.PoseStamped
	for i := 1; i < len(way); i++ {
		a, b := way[i-1], way[i]
		steps := math.Ceil(a.Distance(b) / pathSpacing)
		for k := 0.0; k < steps; k++ {
			pose := geom.Pose{Position: a.Lerp(b, k/steps), Orientation: geom.FromYaw(a.Heading(b))}
			poses = append(poses, geom.PoseStamped{Header: header, Pose: pose})
		}
	}
	return append(poses, geom.PoseStamped{Header: header, Pose: to}), nil
}

// fault is why a goal is aborted.
type fault struct {
	constant string // the name of the error code in the action's result
	message  string
}

var offTheMap = &fault{"GOAL_OUTSIDE_MAP", "the goal is off the map"}
