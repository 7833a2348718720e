// Package geom holds the geometry messages as Go structs, which package msgs
// binds to their definitions, and the arithmetic on them.
package geom

import (
	"math"
	"time"
)

// Header is std_msgs/Header.
type Header struct {
	Stamp   time.Time
	FrameID string
}

// Point is geometry_msgs/Point or Vector3.
type Point struct{ X, Y, Z float64 }

// Quaternion is geometry_msgs/Quaternion.
type Quaternion struct{ X, Y, Z, W float64 }

// Pose is geometry_msgs/Pose. It is also the transform from the posed frame to
// the frame it is expressed in.
type Pose struct {
	Position    Point
	Orientation Quaternion
}

// PoseStamped is geometry_msgs/PoseStamped.
type PoseStamped struct {
	Header Header
	Pose   Pose
}

// Path is nav_msgs/Path.
type Path struct {
	Header Header
	Poses  []PoseStamped
}

// Twist is geometry_msgs/Twist.
type Twist struct{ Linear, Angular Point }

// Transform is geometry_msgs/Transform.
type Transform struct {
	Translation Point
	Rotation    Quaternion
}

// TransformStamped is geometry_msgs/TransformStamped.
type TransformStamped struct {
	Header       Header
	ChildFrameID string
	Transform    Transform
}

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y, p.Z + q.Z} }

// Sub returns p - q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y, p.Z - q.Z} }

// Scale returns p times k.
func (p Point) Scale(k float64) Point { return Point{p.X * k, p.Y * k, p.Z * k} }

// Distance returns the distance to q in the x-y plane.
func (p Point) Distance(q Point) float64 {
	dx, dy := q.X-p.X, q.Y-p.Y
	return math.Sqrt(dx*dx + dy*dy)
}

// Heading returns the yaw of the direction from p to q.
func (p Point) Heading(q Point) float64 { return math.Atan2(q.Y-p.Y, q.X-p.X) }

// Lerp returns the point a fraction t of the way to q.
func (p Point) Lerp(q Point, t float64) Point { return p.Add(q.Sub(p).Scale(t)) }

// Planar returns the pose at x, y that faces yaw.
func Planar(x, y, yaw float64) Pose { return Pose{Point{X: x, Y: y}, FromYaw(yaw)} }

// Identity returns the pose that moves nothing.
func Identity() Pose { return Pose{Orientation: Quaternion{W: 1}} }

// Compose returns q, a pose in the frame that p poses, in the frame p is expressed in.
func (p Pose) Compose(q Pose) Pose {
	return Pose{p.Position.Add(p.Orientation.Rotate(q.Position)), p.Orientation.Mul(q.Orientation)}
}

// Inverse returns the transform that undoes p.
func (p Pose) Inverse() Pose {
	back := p.Orientation.Conjugate()
	return Pose{back.Rotate(p.Position).Scale(-1), back}
}

// Transform returns p under the field names of a transform.
func (p Pose) Transform() Transform { return Transform{p.Position, p.Orientation} }

// Pose returns t under the field names of a pose.
func (t Transform) Pose() Pose { return Pose{t.Translation, t.Rotation} }

// Length returns the length, in the x-y plane, of the line through the poses.
func Length(poses []PoseStamped) float64 {
	var sum float64
	for i := 1; i < len(poses); i++ {
		sum += poses[i-1].Pose.Position.Distance(poses[i].Pose.Position)
	}
	return sum
}

// Nearest returns the index of the first pose closest to p, or -1 if there is none.
func Nearest(poses []PoseStamped, p Point) int {
	index, least := -1, math.Inf(1)
	for i := range poses {
		if d := poses[i].Pose.Position.Distance(p); d < least {
			index, least = i, d
		}
	}
	return index
}
