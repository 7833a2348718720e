package cli

import (
	"context"
	"errors"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"bt_executor/bt/clock"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/connect"
	"bt_executor/rosbridge/rosargs"
	"bt_executor/rosbridge/rosclock"
	"bt_executor/rosbridge/roslog"
	"bt_executor/rosbridge/transport"
)

// member is this process as a member of a ROS graph.
type member struct {
	// ctx is cancelled when the process is asked to stop; see catchInterruptions.
	ctx    context.Context
	node   *rosbridge.Node
	rosout roslog.Rosout
}

// opener connects a node to a graph.
type opener func(transport.Identity, msgs.Distro) (transport.Transport, error)

func (a *app) realTransport(id transport.Identity, distro msgs.Distro) (transport.Transport, error) {
	return connect.Open(id, distro.String())
}

// join makes a node that logs to the console and /rosout and serves its
// parameters. ROS time runs at speed.
func (a *app) join(name string, speed float64, open opener) (*member, error) {
	args, err := rosargs.Parse(a.rosArgs...)
	if err != nil {
		return nil, err
	}
	types, err := msgs.Open(a.distro, a.interfaces...)
	if err != nil {
		return nil, err
	}
	m := &member{ctx: a.catchInterruptions()}
	level := args.LogLevel(rosbridge.LoggerName(args.Identity(transport.Identity{Name: name})))
	outputs := []zapcore.Core{m.rosout.Core(level)}
	if !args.NoConsoleLogs {
		outputs = append(outputs, roslog.Console(a.stderr, level))
	}
	m.node, err = rosbridge.NewNode(rosbridge.Config{
		Name: name, Args: args, Types: types,
		Open: func(id transport.Identity) (transport.Transport, error) { return open(id, types.Distro()) },
		Time: rosclock.Scaled(clock.System{}, speed),
		Log:  zap.New(zapcore.NewTee(outputs...)),
	})
	if err != nil {
		return nil, err
	}
	if !args.NoRosoutLogs {
		err = m.rosout.Attach(m.node)
	}
	if err = errors.Join(err, m.node.ServeParameters()); err != nil {
		m.leave()
		return nil, err
	}
	return m, nil
}

func (m *member) leave() {
	m.rosout.Detach()
	if err := m.node.Close(); err != nil {
		m.node.Log().Warn("cannot close the transport", zap.Error(err))
	}
}
