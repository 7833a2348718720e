package nodes_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/param"
)

const setBool = `<RosService type="std_srvs/srv/SetBool" service_name="door" request.data="{open}"
	response.message="{said}" success="response.success" error="{why}" error_kind="{kind}"/>`

// hold serves the door and keeps the replies for the test to make.
func hold(t *testing.T, node *rosbridge.Node) *[]func(string) {
	replies := new([]func(string))
	_, err := rosbridge.ServeDeferred(node, "door", "std_srvs/srv/SetBool", func(_ *msgs.Message, reply func(string)) {
		*replies = append(*replies, reply)
	})
	require.NoError(t, err)
	return replies
}

func TestServiceRequestResponseAndTest(t *testing.T) {
	r := newRig(t)
	r.serve("door", "std_srvs/srv/SetBool", func(m *msgs.Message) string {
		return fmt.Sprintf("{success: %v, message: done}", field(t, m, "data"))
	})
	h := r.load(`<Sequence><Script code="open := wanted > 0"/>` + setBool + `</Sequence>`)
	h.Set("wanted", 1)
	assert.Equal(t, bt.Running, h.Tick(), "the tick does not wait")
	assert.Equal(t, bt.Success, h.Run(soon))
	assert.Equal(t, "done", h.Get("said"))
	h.Set("wanted", 0)
	assert.Equal(t, bt.Failure, h.Run(soon))
	assert.Contains(t, h.Get("why"), "fails the test response.success")
}

func TestServiceAbsentSilentAndLost(t *testing.T) {
	r := newRig(t)
	h := r.load(setBool)
	h.Set("open", true)
	assert.Equal(t, bt.Running, h.Run(4*time.Second))
	assert.Equal(t, bt.Failure, h.Run(2*time.Second))
	assert.Equal(t, "no_server", h.Get("kind"))

	server := r.Node("server")
	replies := hold(t, server)
	assert.Equal(t, bt.Running, h.Run(29*time.Second))
	assert.Equal(t, bt.Failure, h.Run(2*time.Second))
	assert.Equal(t, "no_ack", h.Get("kind"))

	require.Equal(t, bt.Running, h.Run(soon))
	(*replies)[0]("{success: true}")
	assert.Equal(t, bt.Running, h.Run(soon), "a late response is not the next request's")
	require.NoError(t, server.Close())
	assert.Equal(t, bt.Failure, h.Run(soon))
	assert.Equal(t, "server_lost", h.Get("kind"))
}

func TestPauseSendsNoRequestTwiceAndHaltDropsIt(t *testing.T) {
	r := newRig(t)
	replies := hold(t, r.peer)
	h := r.load(setBool)
	h.Set("open", true)
	h.Run(soon)
	require.NoError(t, h.Tree.Pause())
	(*replies)[0]("{success: true, message: first}")
	r.Advance(time.Hour)
	require.NoError(t, h.Tree.Resume())
	assert.Equal(t, bt.Success, h.Run(soon))
	assert.Len(t, *replies, 1)

	h.Run(soon)
	h.Halt()
	(*replies)[1]("{success: true, message: second}")
	r.Advance(soon)
	assert.Equal(t, "first", h.Get("said"))
}

func TestRequestsStayWithinTheServersQueue(t *testing.T) {
	r := newRig(t)
	replies := hold(t, r.peer)
	h := r.load("<Parallel>" + strings.Repeat(setBool, 50) + "</Parallel>")
	h.Set("open", true)
	for answered := 0; answered < 50; answered++ {
		require.Equal(t, bt.Running, h.Run(soon))
		require.LessOrEqual(t, len(*replies)-answered, 8)
		(*replies)[answered]("{success: true}")
	}
	assert.Equal(t, bt.Success, h.Run(soon))
}

func TestParametersKeepTheirTypes(t *testing.T) {
	r := newRig(t)
	store := r.peer.Params()
	speed := param.Declare(store, param.Spec[float64]{Name: "speed", Default: 0.5, Max: 2})
	label := param.Declare(store, param.Spec[string]{Name: "label"})
	on := param.Declare(store, param.Spec[bool]{Name: "on"})
	gains := param.Declare(store, param.Spec[[]float64]{Name: "gains", Default: []float64{1.5, 2}})
	other := param.Declare(store, param.Spec[[]float64]{Name: "other"})
	require.NoError(t, r.peer.ServeParameters())

	h := r.load(`<Sequence>
		<RosGetParameter node_name="peer" parameter="speed" value="{before}"/>
		<RosSetParameter node_name="/peer" parameter="speed" value="1"/>
		<RosSetParameter node_name="peer" parameter="label" value="007"/>
		<Script code="yes := true"/>
		<RosSetParameter node_name="peer" parameter="on" value="{yes}"/>
		<RosGetParameter node_name="peer" parameter="gains" value="{gains}"/>
		<RosSetParameter node_name="peer" parameter="other" value="{gains}"/>
		<RosSetParameter node_name="peer" parameter="gains" value="[3, 4]"/>
	</Sequence>`)
	require.Equal(t, bt.Success, h.Run(time.Second))
	assert.Equal(t, []any{0.5, 1.0, "007", true, []float64{1.5, 2}, []float64{3, 4}},
		[]any{h.Get("before"), speed.Get(), label.Get(), on.Get(), other.Get(), gains.Get()})

	for attrs, want := range map[string]string{
		`RosGetParameter parameter="sped" value="{v}"`:   `"sped" of peer does not exist`,
		`RosSetParameter parameter="speed" value="3"`:    "was not set",
		`RosSetParameter parameter="speed" value="fast"`: "was not set",
	} {
		h := r.load(`<` + attrs + ` node_name="peer" error="{why}"/>`)
		assert.Equal(t, bt.Failure, h.Run(time.Second), attrs)
		assert.Contains(t, h.Get("why"), want)
	}
}
