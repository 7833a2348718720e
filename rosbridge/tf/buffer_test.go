package tf

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/geom"
)

func link(parent, child string, sec int64, pose geom.Pose) geom.TransformStamped {
	return geom.TransformStamped{
		Header: geom.Header{Stamp: time.Unix(sec, 0), FrameID: parent}, ChildFrameID: child, Transform: pose.Transform(),
	}
}

func robot(t *testing.T) *Buffer {
	b := &Buffer{}
	require.NoError(t, b.Add(link("map", "odom", 100, geom.Planar(10, 0, 0)), false))
	require.NoError(t, b.Add(link("map", "odom", 102, geom.Planar(10, 0, 0)), false))
	require.NoError(t, b.Add(link("odom", "base", 100, geom.Planar(0, 0, math.Pi/2)), false))
	require.NoError(t, b.Add(link("odom", "base", 104, geom.Planar(9, 0, math.Pi/2)), false))
	require.NoError(t, b.Add(link("odom", "base", 103, geom.Planar(3, 0, math.Pi/2)), false)) // out of order
	require.NoError(t, b.Add(link("/base", "laser", 0, geom.Planar(1, 0, 0)), true))
	require.NoError(t, b.Add(link("map", "dock", 0, geom.Planar(0, 5, 0)), true))
	return b
}

func TestLatestIsTheLatestCommonTime(t *testing.T) {
	got, err := robot(t).Lookup("dock", "laser", time.Time{})
	require.NoError(t, err)
	assert.Equal(t, time.Unix(102, 0), got.Header.Stamp)
	assert.InDelta(t, 0, got.Pose.Position.Distance(geom.Point{X: 12, Y: -4}), 1e-9)
	assert.InDelta(t, math.Pi/2, got.Pose.Orientation.Yaw(), 1e-9)
}

func TestTransformInterpolatesAtTheStamp(t *testing.T) {
	in := geom.PoseStamped{Header: geom.Header{Stamp: time.Unix(101, 0), FrameID: "base"}, Pose: geom.Planar(2, 0, 0)}
	got, err := robot(t).Transform(in, "map")
	require.NoError(t, err)
	assert.Equal(t, "map", got.Header.FrameID)
	assert.InDelta(t, 0, got.Pose.Position.Distance(geom.Point{X: 11, Y: 2}), 1e-9)
}

func TestLookupSaysWhatIsMissing(t *testing.T) {
	b := robot(t)
	require.NoError(t, b.Add(link("a", "b", 0, geom.Identity()), true))
	require.NoError(t, b.Add(link("b", "a", 0, geom.Identity()), true))
	_, err := b.Lookup("map", "lazer", time.Time{})
	assert.ErrorContains(t, err, `did you mean "laser"?`)
	_, err = b.Lookup("map", "a", time.Time{})
	assert.ErrorContains(t, err, "not connected")
	_, err = b.Lookup("map", "base", time.Unix(103, 0))
	assert.ErrorContains(t, err, `"odom" is known only until 1s before`)
}

func TestBadTransformsAreRefused(t *testing.T) {
	b := &Buffer{}
	assert.Error(t, b.Add(link("a", "a", 0, geom.Identity()), false))
	assert.Error(t, b.Add(link("a", "b", 0, geom.Pose{}), false))
	assert.Error(t, b.Add(link("a", "b", 0, geom.Planar(math.NaN(), 0, 0)), false))
}

func TestHistoryIsBoundedAndSurvivesAJumpBack(t *testing.T) {
	b := &Buffer{}
	for sec := range int64(1000) {
		require.NoError(t, b.Add(link("map", "base", sec+1, geom.Planar(1, 0, 0)), false))
	}
	assert.Len(t, b.frames["base"].samples, 11)

	for _, sec := range []int64{997, 5} {
		require.NoError(t, b.Add(link("map", "base", sec, geom.Planar(float64(sec), 0, 0)), false))
		got, err := b.Lookup("map", "base", time.Time{})
		require.NoError(t, err)
		assert.InDelta(t, sec, got.Pose.Position.X, 1e-9)
	}
}
