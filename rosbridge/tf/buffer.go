// Package tf follows /tf and /tf_static and answers where one frame is in another.
package tf

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"bt_executor/internal/spell"
	"bt_executor/rosbridge/geom"
)

// Buffer holds the recent transforms between frames. Its zero value is empty,
// and it is safe for concurrent use.
type Buffer struct {
	mu     sync.RWMutex
	frames map[string]*frame
	// catchUp, if set, adds the transforms that have arrived but wait to be taken.
	catchUp func()
}

// Add records a transform. One that is not a rigid motion between two named
// frames is refused.
func (b *Buffer) Add(t geom.TransformStamped, static bool) error {
	parent, child := frameName(t.Header.FrameID), frameName(t.ChildFrameID)
	pose := t.Transform.Pose()
	if parent == "" || child == "" || parent == child {
		return fmt.Errorf("transform from %q to %q does not link two frames", parent, child)
	}
	sum := pose.Position.X + pose.Position.Y + pose.Position.Z
	unit := math.Abs(pose.Orientation.Dot(pose.Orientation)-1) < 0.01
	if !unit || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return fmt.Errorf("transform from %q to %q is not a finite position and a unit quaternion", parent, child)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.frame(child).add(b.frame(parent), sample{t.Header.Stamp, pose}, static)
	return nil
}

// Lookup returns the pose of source in target at a time. The zero time asks for
// the latest at which the whole chain is known; the result is stamped with it,
// or with the zero time if every link is static.
func (b *Buffer) Lookup(target, source string, at time.Time) (geom.PoseStamped, error) {
	target, source = frameName(target), frameName(source)
	out := geom.PoseStamped{Header: geom.Header{Stamp: at, FrameID: target}, Pose: geom.Identity()}
	if target == source {
		return out, nil
	}
	if b.catchUp != nil {
		b.catchUp()
	}
	b.mu.RLock()
	defer b.mu.RUnlock()
	for _, name := range [...]string{target, source} {
		if b.frames[name] == nil {
			known := slices.Collect(maps.Keys(b.frames))
			return out, fmt.Errorf("frame %q is not known%s", name, spell.Suffix(name, known))
		}
	}
	to, from := b.frames[target], b.frames[source]
	top := commonAncestor(to, from)
	if top == nil {
		return out, fmt.Errorf("frames %q and %q are not connected", target, source)
	}
	if unset(at) {
		at = to.latestBelow(top, from.latestBelow(top, time.Time{}))
		out.Header.Stamp = at
	}
	up, err := from.poseIn(top, at)
	if err != nil {
		return out, err
	}
	down, err := to.poseIn(top, at)
	out.Pose = down.Inverse().Compose(up)
	return out, err
}

// Transform returns p in the target frame, as the frames stood at p's stamp.
func (b *Buffer) Transform(p geom.PoseStamped, target string) (geom.PoseStamped, error) {
	origin, err := b.Lookup(target, p.Header.FrameID, p.Header.Stamp)
	origin.Pose = origin.Pose.Compose(p.Pose)
	return origin, err
}

func (b *Buffer) frame(name string) *frame {
	f := b.frames[name]
	if f == nil {
		if b.frames == nil {
			b.frames = map[string]*frame{}
		}
		f = &frame{name: name}
		b.frames[name] = f
	}
	return f
}

func frameName(id string) string { return strings.TrimPrefix(id, "/") }

// unset reports whether t is Go's zero time or that of ROS.
func unset(t time.Time) bool { return t.IsZero() || t.UnixNano() == 0 }
