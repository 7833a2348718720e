package tf

import (
	"fmt"
	"slices"
	"time"

	"bt_executor/rosbridge/geom"
)

const (
	// history is how long a moving frame's past is kept.
	history = 10 * time.Second
	// disorder is how far out of order a sample may come. An older one means that the clock has jumped back.
	disorder = time.Second
	// maxDepth ends the walk up a chain of frames that publishers have made a loop.
	maxDepth = 256
)

type sample struct {
	stamp time.Time
	pose  geom.Pose
}

// frame is a coordinate frame with its poses in its parent, oldest first.
type frame struct {
	name    string
	parent  *frame
	static  bool
	samples []sample
}

func (f *frame) add(parent *frame, s sample, static bool) {
	if static || f.static || parent != f.parent || s.stamp.Before(f.newest().Add(-disorder)) {
		f.parent, f.static, f.samples = parent, static, append(f.samples[:0], s)
		return
	}
	if s.stamp.After(f.newest()) {
		f.samples = append(f.samples, s)
	} else if i, found := f.search(s.stamp); found {
		f.samples[i] = s
	} else {
		f.samples = slices.Insert(f.samples, i, s)
	}
	for oldest := f.newest().Add(-history); f.samples[0].stamp.Before(oldest); {
		f.samples = f.samples[1:]
	}
}

func (f *frame) newest() time.Time { return f.samples[len(f.samples)-1].stamp }

func (f *frame) search(at time.Time) (int, bool) {
	return slices.BinarySearchFunc(f.samples, at, func(s sample, at time.Time) int { return s.stamp.Compare(at) })
}

// poseAt returns the frame's pose in its parent, interpolated between samples.
func (f *frame) poseAt(at time.Time) (geom.Pose, error) {
	if f.static {
		return f.samples[0].pose, nil
	}
	i, found := f.search(at)
	switch {
	case found:
		return f.samples[i].pose, nil
	case i == 0:
		return geom.Pose{}, fmt.Errorf("frame %q is known only from %v after the time asked for", f.name, f.samples[0].stamp.Sub(at))
	case i == len(f.samples):
		return geom.Pose{}, fmt.Errorf("frame %q is known only until %v before the time asked for", f.name, at.Sub(f.newest()))
	}
	a, b := f.samples[i-1], f.samples[i]
	t := float64(at.Sub(a.stamp)) / float64(b.stamp.Sub(a.stamp))
	return geom.Pose{
		Position:    a.pose.Position.Lerp(b.pose.Position, t),
		Orientation: a.pose.Orientation.Slerp(b.pose.Orientation, t),
	}, nil
}

// poseIn returns the frame's pose in its ancestor top.
func (f *frame) poseIn(top *frame, at time.Time) (geom.Pose, error) {
	pose := geom.Identity()
	for ; f != top; f = f.parent {
		link, err := f.poseAt(at)
		if err != nil {
			return pose, err
		}
		pose = link.Compose(pose)
	}
	return pose, nil
}

// latestBelow lowers limit, if set, to the latest time at which every moving link up to top is known.
func (f *frame) latestBelow(top *frame, limit time.Time) time.Time {
	for ; f != top; f = f.parent {
		if !f.static && (limit.IsZero() || f.newest().Before(limit)) {
			limit = f.newest()
		}
	}
	return limit
}

func commonAncestor(a, b *frame) *frame {
	for i := 0; a != nil && i < maxDepth; i, a = i+1, a.parent {
		for j, f := 0, b; f != nil && j < maxDepth; j, f = j+1, f.parent {
			if f == a {
				return a
			}
		}
	}
	return nil
}
