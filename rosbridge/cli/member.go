package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"bt_executor/bt/clock"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/connect"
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
	// rosoutOnly is for what the console is told in another form.
	rosoutOnly *zap.Logger
}

// opener connects a node to a graph.
type opener func(transport.Identity) (transport.Transport, error)

// realTransport refuses to guess the distribution: one type name has other fields
// in another, and a robot would misread its goals.
func (a *app) realTransport(distro msgs.Distro) opener {
	return func(id transport.Identity) (transport.Transport, error) {
		sourced, err := msgs.ParseDistro(os.Getenv("ROS_DISTRO"))
		switch {
		case connect.Name != "none" && err != nil && a.distro == "":
			return nil, errors.New("which ROS 2 distribution do the robots run? Source it, set ROS_DISTRO or give --distro")
		case connect.Name == "rcl" && err == nil && sourced != distro:
			return nil, fmt.Errorf("--distro %s does not match the sourced installation, which is %s", distro, sourced)
		}
		return connect.Open(id, distro.String())
	}
}

// join makes a node that logs to the console and /rosout and serves its
// parameters. ROS time runs at speed.
func (a *app) join(name string, speed float64, openerFor func(msgs.Distro) opener) (*member, error) {
	args, types, err := a.environment()
	if err != nil {
		return nil, err
	}
	m := &member{ctx: a.catchInterruptions()}
	logger := rosbridge.LoggerName(args.Identity(transport.Identity{Name: name}))
	level := args.LogLevel(logger)
	outputs := []zapcore.Core{m.rosout.Core(level)}
	m.rosoutOnly = zap.New(outputs[0]).Named(logger)
	console := roslog.Console(a.stderr, level)
	if a.showsProgress && a.stderr == io.Writer(a.screen) {
		console = roslog.WithoutNodeFailures(console)
	}
	if !args.NoConsoleLogs {
		outputs = append(outputs, console)
	}
	steady := cmp.Or[clock.Clock](a.timers, clock.System{})
	m.node, err = rosbridge.NewNode(rosbridge.Config{
		Name: name, Args: args, Types: types,
		Open:   openerFor(types.Distro()),
		Steady: steady, Time: rosclock.Scaled(steady, speed),
		Log: zap.New(zapcore.NewTee(outputs...)),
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
