package ports

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"bt_executor/msgs"
	"bt_executor/rosbridge/geom"
)

// form is how a message type is written as values with semicolons between them.
type form struct {
	usage string
	read  func(*cells) any
}

// maxYaw is a full turn, as people round it. A larger yaw is surely in degrees.
const maxYaw = 6.3

const poseUsage = "x;y;yaw or stamp;frame;x;y;z;qx;qy;qz;qw"

var forms = map[string]form{
	"geometry_msgs/msg/Point":      {"x;y;z", func(c *cells) any { return c.point() }},
	"geometry_msgs/msg/Vector3":    {"x;y;z", func(c *cells) any { return c.point() }},
	"geometry_msgs/msg/Quaternion": {"x;y;z;w", func(c *cells) any { return c.quaternion() }},
	"geometry_msgs/msg/Pose":       {"x;y;yaw or x;y;z;qx;qy;qz;qw", func(c *cells) any { return c.pose() }},
	poseStamped:                    {poseUsage, func(c *cells) any { return c.poseStamped() }},
	"nav_msgs/msg/Path": {"x;y;yaw | x;y;yaw … or stamp;frame and nine values a pose", func(c *cells) any {
		header, poses := c.headedPoses()
		return geom.Path{Header: header, Poses: poses}
	}},
	goalsType: {"x;y;yaw | x;y;yaw … or stamp;frame and nine values a pose", func(c *cells) any {
		header, poses := c.headedPoses()
		return goals{header, poses}
	}},
	"nav2_msgs/msg/WaypointStatus": {"status;index;nine values of a pose;error_code;error_msg", func(c *cells) any {
		return map[string]any{
			"waypoint_status": c.next(), "waypoint_index": c.next(), "waypoint_pose": c.longPose(),
			"error_code": c.next(), "error_msg": c.next(),
		}
	}},
}

// fromText reads the forms with semicolons, and leaves YAML and JSON to package msgs.
func (r Reader) fromText(ft msgs.FieldType, text string) (any, error) {
	trimmed := strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(trimmed, "[") && is(ft, goalsType):
		return r.regroupText(ft, trimmed)
	case strings.HasPrefix(trimmed, "["), strings.HasPrefix(trimmed, "{"), strings.HasPrefix(trimmed, "json:"):
		return text, nil
	case ft.Kind != msgs.KindMessage && ft.Shape != msgs.Single:
		return split(trimmed, ";"), nil
	case ft.Kind != msgs.KindMessage, strings.Contains(trimmed, ": "):
		return text, nil
	}
	f, ok := forms[ft.Message.Name()]
	if !ok {
		return text, nil
	}
	c := &cells{frame: r.Frame()}
	var x any
	if ft.Shape == msgs.Single {
		c.left = split(trimmed, ";")
		x = f.read(c)
	} else {
		x = readList(c, trimmed, f.read)
	}
	if c.err == nil && len(c.left) > 0 {
		c.err = fmt.Errorf("%q is one value too many", c.left[0])
	}
	if c.err != nil {
		return nil, fmt.Errorf("%.80q is not a %s: %w; write %s, or YAML in braces", text, ft, c.err, f.usage)
	}
	return x, nil
}

func (r Reader) regroupText(ft msgs.FieldType, list string) (any, error) {
	field, _ := ft.Message.Field("goals")
	poses, err := r.messages(field.Type.Message, list)
	return r.regroup(ft, poses), err
}

// readList reads items that have bars between them, or that simply follow one another.
func readList[T any](c *cells, text string, read func(*cells) T) []T {
	items := []T{}
	for _, group := range split(text, "|") {
		c.left = split(group, ";")
		for len(c.left) > 0 && c.err == nil {
			items = append(items, read(c))
			c.long = true
		}
		c.long = false
	}
	return items
}

func split(text, separator string) []string {
	parts := strings.Split(text, separator)
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	if last := len(parts) - 1; parts[last] == "" {
		return parts[:last]
	}
	return parts
}

// cells reads values one after another, and keeps the first error.
type cells struct {
	left  []string
	frame string
	long  bool // a pose has been read from these cells, so the rest are not a short one
	err   error
}

func (c *cells) fail(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

// next returns the next value, which is empty past the end.
func (c *cells) next() string {
	if len(c.left) == 0 {
		return ""
	}
	cell := c.left[0]
	c.left = c.left[1:]
	return cell
}

func (c *cells) number() float64 {
	if len(c.left) == 0 {
		c.fail("it has too few values")
	}
	cell := c.next()
	x, err := strconv.ParseFloat(cell, 64)
	switch {
	case err != nil && strings.Contains(cell, ","):
		c.fail("%q has a comma, but decimals take a point and values a semicolon", cell)
	case err != nil || math.IsNaN(x) || math.IsInf(x, 0):
		c.fail("%q is not a number", cell)
	}
	return x
}

func (c *cells) point() geom.Point { return geom.Point{X: c.number(), Y: c.number(), Z: c.number()} }

func (c *cells) quaternion() geom.Quaternion {
	return geom.Quaternion{X: c.number(), Y: c.number(), Z: c.number(), W: c.number()}
}

func (c *cells) isShort() bool { return !c.long && len(c.left) <= 3 }

func (c *cells) pose() geom.Pose {
	if !c.isShort() {
		return geom.Pose{Position: c.point(), Orientation: c.quaternion()}
	}
	x, y, yaw := c.number(), c.number(), 0.0
	if len(c.left) > 0 {
		yaw = c.number()
	}
	if math.Abs(yaw) > maxYaw {
		c.fail("the yaw %v is over a full turn: it is in radians, and %[1]v° is %.4f", yaw, yaw*math.Pi/180)
	}
	return geom.Planar(x, y, yaw)
}

func (c *cells) header() geom.Header {
	cell := c.next()
	nanoseconds, err := strconv.ParseInt(cell, 10, 64)
	frame := c.next()
	if _, notNumber := strconv.ParseFloat(frame, 64); notNumber == nil {
		c.fail("the second value, %q, should name a frame", frame)
	} else if err != nil {
		c.fail("the stamp %q is not a whole number of nanoseconds", cell)
	}
	return geom.Header{Stamp: time.Unix(0, nanoseconds), FrameID: frame}
}

func (c *cells) longPose() geom.PoseStamped {
	return geom.PoseStamped{Header: c.header(), Pose: geom.Pose{Position: c.point(), Orientation: c.quaternion()}}
}

func (c *cells) poseStamped() geom.PoseStamped {
	if c.isShort() {
		return geom.PoseStamped{Header: geom.Header{FrameID: c.frame}, Pose: c.pose()}
	}
	return c.longPose()
}

// headedPoses reads poses, with a header before them unless the first value begins a pose.
func (c *cells) headedPoses() (geom.Header, []geom.PoseStamped) {
	header := geom.Header{FrameID: c.frame}
	if len(c.left)%9 == 2 {
		if _, notNumber := strconv.ParseFloat(c.left[1], 64); notNumber != nil && !strings.Contains(c.left[1], "|") {
			header = c.header()
		}
	}
	return header, readList(c, strings.Join(c.left, ";"), (*cells).poseStamped)
}
