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
	root.RunE = func(*cobra.Command, []string) (err error) {
		s, err := a.online(nodeName, &simulation)
		if err != nil {
			return err
		}
		defer func() { err = watchers.close(a, s.close(err)) }()
		watchers.start(s)
		node, err := executor.New(s.runner)
		if err != nil {
			return err
		}
		defer node.Close()
		<-s.ctx.Done()
		s.node.Log().Info("shutting down: " + context.Cause(s.ctx).Error())
		return nil
	}
	simulation.addOptional(root)
	watchers.addFlags(root)
}
