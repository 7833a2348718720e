package feed

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/nodetest"
	"bt_executor/rosbridge/transport"
)

// batching is a subscription that holds every message back.
type batching struct {
	transport.Subscription
	feed    *Feed
	waiting int
	due     time.Duration // as last postponed
}

func (b *batching) Postpone(d time.Duration) { b.due = d }

func (b *batching) CatchUp() {
	for ; b.waiting > 0; b.waiting-- {
		b.feed.receive(&Sample{feed: b.feed})
	}
}

func newBatching(t *testing.T) (*Feed, *batching) {
	node := nodetest.New(t).Node("listener")
	typ, err := node.Types().Message("std_msgs/msg/Empty")
	require.NoError(t, err)
	f, err := Open(node, "/fast", typ, QoS{Fixed: true})
	require.NoError(t, err)
	require.NotNil(t, f.sole)
	b := &batching{feed: f}
	f.sole = b
	return f, b
}

func TestOnlyAFastTopicThatNobodyWatchesOrTimesWaitsForThePoll(t *testing.T) {
	for name, c := range map[string]struct {
		setUp   func(*Feed)
		waiting int
		due     time.Duration
	}{
		"fast":           {func(f *Feed) { f.Follow(func(bool) {}) }, 10, pollWait},
		"slow":           {func(*Feed) {}, 2, 0},
		"timed":          {(*Feed).KeepTime, 10, 0},
		"watched":        {func(f *Feed) { f.Watch(func(*Sample) {}) }, 10, 0},
		"watched before": {func(f *Feed) { f.Watch(func(*Sample) {})() }, 10, pollWait},
	} {
		f, b := newBatching(t)
		c.setUp(f)
		b.waiting = c.waiting
		f.Poll()
		assert.NotNil(t, f.Latest(), name)
		assert.Equal(t, c.due, b.due, name)
	}
}

func TestAWatcherEndsTheWaitAndSeesOnlyWhatComesAfterIt(t *testing.T) {
	f, b := newBatching(t)
	b.waiting, b.due = 5, pollWait
	seen := 0
	f.Watch(func(*Sample) { seen++ })
	assert.Zero(t, b.due)
	b.waiting += 7
	f.Poll()
	assert.Equal(t, 7, seen)
}

func TestASampleIsGivenUpOnlyOnceReplacedAndReleased(t *testing.T) {
	f, _ := newBatching(t)
	f.receive(&Sample{})
	f.Latest().Release()
	s := f.Latest()
	f.receive(&Sample{})
	assert.EqualValues(t, 1, s.holders.Load())
	s.Release()
	assert.False(t, s.hold())
}

func TestAFollowerHearsOfAnEchoThatBecomesTheLatest(t *testing.T) {
	f, _ := newBatching(t)
	f.echoes = newEchoes(nil)
	var news []bool
	f.Follow(func(isNews bool) { news = append(news, isNews) })
	f.receive(&Sample{via: 1, cdr: []byte("second")})
	f.receive(&Sample{via: 0, cdr: []byte("first")})
	f.receive(&Sample{via: 0, cdr: []byte("second")})
	assert.Equal(t, []bool{true, true, false}, news)
}
