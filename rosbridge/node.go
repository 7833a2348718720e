// Package rosbridge is a ROS 2 node over any [transport.Transport]: names and
// remapping, parameters, time, logging, and topics and services of typed values.
//
// A [Node] opens no endpoint and starts no goroutine unless asked to. The parts
// that ROS tools expect are added by [Node.ServeParameters], package roslog and
// package lifecycle.
package rosbridge

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.uber.org/zap"

	"bt_executor/bt/clock"
	"bt_executor/msgs"
	"bt_executor/rosbridge/param"
	"bt_executor/rosbridge/rosargs"
	"bt_executor/rosbridge/rosclock"
	"bt_executor/rosbridge/transport"
)

// Config describes a node. Name, Types and Open are required.
type Config struct {
	// Name and Namespace hold unless Args remaps them.
	Name, Namespace string
	Args            rosargs.Args
	Types           *msgs.Registry
	// Open connects the node to the graph, under its remapped name.
	Open func(transport.Identity) (transport.Transport, error)
	// Steady times the network. The default is the system's clock.
	Steady clock.Clock
	// Time is ROS time unless use_sim_time is set. The default is Steady.
	Time clock.Clock
	// Log is named after the node and then used for all it logs. The default is silent.
	Log *zap.Logger
}

// Node is one node of the ROS graph. It is safe for concurrent use.
type Node struct {
	id        transport.Identity
	args      rosargs.Args
	types     *msgs.Registry
	transport transport.Transport
	params    *param.Store
	log       *zap.Logger
	steady    clock.Clock
	treeClock clock.Clock
	now       func() time.Time
}

// NewNode opens a node's transport. The caller must Close the node.
func NewNode(c Config) (*Node, error) {
	id := c.Args.Identity(transport.Identity{Name: c.Name, Namespace: c.Namespace, Enclave: c.Args.Enclave})
	n := &Node{
		id: id, args: c.Args, types: c.Types, params: param.NewStore(c.Args.Overrides(id)),
		log:    cmp.Or(c.Log, zap.NewNop()).Named(LoggerName(id)),
		steady: cmp.Or[clock.Clock](c.Steady, clock.System{}),
	}
	n.treeClock = cmp.Or(c.Time, n.steady)
	n.now = n.treeClock.Now
	simulated := param.Declare(n.params, param.Spec[bool]{
		Name: "use_sim_time", Doc: "Take ROS time, and with it the time of trees, from /clock.", ReadOnly: true,
	})
	err := n.params.Err()
	if err != nil {
		return nil, err
	}
	if n.transport, err = c.Open(id); err != nil {
		return nil, err
	}
	if simulated.Get() {
		if err := n.followClockTopic(); err != nil {
			return nil, errors.Join(err, n.Close())
		}
	}
	return n, nil
}

// clockPatience is how long a node waits for /clock before it says so.
const clockPatience = 5 * time.Second

func (n *Node) followClockTopic() error {
	sim := rosclock.NewSim()
	n.treeClock, n.now = sim, sim.Stamp
	n.steady.AfterFunc(clockPatience, func() {
		if sim.Stamp().UnixNano() == 0 {
			n.log.Warn("use_sim_time is set but nothing has come on /clock: Timeout, Delay and Sleep stand still")
		}
	})
	qos := transport.QoS{BestEffort: true, Depth: 1}
	_, err := Subscribe(n, "/clock", "rosgraph_msgs/msg/Clock", qos, func(m struct{ Clock time.Time }) {
		before := sim.Stamp()
		sim.Set(m.Clock)
		if back := before.Sub(sim.Stamp()); back >= time.Second {
			n.log.Warn(fmt.Sprintf("/clock jumped back by %s: timers keep the time they had left", back))
		}
	})
	return err
}

// LoggerName returns the name under which a node logs, such as "r1.bt_executor".
func LoggerName(id transport.Identity) string {
	return strings.ReplaceAll(rosargs.FullName(id)[1:], "/", ".")
}

// Identity returns the node's name and namespace, after remapping.
func (n *Node) Identity() transport.Identity { return n.id }

// FullName returns the node's name with its namespace, such as "/r1/bt_executor".
func (n *Node) FullName() string { return rosargs.FullName(n.id) }

// Types returns the interface definitions of the node's distribution.
func (n *Node) Types() *msgs.Registry { return n.types }

// Transport returns the node's connection to the graph, which takes resolved names.
func (n *Node) Transport() transport.Transport { return n.transport }

// Params returns the node's parameters; see [param.Declare] and [param.Get].
func (n *Node) Params() *param.Store { return n.params }

// Log returns the node's logger.
func (n *Node) Log() *zap.Logger { return n.log }

// Steady returns the clock for network deadlines and heartbeats.
func (n *Node) Steady() clock.Clock { return n.steady }

// TreeClock returns the clock for intervals of ROS time: timeouts, delays, ages.
// It follows use_sim_time but never jumps back, so its Now is no time stamp.
func (n *Node) TreeClock() clock.Clock { return n.treeClock }

// Now returns ROS time, for stamps. Under use_sim_time it is the Unix epoch
// until /clock is heard, and it may jump back.
func (n *Node) Now() time.Time { return n.now() }

// ResolveTopic makes a topic's name absolute, checks it and remaps it.
func (n *Node) ResolveTopic(name string) (string, error) {
	return n.args.Resolve(n.id, rosargs.Topic, name)
}

// ResolveService makes a service's name absolute, checks it and remaps it.
func (n *Node) ResolveService(name string) (string, error) {
	return n.args.Resolve(n.id, rosargs.Service, name)
}

// ResolveAction makes an action's name absolute, checks it and remaps it.
func (n *Node) ResolveAction(name string) (string, error) {
	return n.args.Resolve(n.id, rosargs.Action, name)
}

// WarnOfUnusedArguments logs the parameters and parameter files that were given
// at start and have had no effect. Call it once everything has been declared.
func (n *Node) WarnOfUnusedArguments() {
	for _, warning := range append(n.args.IdleFiles(n.id), n.params.Unknown()...) {
		n.log.Warn(warning)
	}
}

// Close leaves the graph and closes every endpoint.
func (n *Node) Close() error { return n.transport.Close() }
