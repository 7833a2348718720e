package nodes_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/transport"
)

const number = "std_msgs/msg/Int32"

var (
	latched    = transport.QoS{TransientLocal: true, Depth: 1}
	bestEffort = transport.QoS{BestEffort: true, Depth: 5}
)

func condition(attrs string) string {
	return `<RosTopicCondition type="` + number + `" topic_name="level" error="{why}" ` + attrs + `/>`
}

func waitFor(attrs string) string {
	return `<RosWaitForMessage type="` + number + `" topic_name="level" message.data="{got}" ` + attrs + `/>`
}

func TestConditionHearsEveryKindOfPublisher(t *testing.T) {
	for _, qos := range []transport.QoS{{Depth: 10}, bestEffort, latched} {
		r := newRig(t)
		h := r.load(condition(`test="message.data > least" message.data="{level}" max_age_msec="500"`))
		h.Set("least", 20)
		assert.Equal(t, bt.Running, h.Tick(), "discovery is under way")
		publish := r.publisher("level", number, qos)

		publish("{data: 30}")
		assert.Equal(t, bt.Success, h.Tick())
		assert.Zero(t, testing.AllocsPerRun(10, func() { _, _ = h.Tree.Tick() }))
		r.Advance(soon)
		h.Tree.Woken()
		publish("{data: 10}")
		assert.True(t, h.Tree.Woken(), "a message wakes the tree")
		assert.Equal(t, bt.Failure, h.Tick())
		assert.Zero(t, testing.AllocsPerRun(10, func() { _, _ = h.Tree.Tick() }))
		assert.Equal(t, int64(10), h.Get("level"))

		publish("{data: 30}")
		r.Advance(499 * time.Millisecond)
		assert.Equal(t, bt.Success, h.Tick())
		r.Advance(time.Millisecond)
		assert.Equal(t, bt.Failure, h.Tick())
		assert.Contains(t, h.Get("why"), "too old")
	}
}

func TestALatchedMessageIsNeitherMissedNorForgotten(t *testing.T) {
	r := newRig(t)
	r.publisher("level", number, latched)("{data: 1}")
	assert.Equal(t, bt.Success, r.load(condition("")).Run(soon))
	r.Advance(time.Hour)
	assert.Equal(t, bt.Success, r.load(condition("")).Tick())
	assert.Equal(t, bt.Success, r.load(waitFor("")).Tick())
	assert.Equal(t, bt.Running, r.load(waitFor(`max_age_msec="0"`)).Run(time.Minute))
}

func TestAPublisherThatComesAndGoesIsHeard(t *testing.T) {
	r := newRig(t)
	h := r.load(waitFor(""))
	require.Equal(t, bt.Running, h.Run(time.Second))
	once, err := rosbridge.NewPublisher[string](r.peer, "level", number, transport.QoS{Depth: 1})
	require.NoError(t, err)
	require.NoError(t, once.Publish("{data: 1}"))
	assert.Equal(t, bt.Success, h.Run(soon))
}

func TestSilenceIsExplained(t *testing.T) {
	for want, setUp := range map[string]func(*rig){
		"no message has arrived on /level":             func(*rig) {},
		"incompatible QoS: a publisher is best_effort": func(r *rig) { r.publisher("level", number, bestEffort) },
		"has the type std_msgs/msg/Bool":               func(r *rig) { r.publisher("level", "std_msgs/msg/Bool", latched) },
	} {
		r := newRig(t)
		h := r.load(condition(`qos="Reliable, 5"`))
		setUp(r)
		assert.Equal(t, bt.Failure, h.Run(6*time.Second))
		assert.Contains(t, h.Get("why"), want)
	}
}

func TestWaitTestsEveryNewMessageOnce(t *testing.T) {
	for _, qos := range []transport.QoS{{Depth: 10}, bestEffort, {TransientLocal: true, Depth: 10}} {
		r := newRig(t)
		h := r.load(waitFor(`test="seen += 1; message.data > 5"`))
		h.Set("seen", 0)
		publish := r.publisher("level", number, qos)
		require.Equal(t, bt.Running, h.Run(soon))
		for _, n := range []int{1, 1, 7, 2} {
			publish(fmt.Sprintf("{data: %d}", n))
		}
		assert.Equal(t, bt.Success, h.Tick())
		assert.Equal(t, int64(7), h.Get("got"))
		assert.EqualValues(t, 3, h.Get("seen"))
	}
}

func TestWaitIgnoresWhatCameBeforeIt(t *testing.T) {
	r := newRig(t)
	h, lenient := r.load(waitFor("")), r.load(waitFor(`max_age_msec="60000"`))
	r.publisher("level", number, transport.QoS{})("{data: 1}")
	assert.Equal(t, bt.Running, h.Run(time.Second))
	assert.Equal(t, bt.Success, lenient.Tick())
}

func TestPublishWaitsOutDiscovery(t *testing.T) {
	r := newRig(t)
	h := r.load(`<RosPublish type="std_msgs/String" topic_name="say" message.data="{what}"/>`)
	h.Set("what", 42)
	require.Equal(t, bt.Running, h.Run(soon))
	var heard []any
	_, err := rosbridge.Subscribe(r.peer, "say", "std_msgs/msg/String", transport.QoS{}, func(m *msgs.Message) {
		heard = append(heard, field(t, m, "data"))
	})
	require.NoError(t, err)
	assert.Equal(t, bt.Success, h.Run(soon))
	h.Set("what", "a: {b}")
	assert.Equal(t, bt.Success, h.Tick())
	r.Advance(0)
	assert.Equal(t, []any{"42", "a: {b}"}, heard)

	assert.Equal(t, bt.Success, r.load(`<RosPublish type="std_msgs/Empty" topic_name="nobody"/>`).Run(6*time.Second))
}

func TestLookupTransform(t *testing.T) {
	r := newRig(t)
	const tf = "tf2_msgs/msg/TFMessage"
	r.publisher("/tf_static", tf, latched)(`{transforms: [{header: {frame_id: base_link}, child_frame_id: tool, transform: {translation: {x: 1}}}]}`)
	h := r.load(`<RosLookupTransform source_frame="tool" pose.pose.position.y="{y}" yaw="{yaw}" error="{why}"/>`)
	assert.Equal(t, bt.Running, h.Run(time.Second))

	r.publisher("/tf", tf, transport.QoS{Depth: 100})(fmt.Sprintf(`{transforms: [{header: {frame_id: map, stamp: {sec: %d}},
		child_frame_id: base_link, transform: {translation: {y: 2}, rotation: {z: 0.70710678, w: 0.70710678}}}]}`, r.Clock.Now().Unix()))
	assert.Equal(t, bt.Success, h.Tick())
	assert.InDelta(t, 3, h.Get("y"), 1e-6)
	assert.InDelta(t, 1.5708, h.Get("yaw"), 1e-4)

	r.Advance(time.Minute)
	assert.Equal(t, bt.Failure, h.Run(6*time.Second))
	assert.Contains(t, h.Get("why"), "old")
}

func TestLog(t *testing.T) {
	r := newRig(t)
	h := r.load(`<Sequence><RosLog message="level:" value="{n}" level="WARN"/><RosLog message="{unset}"/></Sequence>`)
	h.Set("n", 3)
	assert.Equal(t, bt.Success, h.Tick())
	assert.Equal(t, "warn", r.Logs.FilterMessage("level: 3").All()[0].Level.String())
	assert.Equal(t, 1, r.Logs.FilterMessageSnippet(`"unset" has no value`).Len())
}

func TestWaitingOnATopicThatNobodyPublishesIsLoggedOnce(t *testing.T) {
	const warning = "is still waiting: no message has arrived on /level: it has no publisher"
	r := newRig(t)
	r.load(`<RetryUntilSuccessful num_attempts="-1"><Timeout msec="6000">` + waitFor("") + `</Timeout></RetryUntilSuccessful>`).Run(time.Minute)
	assert.Equal(t, 1, r.Logs.FilterMessageSnippet(warning).Len())

	r = newRig(t)
	r.publisher("level", number, bestEffort)
	r.load(waitFor("")).Run(time.Minute)
	assert.Zero(t, r.Logs.FilterMessageSnippet("still waiting").Len())
}

func TestATestKnowsItsMessagesConstants(t *testing.T) {
	const battery = "sensor_msgs/msg/BatteryState"
	r := newRig(t)
	h := r.load(`<RosTopicCondition type="` + battery + `" topic_name="b" test="message.power_supply_status == POWER_SUPPLY_STATUS_FULL"/>`)
	publish := r.publisher("b", battery, bestEffort)
	publish("{power_supply_status: 1}")
	assert.Equal(t, bt.Failure, h.Tick())
	publish("{power_supply_status: 4}")
	assert.Equal(t, bt.Success, h.Tick())
}

func TestAPeerThatTakesSecondsToDiscoverIsNotMissed(t *testing.T) {
	r := newRig(t)
	h := r.load(`<Parallel><RosPublish type="` + number + `" topic_name="order"/>` + condition("") + `</Parallel>`)
	require.Equal(t, bt.Running, h.Run(4*time.Second))
	orders := 0
	_, err := rosbridge.Subscribe(r.peer, "order", number, transport.QoS{}, func(struct{}) { orders++ })
	require.NoError(t, err)
	r.publisher("level", number, bestEffort)("{data: 1}")
	assert.Equal(t, bt.Success, h.Run(soon))
	r.Advance(0)
	assert.Equal(t, 1, orders)
}
