package cli

import (
	"context"

	"github.com/spf13/cobra"

	"bt_executor/rosbridge/executor"
)

// runAsNode makes the long-running node what the root command does by itself.
func (a *app) runAsNode(root *cobra.Command) {
	var simulation simFlags
	var watchers watching
	root.Long = `Run BehaviorTree.CPP trees against ROS 2.

With no command this is a long-running node: it loads the trees that the
parameter behavior_trees names, and runs them when its execute_tree action asks.`
	root.Example = `  bt_executor run patrol.xml --sim
  bt_executor --ros-args -p behavior_trees:=my_robot/trees
  bt_executor --ros-args -p tree:=patrol.xml`
	root.RunE = func(*cobra.Command, []string) error {
		return a.serve(nodeName, &simulation, &watchers, func(s *session) (service, error) { return executor.New(s.runner) })
	}
	simulation.addOptional(root)
	watchers.addFlags(root)
}

// service is a long-running node. Close stops its missions.
type service interface{ Close() }

// serve runs a long-running node until the process is asked to stop.
func (a *app) serve(name string, simulation *simFlags, watchers *watching, start func(*session) (service, error)) (err error) {
	s, err := a.online(name, simulation)
	if err != nil {
		return err
	}
	defer func() { err = watchers.close(a, s.close(err)) }()
	watchers.start(s)
	node, err := start(s)
	if err != nil {
		return err
	}
	defer node.Close()
	<-s.ctx.Done()
	s.node.Log().Info("shutting down: " + context.Cause(s.ctx).Error())
	return nil
}
