package nodes

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/clock"
	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/transport"
)

const (
	// defaultResponseTimeout ends the wait for a server that was respawned, which
	// looks no different from one that is slow.
	defaultResponseTimeout = 30 * time.Second
	// maxInFlight keeps the requests to one service within a server's usual queue of ten.
	maxInFlight = 8
)

// serviceClient is the client of one service, shared by the nodes that call it.
type serviceClient struct {
	name      string
	typ       *msgs.Service
	client    transport.Client
	steady    clock.Clock
	discovery time.Duration

	mu       sync.Mutex
	ready    bool
	trouble  error
	inFlight int
	waiting  map[*bt.Tree]int  // the trees with a request that has no outcome yet
	awaiting map[*bt.Tree]bool // those of them that wait for it within a tick
}

func (e *Env) service(name string, t *msgs.Service) (*serviceClient, error) {
	name, err := e.Node.ResolveService(name)
	if err != nil {
		return nil, err
	}
	key := transport.Endpoint{Name: name, Type: t.Name}
	return e.services.get(key, func() (*serviceClient, error) {
		client, err := e.Node.Transport().Client(key)
		if err != nil {
			return nil, err
		}
		s := &serviceClient{
			name: name, typ: t, client: client, steady: e.Node.Steady(), discovery: e.Discovery,
			waiting: map[*bt.Tree]int{}, awaiting: map[*bt.Tree]bool{},
		}
		e.Node.Transport().WatchGraph(func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.ready = false
			s.wake()
		})
		return s, nil
	})
}

// available asks the middleware only until it says yes, and again after the graph changes.
func (s *serviceClient) available() bool {
	if !s.ready {
		s.ready, s.trouble = s.client.Ready()
	}
	return s.ready
}

func (s *serviceClient) wake() {
	for tree, requests := range s.waiting {
		if requests == 1 && s.awaiting[tree] {
			tree.Nudge() // another tick would ask again at once, and so on without rest
		} else {
			tree.Wake()
		}
	}
}

// exchange is one request and its response. It belongs to the goroutine that ticks its tree.
type exchange struct {
	*serviceClient
	tree     *bt.Tree
	request  *msgs.Message
	timeout  time.Duration
	deadline time.Time // for the server until the request is sent, then for the response
	patience time.Duration

	// The rest is guarded by the client's lock.
	forget   func() // set once the request is sent
	holding  bool   // it counts among those in flight
	response []byte
	over     bool
}

// ask prepares a request, which poll sends. A zero wait is the default.
func (s *serviceClient) ask(n *bt.Node, request *msgs.Message, serverWait, timeout time.Duration) *exchange {
	serverWait, timeout = cmp.Or(serverWait, s.discovery), cmp.Or(timeout, defaultResponseTimeout)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting[n.Tree()]++
	return &exchange{
		serviceClient: s, tree: n.Tree(), request: request,
		timeout: timeout, patience: serverWait, deadline: s.steady.Now().Add(serverWait),
	}
}

// await waits within the tick until over is true, for a bounded time.
func (x *exchange) await(n *bt.Node, over func() bool) {
	x.mu.Lock()
	x.awaiting[x.tree] = true
	x.mu.Unlock()
	defer func() {
		x.mu.Lock()
		defer x.mu.Unlock()
		delete(x.awaiting, x.tree)
	}()
	n.Await(over, inTickLimit)
}

// poll moves the exchange on, and returns its outcome once there is one.
func (x *exchange) poll() *action.Outcome {
	x.mu.Lock()
	defer x.mu.Unlock()
	outcome := x.advance()
	if outcome != nil {
		x.finish()
	}
	return outcome
}

func (x *exchange) advance() *action.Outcome {
	sent, now := x.forget != nil, x.steady.Now()
	switch {
	case x.response != nil:
		response, err := x.typ.Response.Decode(x.response)
		if err != nil {
			return x.failure(action.Forgotten, "sent a response that cannot be read: %v", err)
		}
		return &action.Outcome{Kind: action.Succeeded, Result: response}
	case sent && !x.available():
		return x.failure(action.ServerLost, "left the graph before it answered")
	case sent && !now.Before(x.deadline):
		return x.failure(action.NoAck, "did not answer within %v", x.timeout)
	case sent:
	case x.available() && x.inFlight < maxInFlight:
		forget, err := x.client.Call(x.request.Encode(), x.answered)
		if err != nil {
			return x.failure(action.SendFailed, "could not be called: %v", err)
		}
		x.forget, x.holding, x.deadline = forget, true, now.Add(x.timeout)
		x.inFlight++
	case x.ready || now.Before(x.deadline):
	case x.trouble != nil:
		return x.failure(action.NoServer, "cannot be reached: %v", x.trouble)
	default:
		return x.failure(action.NoServer, "has no server of type %s after %v", x.typ.Name, x.patience.Round(time.Millisecond))
	}
	return nil
}

func (x *exchange) failure(kind action.Kind, format string, args ...any) *action.Outcome {
	return &action.Outcome{Kind: kind, Reason: "the service " + x.name + " " + fmt.Sprintf(format, args...)}
}

func (x *exchange) answered(response []byte) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.response = response
	x.release()
}

// release makes room for another request, and lets the trees that wait look again.
func (x *exchange) release() {
	if x.holding {
		x.holding = false
		x.inFlight--
		x.wake()
	}
}

func (x *exchange) finish() {
	if x.over {
		return
	}
	x.over = true
	if x.waiting[x.tree]--; x.waiting[x.tree] == 0 {
		delete(x.waiting, x.tree)
	}
	if x.holding {
		x.forget()
		x.release()
	}
}

// abandon drops the exchange, which may be nil. A request that was sent cannot be called back.
func (x *exchange) abandon() {
	if x != nil {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.finish()
	}
}

// caller is embedded by a node that has one exchange at a time.
type caller struct{ pending *exchange }

func (c *caller) Halt(*bt.Node) {
	c.pending.abandon()
	c.pending = nil
}

// Pause leaves the request as it is, since starting afresh would send it twice.
func (c *caller) Pause(*bt.Node) {}

// Resume has nothing to undo.
func (c *caller) Resume(*bt.Node) {}

// Details tells a viewer about the request.
func (c *caller) Details(*bt.Node) []bt.Detail {
	if c.pending == nil {
		return nil
	}
	return []bt.Detail{{Name: "server", Value: c.pending.name}, {Name: "request", Value: c.pending.request}}
}
