package msgs

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGet(t *testing.T) {
	m := longPath(100)
	for path, want := range map[string]any{
		"header.frame_id":           "map",
		"poses[2].pose.position.x":  2.0,
		"poses.64.pose.position.x":  64.0,
		"poses[-1].pose.position.x": 99.0,
		"poses[0].header.stamp.sec": int64(0),
		"":                          m,
	} {
		assert.Equal(t, want, must(m.Get(path)), path)
	}
	for path, want := range map[string]string{
		"pose":               `nav_msgs/msg/Path has no field "pose"; did you mean "poses"?`,
		"poses[1].pose.posn": "field poses[1].pose: geometry_msgs/msg/Pose has no field",
		"poses.pose":         "want an index such as [0]",
		"poses[1":            "want an index",
		"header[0]":          "field header: std_msgs/msg/Header is not a list",
		"header.frame_id.x":  `string has no field "x"`,
		"header.":            `has no field ""`,
		"poses[100]":         "field poses: index 100 is out of range for a list of 100",
		"poses[-101]":        "index -101 is out of range",
	} {
		_, err := m.Get(path)
		assert.ErrorContains(t, err, want, path)
	}
	_, ok := m.Field("nothing")
	assert.False(t, ok)

	_, err := must(define("int8[2] a")).Path("a[2]")
	assert.ErrorContains(t, err, "index 2 is out of range for int8[2]")
	_, err = must(m.Type().Path("header")).Get(build(point, nil))
	assert.EqualError(t, err, "want nav_msgs/msg/Path, got geometry_msgs/msg/Point")
}

func TestEdits(t *testing.T) {
	typ := must(defining(map[string]string{"p/msg/T": "string s; E[<=3] e; float64 f", "p/msg/E": "string n; int8 v 9"}).Message("p/T"))
	m := must(typ.From("{s: a, e: [{n: x}], f: 1}"))
	with := func(pairs ...string) (*Message, error) {
		var edits []Edit
		for i := 0; i < len(pairs); i += 2 {
			edits = append(edits, Edit{must(typ.Path(pairs[i])), pairs[i+1]})
		}
		return m.With(edits...)
	}
	for want, pairs := range map[string][]string{
		"{s: longer, e: [{n: x, v: 9}], f: 2.0}":                        {"f", "2", "s", "longer"},
		"{s: a, e: [{n: x, v: 1}], f: 1.0}":                             {"e[-1].v", "5", "e[0].v", "1"},
		"{s: a, e: [], f: 1.0}":                                         {"e[0].v", "1", "e", "[]"},
		`{s: "", e: [{n: z, v: 2}], f: 0.0}`:                            {"", "{e: [{v: 2}]}", "e[0].n", "z"},
		"{s: a, e: [{n: x, v: 9}, {n: b, v: 9}, {n: c, v: 9}], f: 1.0}": {"e[2].n", "c", "e[1].n", "b"},
	} {
		got, err := with(pairs...)
		require.NoError(t, err)
		assert.Equal(t, want, got.String())
	}
	assert.Equal(t, "{s: a, e: [{n: x, v: 9}], f: 1.0}", m.String(), "the original is unchanged")
	assert.Same(t, m, must(with()))

	_, err := with("e[2].n", "gap")
	assert.EqualError(t, err, "field e: index 2 is out of range for a list of 1")
	_, err = with("e[-2].n", "before")
	assert.EqualError(t, err, "field e: index -2 is out of range for a list of 1")
	_, err = with("e[0].v", "200")
	assert.EqualError(t, err, "field e[0].v: 200 is out of range for int8 (-128 to 127)")
	_, err = build(point, nil).With(Edit{must(typ.Path("f")), 1})
	assert.ErrorContains(t, err, "want p/msg/T")
}

func TestListViews(t *testing.T) {
	m := longPath(100)
	poses := must(m.Get("poses")).(*List)
	middle := poses.Slice(30, 90).Slice(10, 13)
	var got []goPoseStamped
	require.NoError(t, middle.To(&got))
	assert.Equal(t, goPoses(100)[40:43], got)
	assert.True(t, middle.Equal(must(must(m.Set("poses", middle)).Get("poses")).(*List)))
	assert.False(t, middle.Equal(poses.Slice(41, 44)))
	assert.Panics(t, func() { middle.Index(3) })
	assert.Panics(t, func() { middle.Slice(0, 4) })
}
