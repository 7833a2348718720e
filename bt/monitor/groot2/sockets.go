package groot2

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const (
	// patience bounds a handshake and each write.
	patience = 10 * time.Second
	// maxMessage bounds a request, with all its frames.
	maxMessage = 8 << 20
	// maxClients bounds the connections to each port.
	maxClients = 32
	// noticeQueue is how many notices wait for a subscriber before more are dropped.
	noticeQueue = 64
)

// sockets is a REP and a PUB socket. They are made of zmq4's connections rather
// than its sockets, in which one silent or stuck client holds up all the others.
type sockets struct {
	requests, notices net.Listener
	ctx               context.Context
	stop              context.CancelFunc
	busy              sync.WaitGroup

	mu          sync.Mutex
	subscribers map[chan zmq4.Msg]bool
}

func newSockets(requests, notices net.Listener) *sockets {
	s := &sockets{requests: requests, notices: notices, subscribers: map[chan zmq4.Msg]bool{}}
	s.ctx, s.stop = context.WithCancel(context.Background())
	return s
}

func (s *sockets) serve(answer func(ctx context.Context, request [][]byte) [][]byte) {
	s.busy.Go(func() { s.accept(s.requests, zmq4.Rep, func(c *zmq4.Conn) { s.reply(c, answer) }) })
	s.busy.Go(func() { s.accept(s.notices, zmq4.Pub, s.notify) })
}

func (s *sockets) close() {
	s.stop()
	s.requests.Close()
	s.notices.Close()
	s.busy.Wait()
}

func (s *sockets) accept(listener net.Listener, kind zmq4.SocketType, talk func(*zmq4.Conn)) {
	places := make(chan struct{}, maxClients)
	for s.ctx.Err() == nil {
		conn, err := listener.Accept()
		if err != nil {
			select { // out of descriptors, if not closed
			case <-s.ctx.Done():
			case <-time.After(time.Second):
			}
			continue
		}
		select {
		case places <- struct{}{}:
			s.busy.Go(func() {
				s.greet(conn, kind, talk)
				<-places
			})
		default:
			conn.Close()
		}
	}
}

func (s *sockets) greet(conn net.Conn, kind zmq4.SocketType, talk func(*zmq4.Conn)) {
	defer conn.Close()
	defer context.AfterFunc(s.ctx, func() { conn.Close() })()
	defer func() { _ = recover() }() // zmq4 panics on some malformed commands
	_ = conn.SetReadDeadline(time.Now().Add(patience))
	c, err := zmq4.Open(newGuardedConn(conn), null.Security(), kind, nil, true, nil)
	if err == nil && conn.SetReadDeadline(time.Time{}) == nil {
		talk(c)
	}
}

func (s *sockets) reply(c *zmq4.Conn, answer func(context.Context, [][]byte) [][]byte) {
	for {
		msg, err := c.RecvMsg()
		if err != nil {
			return
		}
		// The envelope ends with an empty frame.
		body := slices.IndexFunc(msg.Frames, func(frame []byte) bool { return len(frame) == 0 }) + 1
		if msg.Type == zmq4.CmdMsg || body == 0 {
			continue
		}
		if c.SendMsg(zmq4.NewMsgFrom(slices.Concat(msg.Frames[:body], answer(s.ctx, msg.Frames[body:]))...)) != nil {
			return
		}
	}
}

// notify sends a subscriber every notice; ZeroMQ filters at that end too.
func (s *sockets) notify(c *zmq4.Conn) {
	queue := make(chan zmq4.Msg, noticeQueue)
	s.mu.Lock()
	s.subscribers[queue] = true
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.subscribers, queue)
		close(queue)
	}()
	s.busy.Go(func() {
		for msg := range queue {
			if c.SendMsg(msg) != nil {
				c.Close()
			}
		}
	})
	for {
		if _, err := c.RecvMsg(); err != nil {
			return
		}
	}
}

// publish never blocks.
func (s *sockets) publish(frames ...[]byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for queue := range s.subscribers {
		select {
		case queue <- zmq4.NewMsgFrom(frames...):
		default:
		}
	}
}

var errTooLarge = errors.New("the message is too large")

// guardedConn refuses a message over maxMessage before zmq4 sees its length,
// since zmq4 allocates whatever a frame's header claims.
type guardedConn struct {
	net.Conn
	in      *bufio.Reader
	left    int // of the greeting, and then of the present frame
	message int // the size so far
}

func newGuardedConn(conn net.Conn) *guardedConn {
	const greeting = 64
	return &guardedConn{Conn: conn, in: bufio.NewReader(conn), left: greeting}
}

func (c *guardedConn) Write(p []byte) (int, error) {
	_ = c.SetWriteDeadline(time.Now().Add(patience)) // the write fails too if this does
	return c.Conn.Write(p)
}

func (c *guardedConn) Read(p []byte) (int, error) {
	if c.left == 0 {
		if err := c.beginFrame(); err != nil {
			return 0, err
		}
	}
	n, err := c.in.Read(p[:min(len(p), c.left)])
	c.left -= n
	return n, err
}

func (c *guardedConn) beginFrame() error {
	const more, long = 1, 2 // flags
	header, err := c.in.Peek(2)
	if err != nil {
		return err
	}
	size := uint64(header[1])
	if header[0]&long != 0 {
		if header, err = c.in.Peek(9); err != nil {
			return err
		}
		size = binary.BigEndian.Uint64(header[1:])
	}
	c.left = len(header) + int(min(size, maxMessage))
	if c.message += c.left; c.message > maxMessage {
		return errTooLarge
	}
	if header[0]&more == 0 {
		c.message = 0
	}
	return nil
}
