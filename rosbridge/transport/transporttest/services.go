package transporttest

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/transport"
)

var serviceCases = []contractCase{
	{"a client is ready only while a server exists", readyFollowsServer},
	{"concurrent calls each get their own reply", concurrentCalls},
	{"replies may be late and out of order", deferredReplies},
	{"a forgotten call gets no reply", forgottenCall},
	{"a callback may call again", chainedCalls},
	{"closed service endpoints refuse", closedServiceEndpoints},
	{"the services of an action are served", actionService},
}

// call is a request that a server holds.
type call struct {
	request []byte
	reply   func([]byte) error
}

func (c call) answer() error {
	return c.reply(encodeInts(decodeInt(c.request, 0) + decodeInt(c.request, 1)))
}

func (f *fixture) serve(node transport.Transport, e transport.Endpoint, handle func(call)) io.Closer {
	server, err := node.Serve(e, func(request []byte, reply func([]byte) error) { handle(call{request, reply}) })
	require.NoError(f, err)
	return server
}

func (f *fixture) adder(node transport.Transport, e transport.Endpoint) io.Closer {
	return f.serve(node, e, func(c call) { assert.NoError(f, c.answer()) })
}

func (f *fixture) client(node transport.Transport, e transport.Endpoint) transport.Client {
	client, err := node.Client(e)
	require.NoError(f, err)
	return client
}

func (f *fixture) readyClient(node transport.Transport, e transport.Endpoint) transport.Client {
	client := f.client(node, e)
	f.eventually("a ready client", func() bool { return ready(client) })
	return client
}

func ready(client transport.Client) bool {
	ok, err := client.Ready()
	return ok && err == nil
}

func (f *fixture) add(client transport.Client, a, b int, sum func(int)) (forget func()) {
	forget, err := client.Call(encodeInts(a, b), func(response []byte) { sum(decodeInt(response, 0)) })
	assert.NoError(f, err)
	return forget
}

func readyFollowsServer(f *fixture) {
	e := f.endpoint("add", addType)
	client := f.client(f.a, e)
	for round := range 2 {
		ok, err := client.Ready()
		require.NoError(f, err)
		require.False(f, ok)

		server := f.adder(f.b, e)
		f.eventually("ready", func() bool { return ready(client) })
		var sums inbox[int]
		f.add(client, round, 40, sums.add)
		require.Equal(f, []int{round + 40}, sums.await(f, 1))

		require.NoError(f, server.Close())
		f.eventually("not ready", func() bool { return !ready(client) })
	}
}

func concurrentCalls(f *fixture) {
	e := f.endpoint("add", addType)
	f.adder(f.b, e)
	clients := []transport.Client{f.readyClient(f.a, e), f.readyClient(f.a, e), f.readyClient(f.b, e)}
	var errs inbox[int]
	var callers sync.WaitGroup
	for i := range burst {
		callers.Go(func() {
			f.add(clients[i%len(clients)], i, i, func(sum int) { errs.add(sum - 2*i) })
		})
	}
	callers.Wait()
	require.Equal(f, make([]int, burst), errs.await(f, burst))
}

func deferredReplies(f *fixture) {
	e := f.endpoint("add", addType)
	var held inbox[call]
	f.serve(f.b, e, held.add)
	client := f.readyClient(f.a, e)
	var sums inbox[[2]int]
	for i := range 3 {
		f.add(client, i, 10, func(sum int) { sums.add([2]int{i, sum}) })
	}
	for _, c := range slices.Backward(held.await(f, 3)) {
		require.NoError(f, c.answer())
	}
	require.Equal(f, [][2]int{{2, 12}, {1, 11}, {0, 10}}, sums.await(f, 3))
}

func forgottenCall(f *fixture) {
	e := f.endpoint("add", addType)
	var held inbox[call]
	f.serve(f.b, e, held.add)
	client := f.readyClient(f.a, e)
	var sums inbox[int]
	forget := f.add(client, 1, 0, sums.add)
	forgetAnswered := f.add(client, 2, 0, sums.add)
	calls := held.await(f, 2)
	forget()
	for _, c := range calls {
		require.NoError(f, c.answer())
	}
	require.Equal(f, []int{2}, sums.await(f, 1))
	forgetAnswered()
}

func chainedCalls(f *fixture) {
	const hops = 20
	e := f.endpoint("add", addType)
	f.adder(f.b, e)
	client := f.readyClient(f.a, e)
	var last inbox[int]
	var next func(int)
	next = func(sum int) {
		if sum == hops {
			last.add(sum)
			return
		}
		f.add(client, sum, 1, next)
	}
	next(0)
	require.Equal(f, []int{hops}, last.await(f, 1))
}

func closedServiceEndpoints(f *fixture) {
	e := f.endpoint("add", addType)
	var held inbox[call]
	server := f.serve(f.b, e, held.add)
	client := f.readyClient(f.a, e)
	var sums inbox[int]
	forget := f.add(client, 1, 2, sums.add)
	pending := held.await(f, 1)[0]

	require.NoError(f, server.Close())
	assert.Error(f, pending.answer(), "replying on a closed service")
	require.NoError(f, client.Close())
	forget()
	_, err := client.Call(encodeInts(1, 2), func([]byte) {})
	assert.Error(f, err, "calling on a closed client")
	assert.False(f, ready(client))
	assert.Empty(f, sums.all())
}

func actionService(f *fixture) {
	e := f.endpoint("fib/_action/send_goal", "example_interfaces/action/Fibonacci_SendGoal")
	goal := slices.Concat(header(), bytes.Repeat([]byte{7}, 16), []byte{5, 0, 0, 0})
	accepted := slices.Concat(header(), []byte{1, 0, 0, 0, 9, 0, 0, 0, 8, 0, 0, 0})
	var held inbox[call]
	f.serve(f.b, e, held.add)
	var responses inbox[[]byte]
	_, err := f.readyClient(f.a, e).Call(goal, responses.add)
	require.NoError(f, err)

	c := held.await(f, 1)[0]
	require.Equal(f, goal[4:], c.request[4:len(goal)])
	require.NoError(f, c.reply(accepted))
	response := responses.await(f, 1)[0]
	assert.Equal(f, accepted[4], response[4])
	assert.Equal(f, accepted[8:], response[8:len(accepted)])
}
