package action

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"bt_executor/bt/clock"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/transport"
)

const (
	// DefaultRetention is how long a server keeps a result, as on ROS 2 Humble.
	DefaultRetention = 15 * time.Minute
	// maxRetained and maxRetainedBytes bound the ended goals that a server keeps, except the newest.
	maxRetained, maxRetainedBytes = 4096, 64 << 20
	// maxListed bounds the ended goals in a status message.
	maxListed = 32
)

// ServerConfig describes an action server. Its functions must not block, and may
// end any goal before they return.
type ServerConfig struct {
	// Name is resolved and remapped. Type is such as "nav2_msgs/action/Spin".
	Name, Type string
	// Accept decides on a goal. The default accepts all.
	Accept func(goal *msgs.Message) bool
	// Execute starts an accepted goal, which runs until one of its methods ends it.
	Execute func(*ServerGoal)
	// AcceptCancel decides on a cancel request. The default accepts all.
	AcceptCancel func(*ServerGoal) bool
	// Cancel, if set, is told once of an accepted cancel request, after Execute has
	// returned. The goal should then be stopped and [ServerGoal.Canceled] called.
	Cancel func(*ServerGoal)
	// Retention is how long a result is kept; zero is DefaultRetention.
	Retention time.Duration
}

// Server serves one action.
type Server struct {
	config ServerConfig
	node   *rosbridge.Node
	name   string
	wire   *wire

	mu               sync.Mutex
	status, feedback transport.Publisher
	endpoints        []io.Closer
	goals            map[ID]*ServerGoal
	active, ended    []*ServerGoal // oldest first
	endedBytes       int
	expiry           clock.Timer
	closed           bool
}

// NewServer starts serving an action.
func NewServer(node *rosbridge.Node, config ServerConfig) (*Server, error) {
	name, err := node.ResolveAction(config.Name)
	if err != nil {
		return nil, err
	}
	w, err := newWire(node.Types(), config.Type)
	if err != nil {
		return nil, err
	}
	config.Retention = cmp.Or(config.Retention, DefaultRetention)
	s := &Server{config: config, node: node, name: name, wire: w, goals: map[ID]*ServerGoal{}}

	t, e := node.Transport(), w.endpoints(name)
	e.feedback.QoS.Depth = feedbackDepth
	var service io.Closer
	err = errors.Join(
		keep(&s.endpoints, &s.status)(t.Publisher(e.status)),
		keep(&s.endpoints, &s.feedback)(t.Publisher(e.feedback)),
	)
	if err == nil {
		err = errors.Join(
			keep(&s.endpoints, &service)(t.Serve(e.getResult, s.onResultRequest)),
			keep(&s.endpoints, &service)(t.Serve(e.cancelGoal, s.onCancelRequest)),
			keep(&s.endpoints, &service)(t.Serve(e.sendGoal, s.onGoalRequest)),
		)
	}
	if err != nil {
		return nil, fmt.Errorf("action %s: %w", name, errors.Join(err, closeAll(s.endpoints)))
	}
	return s, nil
}

// Name returns the action's resolved name.
func (s *Server) Name() string { return s.name }

// Type returns the action's type.
func (s *Server) Type() *msgs.Action { return s.wire.action }

// Close aborts the goals that are still active, and leaves the graph.
func (s *Server) Close() error {
	s.mu.Lock()
	wasClosed := s.closed
	s.closed = true
	active := slices.Clone(s.active)
	if s.expiry != nil {
		s.expiry.Stop()
	}
	s.mu.Unlock()
	if wasClosed {
		return nil
	}
	for _, g := range active {
		g.Abort(nil)
	}
	return closeAll(s.endpoints)
}

// check logs what went wrong on the wire, which no caller could put right.
func (s *Server) check(err error) bool {
	if err != nil {
		s.node.Log().Warn("action server error", zap.String("action", s.name), zap.Error(err))
	}
	return err == nil
}

func (s *Server) onGoalRequest(cdr []byte, reply func([]byte) error) {
	var request goalRequest
	if !s.check(s.wire.action.SendGoal.Request.Unmarshal(cdr, &request)) {
		return
	}
	respond := func(r goalResponse) { s.check(reply(envelope(s.wire.action.SendGoal.Response, r))) }
	s.mu.Lock()
	known, closed := s.goals[request.GoalID.UUID], s.closed
	s.mu.Unlock()
	if known != nil {
		respond(goalResponse{Accepted: true, Stamp: known.info.Stamp})
		return
	}
	if closed || s.config.Accept != nil && !s.config.Accept(request.Goal) {
		respond(goalResponse{})
		return
	}

	g := &ServerGoal{server: s, goal: request.Goal, size: len(cdr), info: goalInfo{request.GoalID, s.node.Now()}, status: StatusExecuting}
	s.mu.Lock()
	if s.closed { // while Accept ran
		s.mu.Unlock()
		return
	}
	s.goals[g.ID()] = g
	s.active = append(s.active, g)
	respond(goalResponse{Accepted: true, Stamp: g.info.Stamp})
	s.publishStatus()
	s.mu.Unlock()

	s.config.Execute(g)
	s.mu.Lock()
	g.started = true
	overtaken := g.status == StatusCanceling
	s.mu.Unlock()
	if overtaken && s.config.Cancel != nil {
		s.config.Cancel(g)
	}
}

func (s *Server) onResultRequest(cdr []byte, reply func([]byte) error) {
	var request resultRequest
	if !s.check(s.wire.action.GetResult.Request.Unmarshal(cdr, &request)) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch g := s.goals[request.GoalID.UUID]; {
	case g == nil:
		s.check(reply(envelope(s.wire.action.GetResult.Response, resultResponse{})))
	case g.status.Terminal():
		s.check(reply(g.response))
	default:
		g.askers = append(g.askers, reply)
		// rclpy drops a status that overtakes the goal's acceptance, and `ros2 action
		// send_goal` cancels on Ctrl-C only if it has had one. By now it is listening.
		if len(g.askers) == 1 {
			s.publishStatus()
		}
	}
}

func (s *Server) onCancelRequest(cdr []byte, reply func([]byte) error) {
	var request cancelRequest
	if !s.check(s.wire.cancel.Request.Unmarshal(cdr, &request)) {
		return
	}
	goals, code := s.cancelable(request.GoalInfo)
	if accept := s.config.AcceptCancel; accept != nil && len(goals) > 0 {
		if goals = slices.DeleteFunc(goals, func(g *ServerGoal) bool { return !accept(g) }); len(goals) == 0 {
			code = cancelRejected
		}
	}

	response := cancelResponse{ReturnCode: code}
	var tell []*ServerGoal
	s.mu.Lock()
	for _, g := range goals {
		response.GoalsCanceling = append(response.GoalsCanceling, g.info)
		if g.status == StatusExecuting {
			g.status = StatusCanceling
			if g.started && s.config.Cancel != nil {
				tell = append(tell, g)
			}
		}
	}
	s.check(reply(envelope(s.wire.cancel.Response, response)))
	if len(goals) > 0 {
		s.publishStatus()
	}
	s.mu.Unlock()
	for _, g := range tell {
		s.config.Cancel(g)
	}
}

// cancelable returns the goals that a request means: the one with its UUID, and
// those accepted up to its stamp. With neither, it means all.
func (s *Server) cancelable(request goalInfo) ([]*ServerGoal, int8) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if request.GoalID != (goalID{}) && request.Stamp.IsZero() {
		switch g := s.goals[request.GoalID.UUID]; {
		case g == nil:
			return nil, cancelUnknownGoal
		case g.status != StatusExecuting:
			return nil, cancelGoalEnded
		default:
			return []*ServerGoal{g}, cancelAccepted
		}
	}
	var goals []*ServerGoal
	for _, g := range s.active {
		meant := request.Stamp.IsZero() || g.info.GoalID == request.GoalID || !g.info.Stamp.After(request.Stamp)
		if meant && g.status == StatusExecuting {
			goals = append(goals, g)
		}
	}
	return goals, cancelAccepted
}

func (s *Server) publishStatus() {
	recent := s.ended[max(0, len(s.ended)-maxListed):]
	list := make([]goalStatus, 0, len(recent)+len(s.active))
	for _, goals := range [...][]*ServerGoal{recent, s.active} {
		for _, g := range goals {
			list = append(list, goalStatus{g.info, g.status})
		}
	}
	s.check(s.status.Publish(envelope(s.wire.status, statusArray{list})))
}

// retire moves an ended goal to those whose result is kept.
func (s *Server) retire(g *ServerGoal) {
	s.active = slices.DeleteFunc(s.active, func(a *ServerGoal) bool { return a == g })
	g.expires = s.node.Steady().Now().Add(s.config.Retention)
	s.ended = append(s.ended, g)
	s.endedBytes += g.bytes()
	for len(s.ended) > maxRetained || s.endedBytes > maxRetainedBytes && len(s.ended) > 1 {
		s.forgetOldest()
	}
	if s.expiry == nil && !s.closed {
		s.expiry = s.node.Steady().AfterFunc(s.config.Retention, s.expire)
	}
}

func (s *Server) forgetOldest() {
	delete(s.goals, s.ended[0].ID())
	s.endedBytes -= s.ended[0].bytes()
	s.ended[0] = nil
	s.ended = s.ended[1:]
}

func (s *Server) expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.node.Steady().Now()
	for len(s.ended) > 0 && !s.ended[0].expires.After(now) {
		s.forgetOldest()
	}
	if len(s.ended) == 0 || s.closed {
		s.expiry = nil
	} else {
		s.expiry.Reset(s.ended[0].expires.Sub(now))
	}
}
