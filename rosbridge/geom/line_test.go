package geom

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func TestLineAgreesWithAPassOverThePoses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		step := rapid.Float64Range(-1, 1)
		var path Path
		var at Point
		for range rapid.IntRange(1, 200).Draw(t, "poses") {
			at = at.Add(Point{X: step.Draw(t, "dx"), Y: step.Draw(t, "dy")})
			path.Poses = append(path.Poses, PoseStamped{Pose: Pose{Position: at}})
		}
		p := Point{X: 5 * step.Draw(t, "x"), Y: 5 * step.Draw(t, "y")}
		line := Measure(path)

		got := line.Nearest(p, 0, len(path.Poses), rapid.IntRange(-5, 300).Draw(t, "guess"))

		want := Nearest(path.Poses, p)
		assert.InDelta(t, path.Poses[want].Pose.Position.Distance(p), path.Poses[got].Pose.Position.Distance(p), 1e-9)
		assert.InDelta(t, Length(path.Poses[got:]), line.Remaining(got), 1e-9)
	})
}

func TestLineAheadAndBehind(t *testing.T) {
	var path Path
	for x := range 5 {
		path.Poses = append(path.Poses, PoseStamped{Pose: Planar(float64(x), 0, 0)})
	}
	line := Measure(path)
	assert.Equal(t, []int{2, 4, 5}, []int{line.Ahead(1, 0), line.Ahead(1, 2), line.Ahead(1, 9)})
	assert.Equal(t, []int{3, 1, 0}, []int{line.Behind(3, 0), line.Behind(3, 2), line.Behind(3, 9)})
	assert.Zero(t, line.Remaining(5))
}

// BenchmarkLineNearest is what a navigator asks of a long path on each tick.
func BenchmarkLineNearest(b *testing.B) {
	var path Path
	for i := range 10_000 {
		path.Poses = append(path.Poses, PoseStamped{Pose: Planar(float64(i%500)/20, float64(i/500), 0)})
	}
	line, nearest := Measure(path), 0
	for b.Loop() {
		nearest = line.Nearest(Point{X: 12, Y: 9.1}, 0, len(path.Poses), nearest)
	}
}
