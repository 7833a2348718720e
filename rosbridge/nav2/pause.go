package nav2

import (
	"errors"
	"sync"

	"bt_executor/bt"
	"bt_executor/rosbridge"
)

// phase is the state of a PauseResumeController, and the index of the child that it ticks.
type phase int

const (
	resumed phase = iota
	paused
	pausing
	resuming
)

// afterwards is where each phase leads once its child has succeeded.
var afterwards = [...]phase{resumed: resumed, paused: paused, pausing: paused, resuming: resumed}

func pauseSpec(lib *library) *bt.Spec {
	spec := bt.Control("PauseResumeController",
		"Runs its first child, or its second while paused by a service call; the third and fourth run on pausing and resuming.",
		pauseController{lib: lib})
	spec.MaxChildren = len(afterwards)
	return spec
}

type pauseController struct {
	PauseService  bt.In[string] `port:"pause_service_name,required" doc:"The std_srvs/Trigger service that pauses."`
	ResumeService bt.In[string] `port:"resume_service_name,required" doc:"The std_srvs/Trigger service that resumes."`

	lib   *library
	tree  *bt.Tree
	board *switchboard

	// Guarded by the switchboard's lock.
	running   bool
	phase     phase
	requested bool // the phase has changed since the last tick
}

func (p *pauseController) Init(c *bt.Config) error {
	p.tree, p.board = c.Tree(), &p.lib.switchboard
	return errors.Join(p.connect(c, &p.PauseService, pausing), p.connect(c, &p.ResumeService, resuming))
}

func (p *pauseController) connect(c *bt.Config, port *bt.In[string], to phase) error {
	name, err := port.Get()
	if err != nil {
		return err
	}
	disconnect, err := p.board.connect(p.lib.env.Node, name, line{p, to})
	if err == nil {
		c.OnClose(disconnect)
	}
	return err
}

func (p *pauseController) Tick(n *bt.Node) (bt.Status, error) {
	p.board.mu.Lock()
	now, requested := p.phase, p.requested
	p.running, p.requested = true, false
	p.board.mu.Unlock()
	if requested {
		n.ResetChildren()
	}
	if children := n.Children(); int(now) < len(children) {
		switch status := children[now].Tick(); {
		case status == bt.Running:
			return bt.Running, nil
		case status == bt.Failure, now == resumed:
			p.Halt(n)
			return bt.StatusOf(status != bt.Failure), nil
		}
	}
	p.board.mu.Lock()
	defer p.board.mu.Unlock()
	if !p.requested {
		p.phase = afterwards[now]
	}
	return bt.Running, nil
}

func (p *pauseController) Halt(*bt.Node) {
	p.board.mu.Lock()
	defer p.board.mu.Unlock()
	p.running, p.phase, p.requested = false, resumed, false
}

// line connects a service to the phase that it asks of one node.
type line struct {
	node *pauseController
	to   phase
}

type triggerResponse struct {
	Success bool
	Message string
}

// switchboard serves each pause and resume service once, however many trees
// name it and come and go, and passes a call to the nodes that are running.
type switchboard struct {
	mu    sync.Mutex
	lines map[string]map[line]bool
}

func (s *switchboard) connect(node *rosbridge.Node, service string, l line) (disconnect func(), err error) {
	name, err := node.ResolveService(service)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lines[name] == nil {
		_, err := rosbridge.Serve(node, service, "std_srvs/srv/Trigger", func(struct{}) triggerResponse { return s.call(name) })
		if err != nil {
			return nil, err
		}
		if s.lines == nil {
			s.lines = map[string]map[line]bool{}
		}
		s.lines[name] = map[line]bool{}
	}
	s.lines[name][l] = true
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.lines[name], l)
	}, nil
}

func (s *switchboard) call(name string) triggerResponse {
	s.mu.Lock()
	defer s.mu.Unlock()
	refusal, taken := "no PauseResumeController is running", false
	for l := range s.lines[name] {
		switch p := l.node; {
		case !p.running:
		case l.to == pausing && p.phase == paused:
			refusal = "already paused"
		case l.to == resuming && p.phase != paused:
			refusal = "not paused"
		default:
			p.phase, p.requested, taken = l.to, true, true
			p.tree.Wake()
		}
	}
	if !taken {
		return triggerResponse{Message: refusal}
	}
	return triggerResponse{Success: true}
}
