package watch

import (
	"bt_executor/bt/monitor/web"
	"bt_executor/rosbridge/sim"
)

// wayPoints is about how many points of a robot's path are shown.
const wayPoints = 60

func floorOf(robots *sim.Sim) web.Floor {
	box := func(b sim.Box) web.Box { return web.Box{b.MinX, b.MinY, b.MaxX, b.MaxY} }
	plan := robots.Floor()
	floor := web.Floor{Bounds: box(plan.Bounds)}
	for _, wall := range plan.Walls {
		floor.Walls = append(floor.Walls, box(wall))
	}
	for _, robot := range robots.Robots() {
		state := robot.State()
		shown := web.Robot{
			Name: state.Name, X: state.Pose.Position.X, Y: state.Pose.Position.Y, Yaw: state.Pose.Orientation.Yaw(), Blocked: state.Blocked,
		}
		for i, pose := range state.Way {
			if (len(state.Way)-1-i)%(1+len(state.Way)/wayPoints) == 0 {
				shown.Way = append(shown.Way, [2]float64{pose.Pose.Position.X, pose.Pose.Position.Y})
			}
		}
		floor.Robots = append(floor.Robots, shown)
	}
	return floor
}
