package memory_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt/clock"
	"bt_executor/rosbridge/memory"
	"bt_executor/rosbridge/transport"
	"bt_executor/rosbridge/transport/transporttest"
)

func TestContract(t *testing.T) {
	network := memory.NewNetwork(clock.System{})
	transporttest.Run(t, func(id transport.Identity) (transport.Transport, error) { return network.Join(id), nil })
}

// link is one topic from a writer to a reader.
type link struct {
	*clock.Manual
	network        *memory.Network
	writer, reader *memory.Transport
	publisher      transport.Publisher
	subscription   transport.Subscription
	heard          []byte
}

func newLink(t *testing.T, qos transport.QoS) *link {
	l := &link{Manual: clock.NewManual(time.Unix(0, 0))}
	l.network = memory.NewNetwork(l.Manual)
	l.writer, l.reader = l.network.Join(transport.Identity{Name: "w"}), l.network.Join(transport.Identity{Name: "r"})
	e := transport.Endpoint{Name: "/topic", Type: "std_msgs/msg/Byte", QoS: qos}
	var err error
	l.publisher, err = l.writer.Publisher(e)
	require.NoError(t, err)
	l.subscription, err = l.reader.Subscribe(e, func(cdr []byte) { l.heard = append(l.heard, cdr...) })
	require.NoError(t, err)
	return l
}

func (l *link) say(t *testing.T, values ...byte) {
	for _, v := range values {
		require.NoError(t, l.publisher.Publish([]byte{v}))
	}
}

func TestAReaderKeepsTheNewestOfABurst(t *testing.T) {
	l := newLink(t, transport.QoS{Depth: 2})
	l.say(t, 1, 2, 3, 4)
	assert.Empty(t, l.heard, "nothing moves until the clock does")
	l.Advance(0)
	assert.Equal(t, []byte{3, 4}, l.heard)
}

func TestFatesLoseDelayAndRepeat(t *testing.T) {
	l := newLink(t, transport.QoS{})
	fates := []memory.Fate{{Lost: true}, {Delay: 3}, {Repeat: 5}, {}}
	l.network.SetFaults(func(p memory.Packet) memory.Fate { return fates[p.CDR[0]] })
	l.say(t, 0, 1, 2, 3)
	l.Advance(time.Second)
	assert.Equal(t, []byte{2, 3, 1, 2}, l.heard)
}

func TestNoiseRepeatsWithItsSeed(t *testing.T) {
	run := func() []byte {
		l := newLink(t, transport.QoS{})
		l.network.SetFaults(memory.Noise{Loss: 0.2, Duplication: 0.2, MaxDelay: time.Second}.Faults(rand.New(rand.NewPCG(1, 2))))
		l.say(t, []byte("abcdefghijklmnopqrstuvwxyz")...)
		l.Advance(time.Minute)
		return l.heard
	}
	first := run()
	assert.False(t, slices.IsSorted(first))
	assert.Equal(t, first, run())
}

func TestAKilledNodeStaysOnTheGraphForTheLease(t *testing.T) {
	l := newLink(t, transport.QoS{})
	changes := 0
	l.reader.WatchGraph(func() { changes++ })
	l.writer.Kill()
	require.Error(t, l.publisher.Publish([]byte{1}))
	require.NoError(t, l.writer.Close(), "a deferred Close says no goodbye")
	l.Advance(memory.Lease - 1)
	assert.Equal(t, 1, l.subscription.Matched())
	l.Advance(1)
	assert.Equal(t, 0, l.subscription.Matched())
	assert.Equal(t, 1, changes)
}

func TestAShortPartitionOnlyDelaysReliableTraffic(t *testing.T) {
	for qos, want := range map[transport.QoS][]byte{{}: {1, 2, 3}, {BestEffort: true}: {3}} {
		l := newLink(t, qos)
		l.writer.Disconnect()
		l.say(t, 1, 2)
		l.Advance(time.Second)
		assert.Empty(t, l.heard)
		l.writer.Reconnect()
		l.say(t, 3)
		l.Advance(time.Minute)
		assert.Equal(t, want, l.heard)
		assert.Equal(t, 1, l.subscription.Matched())
	}
}

func TestALongPartitionLeavesOnlyWhatWasLatched(t *testing.T) {
	l := newLink(t, transport.QoS{TransientLocal: true, Depth: 1})
	before, err := l.reader.Publishers("/topic")
	require.NoError(t, err)
	l.reader.Disconnect()
	l.say(t, 1, 2)
	l.Advance(memory.Lease)
	assert.Equal(t, 0, l.subscription.Matched())
	l.reader.Reconnect()
	l.Advance(0)
	assert.Equal(t, []byte{2}, l.heard)
	after, err := l.reader.Publishers("/topic")
	require.NoError(t, err)
	assert.Equal(t, before, after, "it is the same publisher")
}
