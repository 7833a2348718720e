package bt_test

import (
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/bt/bttest"
)

type reader[T any] struct {
	In  bt.In[T] `port:"in"`
	got *any
}

func (r *reader[T]) Tick(*bt.Node) (bt.Status, error) {
	x, err := r.In.Get()
	if *r.got = x; err != nil {
		*r.got = err.Error()
	}
	return bt.Success, nil
}

// read returns what a port of type T gives, or its error, when x is on the blackboard.
func read[T any](t *testing.T, attribute string, x any) (got any) {
	t.Helper()
	registry := bt.NewRegistry()
	registry.SetEnum("BLUE", 2)
	board := blackboard.New(nil)
	if x != nil {
		require.NoError(t, board.Set("x", x))
	}
	bttest.NewWith(t, "<Read "+attribute+"/>", bt.Options{Registry: registry, Blackboard: board},
		bt.Action("Read", "", reader[T]{got: &got})).Tick()
	return got
}

type (
	colour int
	point  struct{ X, MaxY float64 }
)

func TestPortsReadLiterals(t *testing.T) {
	assert.Equal(t, []float64{1, 2.5}, read[[]float64](t, `in="1;2.5"`, nil))
	assert.Equal(t, []string{"a;b"}, read[[]string](t, `in='json:["a;b"]'`, nil))
	assert.Equal(t, point{1, 2}, read[point](t, `in='json:{"x":1,"maxy":2}'`, nil))
	assert.Equal(t, point{X: 1}, read[point](t, `in='{"x":1}'`, nil))
	assert.Equal(t, "{a: 1}", read[string](t, `in="{a: 1}"`, nil))
	assert.Equal(t, 1500*time.Millisecond, read[time.Duration](t, `in="1.5s"`, nil))
	assert.Equal(t, netip.IPv6Loopback(), read[netip.Addr](t, `in="::1"`, nil))
	assert.Equal(t, colour(2), read[colour](t, `in="BLUE"`, nil))
	assert.Equal(t, uint64(1<<64-1), read[uint64](t, `in="18446744073709551615"`, nil))
	assert.Equal(t, []bool{true, false}, read[[]bool](t, `in=" true ; 0"`, nil))
	assert.Equal(t, 5, read[int](t, `in=" +5"`, nil))
	assert.Equal(t, `port "in": no value`, read[int](t, `in=""`, nil))
}

func TestPortsConvertWhatTheBlackboardHolds(t *testing.T) {
	assert.Equal(t, 3, read[int](t, `in=" {x} "`, 3.0))
	assert.Equal(t, []int{1, 2}, read[[]int](t, `in="{x}"`, "1;2"))
	assert.Equal(t, []float32{1, 2}, read[[]float32](t, `in="{x}"`, []any{1, "2"}))
	assert.Equal(t, colour(2), read[colour](t, `in="{x}"`, "BLUE"))
	assert.Equal(t, 2.0, read[float64](t, `in="{x[-1].max_y}"`, []point{{}, {1, 2}}))
	assert.Equal(t, `port "in": 300 is outside the range 0 to 255`, read[uint8](t, `in="{x}"`, 300))
	assert.Equal(t, `port "in": the real 2.5 is not a whole number`, read[int](t, `in="{x}"`, 2.5))
	assert.Equal(t, `port "in": the key "x" has no value`, read[any](t, `in="{x}"`, nil))
	assert.Equal(t, `port "in": x.cde: there is no field "cde"; did you mean "code"?`, read[int](t, `in="{x.cde}"`, map[string]any{"code": 1}))
}

// message counts the reads of its fields.
type message struct {
	code  uint64
	reads *int
}

func (m *message) FieldNames() []string { return []string{"error_code"} }

func (m *message) Field(name string) (any, bool) {
	*m.reads++
	return m.code, name == "error_code"
}

func TestAFieldIsReadOnceForEachMessage(t *testing.T) {
	h := bttest.New(t, `<root BTCPP_format="4" main_tree_to_execute="Main">
		<BehaviorTree ID="Main"><Sequence><ScriptCondition code="result.error_code > 1000"/><SubTree ID="S" code="{result.error_code}"/></Sequence></BehaviorTree>
		<BehaviorTree ID="S"><Switch2 variable="{code}" case_1="1001" case_2="7"><AlwaysSuccess/><AlwaysFailure/><Sleep msec="{code}"/></Switch2></BehaviorTree></root>`)
	reads := 0
	h.Set("result", &message{1001, &reads})
	assert.Zero(t, testing.AllocsPerRun(10, func() { _, _ = h.Tree.Tick() }))
	assert.Equal(t, bt.Success, h.Tick())
	assert.Equal(t, 2, reads)

	h.Set("result", &message{2000, &reads})
	assert.Equal(t, bt.Running, h.Run(1999*time.Millisecond))
	assert.Equal(t, bt.Success, h.Run(time.Millisecond))
}

func TestASubtreeLiteralSuitsEveryPortThatCanReadIt(t *testing.T) {
	var text, number any
	h := bttest.New(t, `<root BTCPP_format="4" main_tree_to_execute="Main">
		<BehaviorTree ID="Main"><SubTree ID="S" id="007" wait="20" speed="1"/></BehaviorTree>
		<BehaviorTree ID="S"><Sequence><Text in="{id}"/><Sleep msec="{wait}"/><Script code="speed /= 2"/><Real in="{speed}"/></Sequence></BehaviorTree></root>`,
		bt.Action("Text", "", reader[string]{got: &text}), bt.Action("Real", "", reader[float64]{got: &number}))
	assert.Equal(t, bt.Success, h.Run(time.Second))
	assert.Equal(t, []any{"007", 0.5}, []any{text, number})
}

type counter struct {
	N bt.InOut[int] `port:"n" default:"{count}"`
}

func (c *counter) Tick(*bt.Node) (bt.Status, error) {
	n, _ := c.N.Get()
	return bt.Success, c.N.Set(n + 1)
}

func TestGoIntsShareKeysWithBuiltinPorts(t *testing.T) {
	h := bttest.New(t, `<Sequence><Count/><Count n="{count}"/><Repeat num_cycles="{count}"><A/></Repeat></Sequence>`,
		bt.Action("Count", "", counter{}), bttest.Leaf("A", "S"))
	assert.Equal(t, bt.Success, h.Run(time.Second))
	assert.Len(t, h.Calls(), 2)
}

func TestTreesOnDifferentGoroutinesShareAGlobalBoard(t *testing.T) {
	global := blackboard.NewShared()
	require.NoError(t, global.Set("n", 0))
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			h := bttest.NewWith(t, `<Repeat num_cycles="500"><Sequence><Script code="@n += 1; own := @n"/><Count n="{@other}"/></Sequence></Repeat>`,
				bt.Options{Blackboard: blackboard.New(global)}, bt.Action("Count", "", counter{}))
			assert.Equal(t, bt.Success, h.Run(time.Second))
			assert.Len(t, global.Snapshot(), 2)
		})
	}
	group.Wait()
	assert.EqualValues(t, 2000, global.Get("n").Any())
}
