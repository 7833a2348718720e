package action

import (
	"fmt"
	"time"

	"bt_executor/msgs"
)

// ServerGoal is a goal that a [Server] has accepted. Feedback and results are
// anything that [msgs.Type.From] takes; nil is the default message. One that
// does not fit its type is logged, and a result is then replaced by the default.
type ServerGoal struct {
	server *Server
	goal   *msgs.Message
	size   int // of the request that goal is a view of
	info   goalInfo

	// Guarded by the server's lock.
	status   Status
	started  bool // Execute has returned
	askers   []func([]byte) error
	response []byte
	expires  time.Time
}

func (g *ServerGoal) bytes() int { return g.size + len(g.response) }

// ID returns the goal's UUID.
func (g *ServerGoal) ID() ID { return g.info.GoalID.UUID }

// Goal returns what the client asked for.
func (g *ServerGoal) Goal() *msgs.Message { return g.goal }

// Status returns StatusExecuting, StatusCanceling, or how the goal ended.
func (g *ServerGoal) Status() Status {
	g.server.mu.Lock()
	defer g.server.mu.Unlock()
	return g.status
}

// Feedback publishes progress, unless the goal has ended.
func (g *ServerGoal) Feedback(feedback any) {
	s := g.server
	message, ok := s.build(s.wire.action.Feedback, feedback)
	if !ok {
		return
	}
	cdr := envelope(s.wire.action.FeedbackMessage, feedbackMessage{g.info.GoalID, message})
	s.mu.Lock()
	defer s.mu.Unlock()
	if !g.status.Terminal() {
		s.check(s.feedback.Publish(cdr))
	}
}

// Succeed ends the goal as succeeded. Only a goal's first ending counts.
func (g *ServerGoal) Succeed(result any) { g.end(StatusSucceeded, result) }

// Abort ends the goal as aborted.
func (g *ServerGoal) Abort(result any) { g.end(StatusAborted, result) }

// Canceled ends the goal as canceled, whether or not a client asked for that.
func (g *ServerGoal) Canceled(result any) { g.end(StatusCanceled, result) }

func (g *ServerGoal) end(status Status, result any) {
	s := g.server
	message, _ := s.build(s.wire.action.Result, result)
	response := envelope(s.wire.action.GetResult.Response, resultResponse{status, message})
	s.mu.Lock()
	defer s.mu.Unlock()
	if g.status.Terminal() {
		return
	}
	g.status, g.response = status, response
	for _, reply := range g.askers {
		s.check(reply(response))
	}
	g.askers = nil
	s.retire(g)
	s.publishStatus()
}

func (s *Server) build(t *msgs.Type, value any) (*msgs.Message, bool) {
	if m, isMessage := value.(*msgs.Message); value == nil || isMessage && m == nil {
		return nil, true
	}
	message, err := t.From(value)
	if err != nil {
		return nil, s.check(fmt.Errorf("%s: %w", t.Name(), err))
	}
	return message, true
}
