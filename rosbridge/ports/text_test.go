package ports_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"bt_executor/bt/value"
	"bt_executor/msgs"
	"bt_executor/rosbridge/ports"
)

var (
	types  = msgs.Builtin(msgs.Kilted)
	reader = ports.Reader{Frame: func() string { return "map" }, Now: func() time.Time { return time.Unix(7, 0) }}
)

// set gives a field of a message the value of a port, and returns the message.
func set(t require.TestingT, typeName, field string, v any) (*msgs.Message, error) {
	messageType, err := types.Message(typeName)
	require.NoError(t, err)
	path, err := messageType.Path(field)
	require.NoError(t, err)
	typed, err := reader.Type(path.Type()).Coerce(value.Of(v))
	if err != nil {
		return nil, err
	}
	b := reader.Builder(messageType.Default())
	if err := b.Fix("port", path, typed); err != nil {
		return nil, err
	}
	return b.Build()
}

const (
	long  = "1500000000;odom;1;2;3;0;0;1;0"
	poses = "nav_msgs/msg/Path"
	goals = "nav_msgs/msg/Goals"
)

func TestTextForms(t *testing.T) {
	for _, c := range []struct{ typ, field, text, read, want string }{
		{"geometry_msgs/PoseStamped", "", " 1.5; -2 ;0; ", "", "{header: {stamp: {sec: 0, nanosec: 0}, frame_id: map}, pose: {position: {x: 1.5, y: -2.0, z: 0.0}, orientation: {x: 0.0, y: 0.0, z: 0.0, w: 1.0}}}"},
		{"geometry_msgs/PoseStamped", "", long, "header", "{stamp: {sec: 1, nanosec: 500000000}, frame_id: odom}"},
		{"geometry_msgs/PoseStamped", "", `json:{"pose": {"position": {"x": 4}}}`, "pose.position.x", "4"},
		{"geometry_msgs/PoseStamped", "", "{header: auto}", "header.stamp.sec", "7"},
		{"geometry_msgs/Pose", "", "1;2;3;0;0;1;0", "orientation.z", "1"},
		{"geometry_msgs/Twist", "linear", "1;2;3", "linear.z", "3"},
		{"geometry_msgs/Pose", "orientation", "0;0;1;0", "orientation.w", "0"},
		{poses, "", "5;odom;" + long + ";" + long, "poses[1].header.stamp.sec", "1"},
		{poses, "", "5;odom", "header.frame_id", "odom"},
		{poses, "", "1;2", "poses[0].pose.position.y", "2"},
		{poses, "", "1;2;0 | 3;4;0", "poses[1].pose.position.y", "4"},
		{poses, "poses", long + ";" + long, "poses[1].pose.position.z", "3"},
		{poses, "poses", "1;2|3;4", "poses[1].header.frame_id", "map"},
		{poses, "poses", "[{pose: {position: {x: 8}}}]", "poses[0].pose.position.x", "8"},
		{goals, "", "1;2;0 | 3;4;0", "goals[1].pose.position.x", "3"},
		{goals, "", "[{pose: {position: {x: 8}}}]", "goals[0].pose.position.x", "8"},
		{"nav2_msgs/WaypointStatus", "", "1;4;" + long + ";9;late", "error_msg", "late"},
		{"std_msgs/Int32MultiArray", "data", "1; 2;3", "data", "[1, 2, 3]"},
		{"std_msgs/String", "data", "a;b: c", "data", "a;b: c"},
		{"nav2_msgs/action/Wait_Goal", "time", "1.25", "time", "{sec: 1, nanosec: 250000000}"},
	} {
		m, err := set(t, c.typ, c.field, c.text)
		if assert.NoError(t, err, c.text) {
			got, err := m.Get(c.read)
			require.NoError(t, err, c.text)
			assert.Equal(t, c.want, fmt.Sprint(got), c.text)
		}
	}
}

func TestWrongTextNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"1,5;2,5;0":     "decimals take a point",
		"1,2,0":         "values a semicolon",
		"1":             "too few values",
		"1;2;nan":       `"nan" is not a number`,
		"1;2;0;0":       "should name a frame",
		"0;map;1;2;3":   "too few values",
		long + ";1":     "one value too many",
		"now;map;1;2;3": "not a whole number of nanoseconds",
	} {
		_, err := set(t, "geometry_msgs/PoseStamped", "", text)
		assert.ErrorContains(t, err, want, text)
	}
	_, err := set(t, poses, "poses", "1;2;0;3;4;0")
	assert.ErrorContains(t, err, "should name a frame", "short poses need bars between them")
}

func TestListsOfPosesAndGoalsAreInterchangeable(t *testing.T) {
	asGoals, err := set(t, goals, "", "1;2 | 3;4")
	require.NoError(t, err)
	asPath, err := set(t, poses, "poses", asGoals)
	require.NoError(t, err)
	list, _ := asPath.Field("poses")
	again, err := set(t, goals, "", list)
	require.NoError(t, err)
	assert.True(t, asGoals.Equal(again))
}

func TestNoTextPanics(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		text := rapid.StringMatching(`((1|0\.5|map|-|,|\{|\[| |)[;|]?){0,24}`).Draw(r, "text")
		for _, name := range []string{poses, goals, "geometry_msgs/PoseStamped", "nav2_msgs/WaypointStatus"} {
			m, err := set(r, name, "", text)
			assert.True(r, (m == nil) != (err == nil))
		}
	})
}
