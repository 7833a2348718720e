package geom

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestComposeAndInverse(t *testing.T) {
	robot := Planar(1, 2, math.Pi/2)
	ahead := robot.Compose(Planar(3, 0, 0.5))
	assert.InDelta(t, 0, ahead.Position.Distance(Point{X: 1, Y: 5}), 1e-12)
	assert.InDelta(t, math.Pi/2+0.5, ahead.Orientation.Yaw(), 1e-12)

	back := robot.Inverse().Compose(ahead)
	assert.InDelta(t, 0, back.Position.Distance(Point{X: 3}), 1e-12)
	assert.InDelta(t, 0.5, back.Orientation.Yaw(), 1e-12)
}

func TestSlerpTakesTheShorterWay(t *testing.T) {
	assert.InDelta(t, 0.25, FromYaw(0).Slerp(FromYaw(1), 0.25).Yaw(), 1e-12)
	assert.InDelta(t, math.Pi, math.Abs(FromYaw(3).Slerp(FromYaw(-3), 0.5).Yaw()), 1e-12)
	assert.InDelta(t, 1, FromYaw(1).Slerp(FromYaw(1), 0.5).Yaw(), 1e-12)
}

func TestLengthAndNearest(t *testing.T) {
	poses := []PoseStamped{{Pose: Planar(0, 0, 0)}, {Pose: Planar(3, 4, 0)}, {Pose: Planar(3, 5, 0)}}
	assert.InDelta(t, 6, Length(poses), 1e-12)
	assert.Equal(t, 1, Nearest(poses, Point{X: 3, Y: 3}))
	assert.Equal(t, -1, Nearest(nil, Point{}))
}
