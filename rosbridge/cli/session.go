package cli

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"go.uber.org/zap"

	"bt_executor/bt"
	"bt_executor/bt/clock"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/memory"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/nodes"
	"bt_executor/rosbridge/rosargs"
	"bt_executor/rosbridge/sim"
	"bt_executor/rosbridge/transport"
)

const nodeName = "bt_executor"

// simulatedDiscovery is short because all that is simulated is there from the start.
const simulatedDiscovery = 2 * time.Second

// session is a ROS node that can build and run trees of every known type of node.
type session struct {
	*member
	// runner.Options is what bt.Build and bt.Inspect take; it has the full registry.
	runner *mission.Runner
	env    *nodes.Env
	// robots is the simulator, under --sim.
	robots *sim.Sim
	// reported are the unconfirmed stops that close need not log again.
	reported []action.Unconfirmed
}

// offline returns a session that is connected to nothing, for commands that only
// read trees. It logs nothing and leaves signals alone.
func (a *app) offline() (*session, error) {
	args, types, err := a.environment()
	if err != nil {
		return nil, err
	}
	node, err := rosbridge.NewNode(rosbridge.Config{
		Name: nodeName, Args: args, Types: types, Open: memoryTransport(memory.NewNetwork(clock.System{})),
	})
	if err != nil {
		return nil, err
	}
	return a.equip(&member{node: node}, false)
}

// online returns a session on the real ROS graph, or beside the simulator if
// simulation asks for that; it may be nil. The session's ctx ends when the
// process is to stop. Return the result of its close.
func (a *app) online(name string, simulation *simFlags) (*session, error) {
	if simulation != nil && simulation.on {
		return a.simulated(name, simulation)
	}
	m, err := a.join(name, 1, a.realTransport)
	if err != nil {
		return nil, err
	}
	return a.equip(m, true)
}

func (a *app) simulated(name string, flags *simFlags) (*session, error) {
	open := memoryTransport(memory.NewNetwork(clock.System{}))
	a.rosArgs = append(slices.Clip(a.rosArgs), "-p", "use_sim_time:=false") // nothing would publish /clock
	m, err := a.join(name, flags.speed, func(msgs.Distro) opener { return open })
	if err != nil {
		return nil, err
	}
	simNode, err := rosbridge.NewNode(rosbridge.Config{
		Name: simNodeName, Namespace: m.node.Identity().Namespace, Types: m.node.Types(), Open: open, Time: m.node.TreeClock(),
	})
	if err != nil {
		return nil, err
	}
	robots, err := sim.Start(simNode, flags.Options)
	if err != nil {
		return nil, err
	}
	s, err := a.equip(m, false)
	if err == nil {
		s.robots = robots
	}
	return s, err
}

func memoryTransport(network *memory.Network) opener {
	return func(id transport.Identity) (transport.Transport, error) { return network.Join(id), nil }
}

func (a *app) environment() (rosargs.Args, *msgs.Registry, error) {
	args, err := rosargs.Parse(a.rosArgs...)
	if err != nil {
		return args, nil, err
	}
	types, err := msgs.Open(a.distro, a.interfaces...)
	return args, types, err
}

// equip gives a member what it needs to run trees. Only goals to real robots are journalled.
func (a *app) equip(m *member, realRobots bool) (*session, error) {
	options := mission.DeclareGoalOptions(m.node.Params())
	if !realRobots {
		options.JournalDir = ""
	}
	s := &session{member: m, runner: &mission.Runner{
		Goals:   action.NewOwner(m.node, options),
		Options: bt.Options{Registry: bt.NewRegistry()},
		Timers:  a.timers,
	}}
	s.env = nodes.NewEnv(s.node, s.runner.Goals)
	if s.env.Discovery = options.ServerWait; !realRobots {
		s.env.Discovery = min(options.ServerWait, simulatedDiscovery)
	}
	if err := cmp.Or(a.registerNodes(s), m.node.Params().Err()); err != nil {
		return nil, s.close(err)
	}
	return s, nil
}

// close stops every goal, waits a bounded time for them and leaves the graph. It
// returns the command's result, unless a stop was never confirmed.
func (s *session) close(result error) error {
	unconfirmed := mission.Await(s.runner.Goals.Drain)
	mission.LogUnconfirmed(s.node.Log(), slices.DeleteFunc(slices.Clone(unconfirmed), func(u action.Unconfirmed) bool {
		return slices.ContainsFunc(s.reported, func(r action.Unconfirmed) bool { return r.ID == u.ID })
	}))
	if err := s.runner.Goals.Close(); err != nil {
		s.node.Log().Warn("cannot close the action clients", zap.Error(err))
	}
	if s.robots != nil {
		_ = s.robots.Close() // on the memory transport, which cannot fail
	}
	s.leave()
	if _, told := errors.AsType[exitCode](result); len(unconfirmed) > 0 && (result == nil || told) {
		return exitError
	}
	return result
}
