package geom

import "math"

// FromYaw returns the rotation by yaw radians about the z axis.
func FromYaw(yaw float64) Quaternion {
	sin, cos := math.Sincos(yaw / 2)
	return Quaternion{Z: sin, W: cos}
}

// Yaw returns the rotation about the z axis, from -π to π.
func (q Quaternion) Yaw() float64 {
	return math.Atan2(2*(q.W*q.Z+q.X*q.Y), q.W*q.W+q.X*q.X-q.Y*q.Y-q.Z*q.Z)
}

// Mul returns the rotation r followed by q.
func (q Quaternion) Mul(r Quaternion) Quaternion {
	return Quaternion{
		X: q.W*r.X + q.X*r.W + q.Y*r.Z - q.Z*r.Y,
		Y: q.W*r.Y - q.X*r.Z + q.Y*r.W + q.Z*r.X,
		Z: q.W*r.Z + q.X*r.Y - q.Y*r.X + q.Z*r.W,
		W: q.W*r.W - q.X*r.X - q.Y*r.Y - q.Z*r.Z,
	}
}

// Conjugate returns the opposite rotation.
func (q Quaternion) Conjugate() Quaternion { return Quaternion{-q.X, -q.Y, -q.Z, q.W} }

// Rotate returns p turned by q.
func (q Quaternion) Rotate(p Point) Point {
	r := q.Mul(Quaternion{X: p.X, Y: p.Y, Z: p.Z}).Mul(q.Conjugate())
	return Point{r.X, r.Y, r.Z}
}

// Dot returns the scalar product, which is 1 for a valid rotation with itself.
func (q Quaternion) Dot(r Quaternion) float64 { return q.X*r.X + q.Y*r.Y + q.Z*r.Z + q.W*r.W }

// Slerp returns the rotation a fraction t of the shorter way from q to r.
func (q Quaternion) Slerp(r Quaternion, t float64) Quaternion {
	cos := q.Dot(r)
	a, b := 1-t, t
	if angle := math.Acos(min(1, math.Abs(cos))); angle > 1e-6 {
		a, b = math.Sin(a*angle)/math.Sin(angle), math.Sin(b*angle)/math.Sin(angle)
	}
	if cos < 0 {
		b = -b
	}
	return Quaternion{a*q.X + b*r.X, a*q.Y + b*r.Y, a*q.Z + b*r.Z, a*q.W + b*r.W}
}
