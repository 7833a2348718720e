package nodes

import (
	"time"

	"bt_executor/bt"
	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/ports"
)

// inTickLimit is how long a node that waits within its tick does so, before it returns RUNNING after all.
const inTickLimit = time.Second

var timeoutPort = msecPort("timeout_msec", "How long the server may take to answer. Default: 30000.")

func rosServiceSpec(env *Env) *bt.Spec {
	messages := []bt.Port{
		{Name: "request", Doc: "The request. request.a.b sets one field."},
		outputPort("response", nil, "The response. response.a.b gives one field."),
	}
	return &bt.Spec{
		ID: "RosService", Kind: bt.KindAction,
		Doc: "Calls any service, and runs until it answers. Any answer is SUCCESS unless the port success says otherwise.",
		Ports: append(append([]bt.Port{
			textPort("type", "The service type, such as std_srvs/srv/SetBool."),
			textPort("service_name", "The service's name."),
		}, messages...),
			textPort("success", "A script that the response must pass, such as response.success."),
			serverWaitPort, timeoutPort, errorPort, errorKindPort),
		OpenPorts: ports.Open(messages...),
		New: func(c *bt.Config) (bt.Behavior, error) {
			t := bindType(c, env.Node.Types().Service)
			if t == nil {
				return nil, nil
			}
			k := bindGeneric(c, env, "request", "response", t.Request, t.Response, timeoutPort.Name)
			return newServiceNode(c, env, k, t, "service_name"), nil
		},
	}
}

// serviceNode makes one call each time it is ticked while not running.
type serviceNode struct {
	caller
	call
	serviceType *msgs.Service
	server      *endpoint[*serviceClient]
	inTick      bool
}

func newServiceNode(c *bt.Config, env *Env, k call, t *msgs.Service, namePorts ...string) *serviceNode {
	open := func(name string) (*serviceClient, error) { return env.service(name, t) }
	s := &serviceNode{call: k, serviceType: t, server: bindEndpoint(c, open, namePorts...)}
	c.OnClose(func() { s.pending.abandon() }) // a tick that is stopped while it waits halts no node
	return s
}

// Server tells checkers what is called.
func (s *serviceNode) Server() (name, typeName string, sendsGoals bool) {
	if s.server.isKnown() {
		name = s.server.current.name
	}
	return name, s.serviceType.Name, false
}

// AnswersAtOnce tells checkers whether the node returns RUNNING only when something is amiss.
func (s *serviceNode) AnswersAtOnce() bool { return s.inTick }

func (s *serviceNode) Tick(n *bt.Node) (bt.Status, error) {
	var outcome *action.Outcome
	over := func() bool {
		if outcome == nil {
			outcome = s.pending.poll()
		}
		return outcome != nil
	}
	switch status := n.Status(); {
	case status.Done() && !s.inTick:
		return s.replay(n)
	case status != bt.Running:
		if err := s.start(n); err != nil {
			return s.unready(n, err)
		}
		if s.inTick {
			s.pending.await(n, over)
		}
	}
	if !over() {
		return bt.Running, nil
	}
	s.pending = nil
	return s.end(n, s.server.current.name, Ending{*outcome, bt.StatusOf(outcome.Kind == action.Succeeded)})
}

func (s *serviceNode) start(n *bt.Node) error {
	client, err := s.server.get()
	if err != nil {
		return err
	}
	serverWait, timeout, err := s.waits(defaultResponseTimeout)
	if err != nil {
		return err
	}
	_, request, err := s.begin()
	if err == nil {
		s.pending.abandon()
		s.pending = client.ask(n, request, serverWait, timeout)
	}
	return err
}

func (s *serviceNode) Halt(n *bt.Node) {
	s.caller.Halt(n)
	s.halted()
}
