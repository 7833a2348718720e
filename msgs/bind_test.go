package msgs

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type goHeader struct {
	Stamp   time.Time
	FrameID string
}

type goPoseStamped struct {
	Header goHeader
	Pose   struct {
		Position    struct{ X, Y, Z float64 }
		Orientation struct{ X, Y, Z, W float64 }
	}
}

type goPath struct {
	Header goHeader
	Poses  []goPoseStamped
}

func goPoses(n int) []goPoseStamped {
	poses := make([]goPoseStamped, n)
	for i := range poses {
		poses[i].Header = goHeader{time.Unix(int64(i), 1), "map"}
		poses[i].Pose.Position.X, poses[i].Pose.Orientation.W = float64(i), 1
	}
	return poses
}

func longPath(n int) *Message {
	return build("nav_msgs/Path", goPath{goHeader{FrameID: "map"}, goPoses(n)})
}

// roundTrip checks that v is the message that the YAML gives, both ways.
func roundTrip[T any](t *testing.T, definition, yaml string, v T) {
	t.Helper()
	typ := must(define(definition))
	want := must(typ.Marshal(yaml))
	assert.Equal(t, want, must(typ.Marshal(v)))
	assert.Equal(t, want, must(typ.Marshal(&v)))
	var got T
	require.NoError(t, typ.Unmarshal(want, &got))
	assert.Equal(t, v, got)
}

func TestBindingBothWays(t *testing.T) {
	type status int8
	type name string
	type base struct{ Inner, Hidden int32 }
	roundTrip(t, "int8 a; uint16 b; float32 c; int64 d; bool e; wstring f", "{a: -1, b: 2, c: 0.5, d: 4, e: true, f: é}", struct {
		A status
		B int
		C float64
		D uint8
		E bool
		F name
	}{-1, 2, 0.5, 4, true, "é"})
	roundTrip(t, "int32 inner; int32 hidden; int32 type; int32 left 5; int32 lower 6", "{inner: 1, hidden: 2, type: 3}", struct {
		base
		Hidden int32
		Kind   int32 `ros:"type"`
		Left   int32 `ros:"-"`
		Extra  string
		lower  int32
	}{base: base{Inner: 1}, Hidden: 2, Kind: 3})
	roundTrip(t, "uint8[2] a; int16[2] b; float32[] c; string[<=2] d; bool[] e; int8[] f", "{a: [1, 2], b: [3, 4], c: [5], d: [x, z], e: [true]}", struct {
		A [2]byte
		B []int
		C []float32
		D [2]string
		E []bool
		F []int8
	}{[2]byte{1, 2}, []int{3, 4}, []float32{5}, [2]string{"x", "z"}, []bool{true}, nil})
	roundTrip(t, "builtin_interfaces/Time a; builtin_interfaces/Time b; "+duration+" c; "+duration+" d; float32 e", "{a: 1.5, c: -0.25, d: 2.5, e: 0.5}", struct {
		A, B time.Time
		C    time.Duration
		D    float64
		E    time.Duration
	}{time.Unix(1, 5e8), time.Time{}, -250 * time.Millisecond, 2.5, 500 * time.Millisecond})
	roundTrip(t, "int8 a; int8 b; "+point+" c; std_msgs/Empty d; "+point+"[] e", "{a: 1, b: 2, c: {y: 3}, e: [{x: 1}, {z: 2}]}", struct {
		A *int
		B any
		C map[string]any
		D struct{}
		E []struct{ X, Y, Z float64 }
	}{A: new(1), B: int64(2), C: map[string]any{"x": 0.0, "y": 3.0, "z": 0.0}, E: []struct{ X, Y, Z float64 }{{X: 1}, {Z: 2}}})
}

// Go pads a struct from its own start, and CDR from the start of the message.
func TestBindingWhereGoAndCDRPadDifferently(t *testing.T) {
	type inner struct {
		A, B int32
		C    float64
		D    int8
		E    [3]int8
		F    int32
	}
	typ := must(defining(map[string]string{
		"p/msg/T": "I[] list",
		"p/msg/I": "int32 a; int32 b; float64 c; int8 d; int8[3] e; int32 f",
	}).Message("p/T"))
	in := struct{ List []inner }{[]inner{{1, 2, 3, 4, [3]int8{5, 6, 7}, 8}, {F: 9}}}
	cdr := must(typ.Marshal(in))
	assert.Equal(t, must(typ.Marshal("list: [{a: 1, b: 2, c: 3, d: 4, e: [5, 6, 7], f: 8}, {f: 9}]")), cdr)
	var out struct{ List []inner }
	require.NoError(t, typ.Unmarshal(cdr, &out))
	assert.Equal(t, in, out)
}

func TestNilWritesTheDefault(t *testing.T) {
	typ := must(define("int8 a 1; int8 b 2; geometry_msgs/Quaternion c; int8[] d [3]; int8[2] e; " + point + " f"))
	assert.True(t, typ.Default().Equal(must(typ.From(struct {
		A *int
		B any
		C *Message
		D *List
		E []int8
		F map[string]any
	}{}))))
}

func TestOneStructServesEveryDistribution(t *testing.T) {
	type result struct{ ErrorCode int }
	for _, d := range Distros() {
		got := result{-1}
		require.NoError(t, must(must(Builtin(d).Action("nav2_msgs/FollowPath")).Result.From(result{104})).To(&got))
		assert.Equal(t, map[bool]int{true: -1, false: 104}[d == Humble], got.ErrorCode)
	}
}

func TestViewsInStructs(t *testing.T) {
	m := longPath(50)
	var got struct {
		Header *Message
		Poses  *List
	}
	require.NoError(t, m.To(&got))
	assert.Same(t, m.buf, got.Poses.buf)
	assert.Equal(t, m.Encode(), must(m.Type().Marshal(got)))

	var each struct{ Poses []*Message }
	require.NoError(t, m.To(&each))
	assert.True(t, each.Poses[49].Equal(got.Poses.Index(49).(*Message)))

	var x float32
	require.NoError(t, must(m.Type().Path("poses[7].pose.position.x")).To(m, &x))
	assert.Equal(t, float32(7), x)
}

func TestBindingErrors(t *testing.T) {
	m := must(must(define("int32[] a; " + point + " p; float64 f")).From("{a: [1, 300], f: .inf}"))
	for want, dst := range map[string]any{
		"field a[1]: 300 is out of range for int8":        &struct{ A []int8 }{},
		"field a: a list of 2 does not match a Go array":  &struct{ A [3]int32 }{},
		"field a: int32[] does not match the Go type int": &struct{ A int }{},
		"field p.x: float64 does not match the Go type b": &struct{ P struct{ X bool } }{},
		"field f: float64 does not match the Go type str": &struct{ F string }{},
		"does not match the Go type time.Time":            &struct{ P time.Time }{},
		"does not match the Go type *msgs.Message":        &struct{ A *Message }{},
		"field f: +Inf seconds is out of range":           &struct{ F time.Duration }{},
		"want a pointer to fill":                          struct{}{},
	} {
		assert.ErrorContains(t, m.To(dst), want)
	}
	assert.ErrorContains(t, must(m.Get("a")).(*List).To(new(int)), "want a pointer to a slice")
}

func TestAllocationsDoNotGrowWithAPath(t *testing.T) {
	follow := must(jazzy.Action("nav2_msgs/FollowPath")).Goal
	path := longPath(10_000)
	cdr, field := path.Encode(), must(follow.Path("path"))
	assert.LessOrEqual(t, testing.AllocsPerRun(5, func() {
		var poses goPath
		m := must(path.Type().Decode(cdr))
		_ = m.To(&poses)
		must(follow.Default().With(Edit{field, m})).Encode()
	}), 25.0)
}
