package main

import (
	"fmt"
	"time"

	"bt_executor/msgs"
	"bt_executor/rosbridge/geom"
)

// job is one row of the table.
type job struct {
	name    string
	input   *msgs.Message
	peerJob string // decode, encode or forward
	run     func()
}

type goalStatus struct {
	GoalInfo struct{ GoalID struct{ UUID [16]byte } }
	Status   int8
}

type statusArray struct{ StatusList []goalStatus }

func newPath(n int) *geom.Path {
	p := &geom.Path{Header: geom.Header{Stamp: time.Unix(1, 2), FrameID: "map"}, Poses: make([]geom.PoseStamped, n)}
	for i := range p.Poses {
		p.Poses[i].Header = p.Header
		p.Poses[i].Pose.Position.X, p.Poses[i].Pose.Orientation.W = float64(i)/20, 1
	}
	return p
}

func allJobs(r *msgs.Registry) []job {
	build := func(typeName string, v any) *msgs.Message { return must(must(r.Message(typeName)).From(v)) }
	long, pose := newPath(10_000), &newPath(1).Poses[0]
	longPath, onePose := build("nav_msgs/Path", long), build("geometry_msgs/PoseStamped", pose)
	return []job{
		forward(r, 100), forward(r, 10_000), forward(r, 100_000),
		readField("Path of 10000", longPath, "header.frame_id"),
		unmarshal[geom.Path]("Path of 10000", longPath),
		marshal("Path of 10000", longPath, long),
		unmarshal[geom.PoseStamped]("PoseStamped", onePose),
		marshal("PoseStamped", onePose, pose),
		unmarshal[statusArray]("GoalStatusArray of 1000", build("action_msgs/GoalStatusArray", statusArray{make([]goalStatus, 1000)})),
		readField("Image of 1 MB", build("sensor_msgs/Image", map[string]any{"data": make([]byte, 1e6)}), "width"),
		readField("LaserScan of 1 MB", build("sensor_msgs/LaserScan", map[string]any{"ranges": make([]float32, 250_000)}), "ranges[-1]"),
	}
}

// forward is the executor's work between a planner's reply and a controller's goal.
func forward(r *msgs.Registry, poses int) job {
	response := must(r.Action("nav2_msgs/ComputePathToPose")).GetResult.Response
	follow := must(r.Action("nav2_msgs/FollowPath"))
	from, to, controller := must(response.Path("result.path")), must(follow.Goal.Path("path")), must(follow.Goal.Path("controller_id"))
	input := must(response.Default().With(msgs.Edit{Path: from, Value: newPath(poses)}))
	cdr := input.Encode()
	return job{fmt.Sprintf("Path of %d: from a planner's result to a FollowPath request", poses), input, "forward", func() {
		planned := must(from.Get(must(response.Decode(cdr))))
		goal := must(follow.Goal.Default().With(msgs.Edit{Path: to, Value: planned}, msgs.Edit{Path: controller, Value: "FollowPath"}))
		must(follow.SendGoal.Request.Marshal(struct{ Goal *msgs.Message }{goal}))
	}}
}

func readField(name string, m *msgs.Message, field string) job {
	cdr, p := m.Encode(), must(m.Type().Path(field))
	return job{name + ": decode and read one field", m, "decode", func() { must(p.Get(must(m.Type().Decode(cdr)))) }}
}

func unmarshal[T any](name string, m *msgs.Message) job {
	cdr := m.Encode()
	return job{name + ": decode into structs", m, "decode", func() { check(m.Type().Unmarshal(cdr, new(T))) }}
}

func marshal(name string, m *msgs.Message, v any) job {
	return job{name + ": encode from structs", m, "encode", func() { must(m.Type().Marshal(v)) }}
}
