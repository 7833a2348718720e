package transporttest

import (
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/transport"
)

var topicCases = []contractCase{
	{"a burst arrives whole and in order", burstArrivesInOrder},
	{"slack loses nothing, the last message included", slackLosesNothing},
	{"catching up overtakes slack", catchUpOvertakesSlack},
	{"a batch can be brought forward, and is not lost", postponeMovesTheBatch},
	{"a megabyte arrives intact", largeMessageArrives},
	{"a node hears itself, outside Publish", nodeHearsItself},
	{"only a latched subscription gets history", historyNeedsLatching},
	{"a best-effort publisher reaches only best-effort subscriptions", reliabilityMustAgree},
	{"closed topic endpoints unmatch and refuse", closedTopicEndpoints},
	{"a callback may open and close endpoints", callbackOpensEndpoints},
	{"closing a node delivers its last message", closeDeliversLastMessage},
}

func (f *fixture) publisher(node transport.Transport, e transport.Endpoint) transport.Publisher {
	pub, err := node.Publisher(e)
	require.NoError(f, err)
	return pub
}

func (f *fixture) subscribe(node transport.Transport, e transport.Endpoint) (transport.Subscription, *inbox[[]byte]) {
	got := new(inbox[[]byte])
	sub, err := node.Subscribe(e, got.add)
	require.NoError(f, err)
	return sub, got
}

func (f *fixture) awaitMatch(pub transport.Publisher, sub transport.Subscription) {
	f.Helper()
	f.eventually("a match", func() bool { return pub.Matched() > 0 && sub.Matched() > 0 })
}

func (f *fixture) publish(pub transport.Publisher, texts ...string) {
	for _, text := range texts {
		require.NoError(f, pub.Publish(encodeString(text)))
	}
}

// expect decodes only after the last arrival, so it also shows that callbacks own their bytes.
func (f *fixture) expect(got *inbox[[]byte], want ...string) {
	f.Helper()
	var texts []string
	for _, cdr := range got.await(f, len(want)) {
		texts = append(texts, decodeString(cdr))
	}
	require.Equal(f, want, texts)
}

func (f *fixture) roundTrip(texts ...string) {
	e := f.endpoint("chat", stringType)
	pub := f.publisher(f.a, e)
	sub, got := f.subscribe(f.b, e)
	f.awaitMatch(pub, sub)
	f.publish(pub, texts...)
	f.expect(got, texts...)
}

func burstArrivesInOrder(f *fixture) {
	texts := make([]string, burst)
	for i := range texts {
		texts[i] = strconv.Itoa(i)
	}
	f.roundTrip(texts...)
}

func slackLosesNothing(f *fixture) {
	e := f.endpoint("imu", stringType)
	pub := f.publisher(f.a, e)
	e.QoS.Slack = 5 * time.Millisecond
	sub, got := f.subscribe(f.b, e)
	f.awaitMatch(pub, sub)
	var texts []string
	for i := range 20 {
		texts = append(texts, strconv.Itoa(i), "again")
		f.publish(pub, texts[2*i:]...)
		f.expect(got, texts...)
	}
}

func catchUpOvertakesSlack(f *fixture) {
	e := f.endpoint("odom", stringType)
	pub := f.publisher(f.a, e)
	e.QoS.Slack = time.Hour
	sub, got := f.subscribe(f.b, e)
	f.awaitMatch(pub, sub)
	stop := make(chan struct{})
	defer close(stop)
	go func() {
		for {
			select {
			case <-stop:
				return
			case <-time.After(time.Millisecond):
				sub.CatchUp()
			}
		}
	}()
	var texts []string
	for i := range 10 {
		texts = append(texts, strconv.Itoa(i))
		f.publish(pub, texts[i])
		f.expect(got, texts...)
	}
}

func postponeMovesTheBatch(f *fixture) {
	e := f.endpoint("scan", stringType)
	pub := f.publisher(f.a, e)
	e.QoS.Slack = time.Hour
	sub, got := f.subscribe(f.b, e)
	f.awaitMatch(pub, sub)
	var texts []string
	for i := range 10 {
		texts = append(texts, strconv.Itoa(i))
		sub.Postpone(time.Hour)
		f.publish(pub, texts[i])
		f.eventually("the batch", func() bool {
			sub.Postpone(0)
			return len(got.all()) > i
		})
	}
	f.expect(got, texts...)
}

func largeMessageArrives(f *fixture) {
	f.roundTrip(strings.Repeat("0123456789", 100_000), "")
}

func nodeHearsItself(f *fixture) {
	e := f.endpoint("chat", stringType)
	pub := f.publisher(f.a, e)
	var publishing sync.Mutex // deadlocks a callback run inside Publish
	got := new(inbox[[]byte])
	sub, err := f.a.Subscribe(e, func(cdr []byte) {
		publishing.Lock()
		defer publishing.Unlock()
		got.add(cdr)
	})
	require.NoError(f, err)
	f.awaitMatch(pub, sub)
	publishing.Lock()
	f.publish(pub, "me")
	publishing.Unlock()
	f.expect(got, "me")
}

func historyNeedsLatching(f *fixture) {
	volatile := f.endpoint("map", stringType)
	latched := volatile
	latched.QoS = transport.QoS{TransientLocal: true, Depth: 2}
	pub := f.publisher(f.a, latched)
	f.publish(pub, "1", "2", "3")

	_, history := f.subscribe(f.b, latched)
	f.expect(history, "2", "3")

	sub, fresh := f.subscribe(f.b, volatile)
	f.eventually("both match", func() bool { return pub.Matched() == 2 && sub.Matched() == 1 })
	f.publish(pub, "4")
	f.expect(fresh, "4")
}

func reliabilityMustAgree(f *fixture) {
	reliable := f.endpoint("scan", stringType)
	bestEffort := reliable
	bestEffort.QoS = transport.QoS{BestEffort: true, Depth: 5}
	strict, unheard := f.subscribe(f.b, reliable)
	lenient, heard := f.subscribe(f.b, bestEffort)
	pub := f.publisher(f.a, bestEffort)
	f.awaitMatch(pub, lenient)
	f.eventually("a message", func() bool {
		return pub.Publish(encodeString("x")) == nil && len(heard.all()) > 0
	})
	assert.Equal(f, 1, pub.Matched())
	assert.Zero(f, strict.Matched())
	assert.Empty(f, unheard.all())
}

func closedTopicEndpoints(f *fixture) {
	e := f.endpoint("chat", stringType)
	pub := f.publisher(f.a, e)
	closed, unheard := f.subscribe(f.b, e)
	sub, got := f.subscribe(f.b, e)
	f.eventually("both match", func() bool { return pub.Matched() == 2 && sub.Matched() == 1 })

	require.NoError(f, closed.Close())
	f.eventually("one match", func() bool { return pub.Matched() == 1 })
	f.publish(pub, "after")
	f.expect(got, "after")
	assert.Empty(f, unheard.all())

	require.NoError(f, pub.Close())
	assert.NoError(f, pub.Close(), "closing twice")
	assert.Error(f, pub.Publish(encodeString("late")))
	f.eventually("no match", func() bool { return sub.Matched() == 0 })
}

func callbackOpensEndpoints(f *fixture) {
	first, second := f.endpoint("first", stringType), f.endpoint("second", stringType)
	second.QoS = transport.QoS{TransientLocal: true, Depth: 1}
	self := make(chan transport.Subscription, 1)
	sub, err := f.b.Subscribe(first, func(cdr []byte) {
		assert.NoError(f, (<-self).Close())
		if relay, err := f.b.Publisher(second); assert.NoError(f, err) {
			assert.NoError(f, relay.Publish(cdr))
		}
	})
	require.NoError(f, err)
	self <- sub
	_, got := f.subscribe(f.a, second)
	pub := f.publisher(f.a, first)
	f.awaitMatch(pub, sub)
	f.publish(pub, "relayed")
	f.expect(got, "relayed")
}

func closeDeliversLastMessage(f *fixture) {
	e := f.endpoint("chat", stringType)
	pub := f.publisher(f.a, e)
	sub, got := f.subscribe(f.b, e)
	f.awaitMatch(pub, sub)
	f.publish(pub, "bye")
	require.NoError(f, f.a.Close())
	f.expect(got, "bye")

	assert.Error(f, pub.Publish(encodeString("late")))
	assert.NoError(f, pub.Close())
	_, err := f.a.Publisher(e)
	assert.Error(f, err, "opening an endpoint on a closed node")
}
