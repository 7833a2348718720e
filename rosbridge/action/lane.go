package action

import (
	"time"

	"bt_executor/rosbridge/transport"
)

// rclcpp and rclpy servers queue ten requests a service and silently drop the
// oldest beyond that. A goal cannot be sent again, so its window leaves room
// for a second client as busy as this one.
const (
	goalWindow    = 5
	requestWindow = 8
	// stallTime is how long a full window of repeatable requests may go unanswered
	// before they are taken for lost.
	stallTime = 500 * time.Millisecond
)

// lane bounds the requests that wait in one of a server's queues. Servers take
// requests in order, so an answer to one proves that all before it have left
// the queue.
type lane struct {
	transport.Client
	owner       *Client
	window      uint64
	sent, taken uint64
	throwaway   []numberedCall // calls that matter only until the server has taken them
	stall       alarm
	answered    time.Time // when last
}

type numberedCall struct {
	number uint64
	forget func()
}

func (l *lane) init(c *Client, window uint64) {
	l.owner, l.window = c, window
	l.stall = alarm{client: c, ring: l.reset}
}

func (l *lane) waiting() uint64 { return l.sent - l.taken }

func (l *lane) room() uint64 { return l.window - l.waiting() }

// call sends a request. reply runs with the client locked.
func (l *lane) call(request []byte, reply func(response []byte)) (numberedCall, error) {
	c, number := l.owner, l.sent+1
	forget, err := l.Call(request, func(response []byte) {
		if l == &c.resultLane {
			c.feedback.CatchUp() // a goal's last feedback comes before its end
		}
		c.mu.Lock()
		defer c.unlock()
		if !c.closed {
			c.heard = c.owner.clock.Now()
			l.answered = c.heard
			l.took(number)
			reply(response)
		}
	})
	if err != nil {
		return numberedCall{}, err
	}
	l.sent = number
	return numberedCall{number, forget}, nil
}

// callAndForget sends a request that will be repeated if it fails, and whose
// answer may be missed.
func (l *lane) callAndForget(request []byte, reply func(response []byte)) {
	if call, err := l.call(request, reply); err == nil {
		l.throwaway = append(l.throwaway, call)
	}
}

// took notes that the requests up to number are no longer in the server's queue.
func (l *lane) took(number uint64) {
	if number <= l.taken {
		return
	}
	l.taken = number
	l.stall.stop()
	for len(l.throwaway) > 0 && l.throwaway[0].number <= number {
		l.throwaway[0].drop()
		l.throwaway = l.throwaway[1:]
	}
}

func (l *lane) reset() { l.took(l.sent) }

// blocked notes that a request is waiting for room.
func (l *lane) blocked() {
	if !l.stall.armed() {
		l.stall.set(stallTime)
	}
}

func (c *numberedCall) drop() {
	if c.forget != nil {
		c.forget()
		c.forget = nil
	}
}

// queue is goals in line for a lane.
type queue []*Goal

// next returns the first goal that still wants its turn, and drops those before it.
func (q *queue) next(wants func(*Goal) bool) *Goal {
	for len(*q) > 0 {
		if g := (*q)[0]; wants(g) {
			return g
		}
		q.pop()
	}
	return nil
}

func (q *queue) pop() {
	(*q)[0] = nil
	*q = (*q)[1:]
}
