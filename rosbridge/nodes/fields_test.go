package nodes_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/action/actiontest"
)

const numbers = "std_msgs/msg/Int32MultiArray"

func TestAListIsWrittenItemByItem(t *testing.T) {
	for attrs, want := range map[string]string{
		`message.data.0="1" message.data.1="2"`:                 "[1, 2]",
		`message.data.1="2" message.data.0="{one}"`:             "[1, 2]",
		`message.data.-1="2" message="{data: [1, 7]}"`:          "[1, 2]",
		`message.data="{list}" message.data.2="3"`:              "[1, 2, 3]",
		`message.data.0="1" message.layout.dim.0.label="{one}"`: "[1]",
	} {
		r := newRig(t)
		h := r.load(`<Sequence><Script code="one:=1; list:='1;2'"/>
			<RosPublish type="` + numbers + `" topic_name="t" qos="latched" wait_msec="0" ` + attrs + `/>
			<RosWaitForMessage type="` + numbers + `" topic_name="t" message.data="{got}"/></Sequence>`)
		require.Equal(t, bt.Success, h.Run(soon), attrs)
		assert.Equal(t, want, h.Tree.Blackboard().Get("got").String(), attrs)
	}
}

func TestAGapOrABadItemIsALoadError(t *testing.T) {
	for attrs, want := range map[string]string{
		`message.data.0="1" message.data.2="3"`:   "index 2 is out of range",
		`message.data.0="1" message.data.1="two"`: `"two"`,
	} {
		assert.ErrorContains(t, newRig(t).problems(`<RosPublish type="`+numbers+`" topic_name="t" `+attrs+`/>`).Err(), want)
	}
}

func TestAnItemThatAMessageLacksLeavesItsKeyEmpty(t *testing.T) {
	r := newRig(t)
	h := r.load(`<RosTopicCondition type="` + numbers + `" topic_name="t" message.data.0="{first}" test="message.data.length > 0"/>`)
	publish := r.publisher("t", numbers, latched)
	publish("{data: [4]}")
	assert.Equal(t, bt.Success, h.Tick())
	assert.Equal(t, int64(4), h.Get("first"))
	publish("{data: []}")
	assert.Equal(t, bt.Failure, h.Tick())
	assert.Nil(t, h.Get("first"))

	actiontest.NewRobot(t, r.Graph, "fib", actiontest.Behavior{Execute: func(g *action.ServerGoal) {
		g.Feedback("{sequence: [1]}")
		r.Clock.AfterFunc(soon/2, func() { g.Abort(nil) })
	}})
	h = r.load(`<Fallback>` + fibonacci(`feedback.sequence.3="{f}" result.sequence.0="{r}"`) + `<AlwaysSuccess/></Fallback>`)
	assert.Equal(t, bt.Success, h.Run(soon), "an abort with an empty result is recovered from")
	assert.Equal(t, "aborted", h.Get("kind"))
}

func TestAConditionWritesItsKeyAgainOnlyIfAnotherNodeHas(t *testing.T) {
	r := newRig(t)
	h := r.load(condition(`message.data="{level}"`))
	r.publisher("level", number, latched)("{data: 30}")
	level := h.Tree.Blackboard().Resolve("level")
	h.Tick()
	h.Tick()
	assert.Equal(t, uint64(1), level.Writes())
	h.Set("level", 5)
	h.Tick()
	assert.Equal(t, int64(30), h.Get("level"))
}

func TestATestReadsPrivateKeys(t *testing.T) {
	r := newRig(t)
	r.publisher("level", number, latched)("{data: 30}")
	assert.Equal(t, bt.Success, r.load(`<Sequence><Script code="_least:=20"/>`+condition(`test="message.data > _least"`)+`</Sequence>`).Run(soon))
}

func TestAComputedNumberReachesAStringFieldInPlainDigits(t *testing.T) {
	h := newRig(t).load(`<Sequence><Script code="order := 1234566 + 1"/>
		<RosPublish type="std_msgs/msg/String" topic_name="t" qos="latched" wait_msec="0" message.data="{order}"/>
		<RosWaitForMessage type="std_msgs/msg/String" topic_name="t" message.data="{got}"/></Sequence>`)
	require.Equal(t, bt.Success, h.Run(soon))
	assert.Equal(t, "1234567", h.Get("got"))
}
