package sim

import (
	"math"
	"path"
	"slices"

	"bt_executor/msgs"
	"bt_executor/rosbridge/geom"
)

const (
	mapFrame  = "map"
	odomFrame = "odom"
	baseFrame = "base_link"
)

// Forever is the number of recoveries that frees a robot that nothing frees.
const Forever = math.MaxInt

// Robot is one simulated robot. It is safe for concurrent use.
type Robot struct {
	sim     *Sim
	name    string
	sensors sensors

	// The rest is guarded by the simulator's lock.
	pose    geom.Pose
	twist   geom.Twist
	battery battery
	way     []geom.PoseStamped // what is left of the path being followed
	stuck   int                // recoveries until it can drive again
	running []*job
}

// State is what a robot is doing.
type State struct {
	Name    string
	Pose    geom.Pose
	Way     []geom.PoseStamped // what is left of its path
	Blocked bool
	Goals   []string // the actions on which it has a goal
}

// State returns what the robot is doing now.
func (r *Robot) State() State {
	r.sim.mu.Lock()
	defer r.sim.mu.Unlock()
	state := State{Name: r.name, Pose: r.pose, Way: r.way, Blocked: r.stuck > 0}
	for _, j := range r.running {
		state.Goals = append(state.Goals, j.action)
	}
	return state
}

// Block makes the robot abort every path it is to follow, until it has done that
// many recoveries: cleared its local costmap, spun, backed up or waited.
// Block(0) frees it.
func (r *Robot) Block(recoveries int) {
	r.sim.mu.Lock()
	defer r.sim.mu.Unlock()
	r.stuck = recoveries
}

func (r *Robot) recovered() { r.stuck = max(0, r.stuck-1) }

// qualify returns the name of one of the robot's servers or topics.
func (r *Robot) qualify(name string) string {
	if r.name == "" {
		return name
	}
	return path.Join("/", r.name, name)
}

func (r *Robot) received(server string, request *msgs.Message) {
	if tell := r.sim.options.Received; tell != nil {
		tell(r.name, server, request)
	}
}

func (r *Robot) header(frame string) geom.Header {
	return geom.Header{Stamp: r.sim.node.Now(), FrameID: frame}
}

func (r *Robot) stampedPose() geom.PoseStamped {
	return geom.PoseStamped{Header: r.header(mapFrame), Pose: r.pose}
}

// onMap returns a pose in the map frame. Odometry is perfect, so odom is the map.
func (r *Robot) onMap(p geom.PoseStamped) (geom.Pose, *fault) {
	switch p.Header.FrameID {
	case "", mapFrame, odomFrame:
		return p.Pose, nil
	case baseFrame:
		return r.pose.Compose(p.Pose), nil
	}
	return p.Pose, &fault{"TF_ERROR", "the frame " + p.Header.FrameID + " is not known"}
}

// step lets dt seconds pass.
func (r *Robot) step(dt float64) {
	before := r.pose
	r.way = nil
	r.running = slices.DeleteFunc(r.running, func(j *job) bool { return j.advance(dt) })
	if dt > 0 {
		moved := before.Inverse().Compose(r.pose)
		r.twist = geom.Twist{Linear: moved.Position.Scale(1 / dt), Angular: geom.Point{Z: moved.Orientation.Yaw() / dt}}
	}
	r.battery.step(before.Position, r.pose.Position, dt)
	r.publish()
}
