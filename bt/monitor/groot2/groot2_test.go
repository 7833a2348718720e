package groot2_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vmihailenco/msgpack/v5"
	"go.uber.org/goleak"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
	"bt_executor/bt/btxml"
	"bt_executor/bt/clock"
	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/btlog"
	"bt_executor/bt/monitor/groot2"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type client struct {
	*zmq4.Conn
	t      *testing.T
	server *groot2.Server
	clock  *clock.Manual
	treeID []byte
}

func dial(t *testing.T, server *groot2.Server) net.Conn {
	conn, err := net.Dial("tcp", server.Address().String())
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

func connect(t *testing.T, server *groot2.Server) *zmq4.Conn {
	conn, err := zmq4.Open(dial(t, server), null.Security(), zmq4.Req, nil, false, nil)
	require.NoError(t, err)
	return conn
}

func serve(t *testing.T) *client {
	c := &client{t: t, clock: clock.NewManual(time.Unix(1000, 0))}
	var err error
	c.server, err = groot2.Listen(monitor.Loopback(0), c.clock)
	require.NoError(t, err)
	t.Cleanup(c.server.Close)
	c.Conn = connect(t, c.server)
	return c
}

func (c *client) watch(tree *bt.Tree) (end func()) {
	end, err := c.server.Watch(tree)
	require.NoError(c.t, err)
	return end
}

// ask returns the body of the reply, or the text of an error.
func (c *client) ask(letter byte, argument ...string) string {
	frames := [][]byte{{}, {2, letter, 0, 0, 0, 0}}
	for _, text := range argument {
		frames = append(frames, []byte(text))
	}
	require.NoError(c.t, c.SendMsg(zmq4.NewMsgFrom(frames...)))
	reply, err := c.RecvMsg()
	require.NoError(c.t, err)
	if header := reply.Frames[1]; string(header) != "error" {
		c.treeID = header[6:]
	}
	return string(bytes.Join(reply.Frames[2:], nil))
}

func (c *client) breakAt(uid, position int) {
	require.Empty(c.t, c.ask('I', fmt.Sprintf(`{"uid":%d,"position":%d,"enabled":true,"mode":0,"once":false,"desired_status":"SKIPPED"}`, uid, position)))
}

func (c *client) release(uid, position int) {
	require.Empty(c.t, c.ask('U', fmt.Sprintf(`{"uid":%d,"position":%d,"desired_status":"SKIPPED","remove_when_done":false}`, uid, position)))
}

func TestBreakpointHoldsItsNodeUntilReleasedOrTheClientFallsSilent(t *testing.T) {
	c, h := serve(t), bttest.New(t, `<Parallel><A/></Parallel>`, bttest.Leaf("A", "S"))
	c.watch(h.Tree)
	c.breakAt(2, 0)
	c.breakAt(2, 1)
	assert.Equal(t, bt.Running, h.Run(time.Second))
	assert.Empty(t, h.Calls())
	c.release(2, 0)
	assert.Equal(t, bt.Running, h.Run(time.Second))
	assert.Equal(t, []string{"A.start"}, h.Calls())
	c.release(2, 1)
	assert.Equal(t, bt.Success, h.Tick())

	assert.Equal(t, bt.Running, h.Tick())
	c.clock.Advance(groot2.Silence)
	assert.Equal(t, bt.Success, h.Tick())
	c.ask('S')
	assert.Equal(t, bt.Running, h.Tick(), "it works again once the client is back")
}

func TestBreakpointBlocksNeitherATimeoutNorAStop(t *testing.T) {
	c, h := serve(t), bttest.New(t, `<Timeout msec="100"><Parallel><Drive/><A/></Parallel></Timeout>`, bttest.Leaf("Drive", "R"), bttest.Leaf("A", "S"))
	c.watch(h.Tree)
	c.breakAt(4, 0)
	assert.Equal(t, bt.Failure, h.Run(time.Second))
	assert.Contains(t, h.Calls(), "Drive.halted")

	ctx, stop := context.WithCancel(t.Context())
	_, err := h.Tree.Run(ctx, bt.RunOptions{AfterTick: func(bt.Status) { stop() }})
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, []string{"Drive.start", "Drive.halted"}, h.Calls())
}

func TestOneConnectionOutlastsManyTrees(t *testing.T) {
	c := serve(t)
	assert.Equal(t, "no tree has run yet", c.ask('T'))
	doc, _ := btxml.Parse("a.xml", []byte(bttest.Document(`<AlwaysSuccess/>`)), btxml.Options{})
	build := func() *bt.Tree {
		tree, problems := bt.Build(doc, "", bt.Options{})
		require.NoError(t, problems.Err())
		return tree
	}
	end := c.watch(build())
	c.breakAt(1, 0)
	firstID := c.treeID
	end()

	again, other := build(), bttest.New(t, `<AlwaysFailure name="other"/>`)
	end = c.watch(again)
	c.watch(other.Tree)
	status, _ := again.Tick()
	assert.Equal(t, bt.Running, status, "the same tree keeps its breakpoints")
	assert.Equal(t, bt.Failure, other.Tick())
	assert.NotContains(t, c.ask('T'), `"other"`)
	assert.Equal(t, firstID, c.treeID)

	end()
	assert.Contains(t, c.ask('T'), `"other"`)
	assert.NotEqual(t, firstID, c.treeID)
	assert.Equal(t, "\x01\x00\x0d", c.ask('S'))
	assert.Equal(t, "[]", c.ask('D'))
}

func TestRecordingKeepsTheNewestThousand(t *testing.T) {
	c, h := serve(t), bttest.New(t, `<AlwaysSuccess/>`)
	c.watch(h.Tree)
	assert.Equal(t, "1000000000", c.ask('r', "start"))
	for range 1234 {
		c.clock.Advance(time.Microsecond)
		h.Tick()
	}
	records := c.ask('t')
	assert.Len(t, records, 1000*btlog.RecordSize)
	assert.True(t, strings.HasSuffix(records, string(btlog.AppendRecord(nil, monitor.Transition{At: 1234 * time.Microsecond, UID: 1}))))
}

func TestBlackboardOfATreeThatHasEnded(t *testing.T) {
	c, h := serve(t), bttest.New(t, `<AlwaysSuccess/>`)
	h.Set("list", []string{"a"})
	h.Set("odd", func() {})
	c.watch(h.Tree)()
	var boards map[string]map[string]any
	require.NoError(t, msgpack.Unmarshal([]byte(c.ask('B', h.Tree.ID())), &boards))
	assert.Equal(t, []any{"a"}, boards[h.Tree.ID()]["list"])
}

func TestBadClientsDisturbNoOther(t *testing.T) {
	c, h := serve(t), bttest.New(t, `<AlwaysSuccess/>`)
	c.watch(h.Tree)
	dial(t, c.server) // and never speak
	deaf := connect(t, c.server)
	for range 2000 {
		require.NoError(t, deaf.SendMsg(zmq4.NewMsgFrom(nil, []byte("\x02T\x00\x00\x00\x00"))))
	}
	oversized := connect(t, c.server)
	_, err := oversized.Write([]byte{2, 0, 0, 1, 0, 0, 0, 0, 0}) // a frame of a terabyte
	require.NoError(t, err)
	_, err = oversized.RecvMsg()
	assert.ErrorIs(t, err, io.EOF)

	assert.Contains(t, c.ask('I', `{"uid":1,"position":7}`), "unknown position")
	assert.Empty(t, c.ask('I', `{"uid":9}`))
	assert.Equal(t, bt.Success, h.Tick())
	assert.Equal(t, "\x01\x00\x0c", c.ask('S'))
}

func TestTreeTooLargeForTheProtocol(t *testing.T) {
	h := bttest.New(t, "<Sequence>"+strings.Repeat("<AlwaysSuccess/>", btlog.MaxNodes)+"</Sequence>")
	_, err := serve(t).server.Watch(h.Tree)
	assert.ErrorContains(t, err, "at most 65535")
}
