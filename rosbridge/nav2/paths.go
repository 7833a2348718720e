package nav2

import (
	"cmp"
	"math"
	"slices"

	"bt_executor/bt"
	"bt_executor/bt/clock"
	"bt_executor/rosbridge/geom"
)

func pathSpecs(lib *library) []*bt.Spec {
	return []*bt.Spec{
		bt.Action("TruncatePath", "Cuts the end off a path, and turns the new end to face the old.", truncatePath{lib: lib}),
		bt.Action("TruncatePathLocal", "Keeps the part of a path that is around the robot.", truncatePathLocal{locator: locator{lib: lib}}),
		bt.Action("GetPoseFromPath", "Takes one pose of a path.", poseFromPath{lib: lib}),
		bt.Action("ConcatenatePaths", "Joins two paths.", concatenatePaths{lib: lib}),
	}
}

// product is an output port whose message is built again only when what it is
// made from, a K, has changed.
type product[K comparable] struct {
	bt.Out[any]

	from  K
	value any
}

func (p *product[K]) write(from K, build func() (any, error)) (bt.Status, error) {
	if p.value == nil || from != p.from {
		value, err := build()
		if err != nil {
			return bt.Failure, err
		}
		p.from, p.value = from, value
	}
	return bt.Success, p.Set(p.value)
}

// span is a part of the path that a port held.
type span struct {
	of       any
	from, to int
}

type truncatePath struct {
	Input    pathIn         `port:"input_path" doc:"The path to shorten."`
	Output   product[cut]   `port:"output_path" doc:"The shorter path."`
	Distance bt.In[float64] `port:"distance" default:"1" doc:"Poses closer than this to the end are dropped, but two are kept."`

	lib *library
}

type cut struct {
	of       any
	distance float64
}

func (t *truncatePath) Tick(*bt.Node) (bt.Status, error) {
	var in inputs
	way, distance := t.Input.read(&in), read(&in, &t.Distance)
	if in.err != nil {
		return bt.Failure, in.err
	}
	return t.Output.write(cut{t.Input.raw, distance}, func() (any, error) {
		poses := slices.Clone(way.Poses)
		if last := len(poses) - 1; last >= 0 {
			end := poses[last].Pose.Position
			for last > 1 && poses[last].Pose.Position.Distance(end) < distance {
				last--
			}
			poses = poses[:last+1]
			poses[last].Pose.Orientation = geom.FromYaw(poses[last].Pose.Position.Heading(end))
		}
		return t.lib.message(pathType, geom.Path{Header: way.Header, Poses: poses})
	})
}

// progress follows a robot along one path after another.
type progress struct {
	path  watch
	index int
}

// advance returns the index of the pose nearest to the robot, looking from the
// last match on for a distance; if that is negative or infinite, everywhere. A
// radian between two headings counts as turnWeight metres. way must have a pose.
func (p *progress) advance(way *path, robot geom.Pose, search, turnWeight float64) int {
	if p.path.changed(way.message) {
		p.index = 0
	}
	from, to := 0, len(way.Poses)
	if search >= 0 && !math.IsInf(search, 1) {
		from, to = p.index, way.Ahead(p.index, search)
	}
	if turnWeight == 0 {
		p.index = way.Nearest(robot.Position, from, to, p.index)
		return p.index
	}
	least := math.Inf(1)
	for i := from; i < to; i++ {
		pose := way.Poses[i].Pose
		turn := 2 * math.Acos(min(1, math.Abs(pose.Orientation.Dot(robot.Orientation))))
		if d := math.Hypot(pose.Position.Distance(robot.Position), turnWeight*turn); d <= least {
			p.index, least = i, d
		}
	}
	return p.index
}

type truncatePathLocal struct {
	Input      pathIn         `port:"input_path" doc:"The path to shorten."`
	Output     product[span]  `port:"output_path" doc:"The part around the robot."`
	Forward    bt.In[float64] `port:"distance_forward" default:"8" doc:"Metres to keep ahead."`
	Backward   bt.In[float64] `port:"distance_backward" default:"4" doc:"Metres to keep behind."`
	RobotFrame bt.In[string]  `port:"robot_frame" default:"base_link" doc:"The robot's frame."`
	BaseFrame  bt.In[string]  `port:"robot_base_frame" doc:"The robot's frame; by default the parameter of this name."`
	Tolerance  bt.In[float64] `port:"transform_tolerance" default:"0.2" doc:"Seconds to wait for the robot's pose."`
	Pose       poseIn         `port:"pose" doc:"A pose to use instead of the robot's."`
	TurnWeight bt.In[float64] `port:"angular_distance_weight" default:"0" doc:"The metres that a radian of heading counts as, in finding the nearest pose."`
	Search     bt.In[float64] `port:"max_robot_pose_search_dist" default:"inf" doc:"How far on from the last match to look for the robot."`
	locator

	progress progress
}

func (t *truncatePathLocal) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	way, robot := t.Input.read(&in), *t.Pose.read(&in)
	forward, backward := read(&in, &t.Forward), read(&in, &t.Backward)
	if forward < 0 && t.lib.profile.negativeIsUnlimited {
		forward = math.Inf(1)
	}
	if !t.Pose.given() {
		if way.Header.FrameID == "" {
			return verdict(n, &in, false, "there is no path, or it has no frame")
		}
		t.tolerance = clock.Seconds(read(&in, &t.Tolerance))
		base := cmp.Or(read(&in, &t.RobotFrame), read(&in, &t.BaseFrame), t.lib.settings.RobotBaseFrame)
		var err error
		if robot, err = t.locate(n, base, way.Header.FrameID); err != nil {
			return lost(n, &in, err)
		}
	}
	kept := span{of: t.Input.raw}
	if len(way.Poses) > 0 {
		nearest := t.progress.advance(way, robot.Pose, read(&in, &t.Search), read(&in, &t.TurnWeight))
		kept.from, kept.to = way.Behind(nearest, backward), way.Ahead(nearest, forward)
	}
	if in.err != nil {
		return bt.Failure, in.err
	}
	return t.Output.write(kept, func() (any, error) {
		return t.lib.message(pathType, geom.Path{Header: way.Header, Poses: way.Poses[kept.from:kept.to]})
	})
}

type poseFromPath struct {
	Path  pathIn        `port:"path" doc:"The path."`
	Pose  product[span] `port:"pose" doc:"The pose, in the path's frame if it names none."`
	Index bt.In[int32]  `port:"index" default:"0" doc:"Which pose; a negative index counts from the end."`

	lib *library
}

func (p *poseFromPath) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	way, index := p.Path.read(&in), int(read(&in, &p.Index))
	if index < 0 {
		index += len(way.Poses)
	}
	if index < 0 || index >= len(way.Poses) || in.err != nil {
		return verdict(n, &in, false, "the path has no such pose")
	}
	return p.Pose.write(span{p.Path.raw, index, index + 1}, func() (any, error) {
		pose := way.Poses[index]
		pose.Header.FrameID = cmp.Or(pose.Header.FrameID, way.Header.FrameID)
		return p.lib.message(poseType, pose)
	})
}

type concatenatePaths struct {
	First  pathIn          `port:"input_path1" doc:"The first part."`
	Second pathIn          `port:"input_path2" doc:"The second part."`
	Output product[[2]any] `port:"output_path" doc:"Both, with the first header that is filled in."`

	lib *library
}

func (c *concatenatePaths) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	first, second := c.First.read(&in), c.Second.read(&in)
	if len(first.Poses)+len(second.Poses) == 0 || in.err != nil {
		return verdict(n, &in, false, "both paths are empty")
	}
	return c.Output.write([2]any{c.First.raw, c.Second.raw}, func() (any, error) {
		return c.lib.message(pathType, geom.Path{Header: cmp.Or(first.Header, second.Header), Poses: slices.Concat(first.Poses, second.Poses)})
	})
}
