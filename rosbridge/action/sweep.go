package action

import (
	"errors"
	"fmt"
	"time"
)

// CancelOlder asks the server to cancel every goal that it accepted at or before
// stamp, a ROS time, whoever sent it. done is called once, with nil for any
// answer, unless stop is called first.
func (c *Client) CancelOlder(stamp time.Time, options GoalOptions, done func(error)) (stop func()) {
	options = c.owner.fill(options)
	// A zero stamp would mean every goal, newer ones too.
	if earliest := time.Unix(0, 1); stamp.Before(earliest) {
		stamp = earliest
	}
	s := &sweep{client: c, request: c.wire.cancelRequest(ID{}, stamp), options: options, done: done}
	s.retry = alarm{client: c, ring: s.try, period: firstPoll}
	s.deadline = alarm{client: c, ring: s.expire}
	c.mu.Lock()
	defer c.unlock()
	if c.closed {
		s.finish(errClosed)
	} else {
		s.deadline.set(options.ServerWait)
		s.try()
	}
	return func() {
		c.mu.Lock()
		defer c.unlock()
		s.end()
	}
}

var errClosed = errors.New("the node is shutting down")

// sweep is a cancel request by time stamp.
type sweep struct {
	client          *Client
	request         []byte
	options         GoalOptions
	done            func(error) // nil once over
	calls           []numberedCall
	retry, deadline alarm
}

func (s *sweep) try() {
	c := s.client
	if c.stale || !c.ready {
		c.refresh()
	}
	if !c.ready || c.cancelLane.room() == 0 {
		c.cancelLane.blocked()
		s.retry.backOff(slowestPoll)
		return
	}
	if len(s.calls) == 0 {
		s.deadline.set(s.options.AckTimeout)
	}
	call, _ := c.cancelLane.call(s.request, func([]byte) { s.finish(nil) }) // a failure is a loss
	s.calls = append(s.calls, call)
	s.retry.set(slowestRepeat)
}

func (s *sweep) expire() {
	if len(s.calls) == 0 {
		s.finish(errors.New(s.client.absence(s.options.ServerWait)))
	} else {
		s.finish(fmt.Errorf("%s did not answer the cancel request within %v", s.client.name, s.options.AckTimeout))
	}
}

func (s *sweep) finish(err error) {
	if done := s.done; done != nil {
		s.client.later = append(s.client.later, func() { done(err) })
	}
	s.end()
}

func (s *sweep) end() {
	s.done = nil
	s.retry.stop()
	s.deadline.stop()
	for i := range s.calls {
		s.calls[i].drop()
	}
}
