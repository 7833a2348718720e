package geom

import (
	"math"
	"sort"
)

// Line is a path measured once, so that questions about distance along it do
// not take a pass over its poses. Distances are in the x-y plane.
type Line struct {
	Path
	along []float64 // from the first pose to each
}

// Measure returns p as a Line.
func Measure(p Path) Line {
	along := make([]float64, len(p.Poses))
	for i := 1; i < len(along); i++ {
		along[i] = along[i-1] + p.Poses[i-1].Pose.Position.Distance(p.Poses[i].Pose.Position)
	}
	return Line{p, along}
}

// Remaining returns the length from pose i to the end, which is 0 if there is no such pose.
func (l Line) Remaining(i int) float64 {
	if i < 0 || i >= len(l.along) {
		return 0
	}
	return l.along[len(l.along)-1] - l.along[i]
}

// Ahead returns the index of the first pose that is more than distance along
// from pose i, or the number of poses if there is none.
func (l Line) Ahead(i int, distance float64) int {
	return i + 1 + sort.Search(len(l.along)-i-1, func(k int) bool { return l.along[i+1+k]-l.along[i] > distance })
}

// Behind returns the lowest index of a pose that is at most distance back from pose i.
func (l Line) Behind(i int, distance float64) int {
	return sort.Search(i, func(k int) bool { return l.along[i]-l.along[k] <= distance })
}

// Nearest returns the index of the pose in [from, to) that is closest to p. Of
// equally close ones it prefers guess, and then the first; a good guess also
// makes the search short. The range must not be empty.
func (l Line) Nearest(p Point, from, to, guess int) int {
	best := min(max(guess, from), to-1)
	least := l.Poses[best].Pose.Position.Distance(p)
	for i := from; i < to; {
		d := l.Poses[i].Pose.Position.Distance(p)
		if d < least {
			best, least = i, d
		}
		// No pose within d-least along the line can be closer than the best.
		if slack := d - least; slack > 0 && !math.IsInf(slack, 0) {
			i = l.Ahead(i, slack)
		} else {
			i++
		}
	}
	return best
}
