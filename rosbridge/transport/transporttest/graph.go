package transporttest

import (
	"slices"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/transport"
)

var graphCases = []contractCase{
	{"publishers are listed, and a respawn has a new GID", publishersAreListed},
	{"service types are those of servers", serviceTypesAreListed},
	{"a watcher learns of every match and departure", watcherIsTold},
}

func (f *fixture) awaitPublishers(topic string, n int) (peers []transport.Peer) {
	f.Helper()
	f.eventually("the publishers", func() bool {
		var err error
		peers, err = f.a.Publishers(topic)
		return err == nil && len(peers) == n
	})
	return peers
}

func publishersAreListed(f *fixture) {
	e := f.endpoint("status", stringType)
	e.QoS = transport.QoS{BestEffort: true, TransientLocal: true, Depth: 1}
	f.awaitPublishers(e.Name, 0)

	f.publisher(f.b, e)
	before := f.awaitPublishers(e.Name, 1)[0]
	assert.Equal(f, stringType, before.Type)
	assert.True(f, before.QoS.BestEffort)
	assert.True(f, before.QoS.TransientLocal)

	require.NoError(f, f.b.Close())
	f.awaitPublishers(e.Name, 0)

	e.QoS = transport.QoS{}
	f.publisher(f.node("b"), e)
	after := f.awaitPublishers(e.Name, 1)[0]
	assert.NotEqual(f, before.GID, after.GID)
	assert.False(f, after.QoS.BestEffort)
	assert.False(f, after.QoS.TransientLocal)
}

func serviceTypesAreListed(f *fixture) {
	served := f.endpoint("add", addType)
	mistaken := f.client(f.a, f.endpoint("add", "std_srvs/srv/Trigger"))
	hasTypes := func(want ...string) func() bool {
		return func() bool {
			types, err := f.a.ServiceTypes(served.Name)
			return err == nil && slices.Equal(types, want)
		}
	}
	require.True(f, hasTypes()())

	server := f.adder(f.b, served)
	f.eventually("the server's type", hasTypes(addType))
	assert.False(f, ready(mistaken))

	require.NoError(f, server.Close())
	f.eventually("no type", hasTypes())
}

func watcherIsTold(f *fixture) {
	changed := make(chan struct{}, 1)
	stop := f.a.WatchGraph(func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})
	defer stop()
	// Unlike eventually, this looks only when told to.
	told := func(what string, holds func() bool) {
		for deadline := time.After(patience); !holds(); {
			select {
			case <-changed:
			case <-deadline:
				require.FailNow(f, "never told", what)
			}
		}
	}

	service, topic := f.endpoint("add", addType), f.endpoint("chat", stringType)
	client := f.client(f.a, service)
	sub, _ := f.subscribe(f.a, topic)
	f.adder(f.b, service)
	told("of the server", func() bool { return ready(client) })
	f.publisher(f.b, topic)
	told("of the publisher", func() bool { return sub.Matched() == 1 })
	require.NoError(f, f.b.Close())
	told("that both left", func() bool { return !ready(client) && sub.Matched() == 0 })
}
