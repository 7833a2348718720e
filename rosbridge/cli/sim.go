package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bt_executor/rosbridge/sim"
)

const simNodeName = "bt_executor_sim"

// simFlags set the simulator up, in process or as a node.
type simFlags struct {
	sim.Options
	on    bool
	speed float64
}

func (f *simFlags) add(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.Robots, "sim-robots", sim.DefaultRobots(), "the `namespaces` of the simulated robots")
	flags.StringSliceVar(&f.Blocked, "sim-block", nil, "the `namespaces` of simulated robots that are stuck")
	flags.Float64Var(&f.speed, "sim-speed", 1, "run simulated time this many times as fast as real time")
}

// addOptional adds --sim too, for a command that otherwise drives real robots.
// The command refuses the flags named in simOnly without it.
func (f *simFlags) addOptional(cmd *cobra.Command, simOnly ...string) {
	cmd.Flags().BoolVar(&f.on, "sim", false, "drive simulated robots inside this process, and touch no network")
	f.add(cmd.Flags())
	cmd.PreRunE = func(*cobra.Command, []string) error {
		for _, name := range append(simOnly, "sim-robots", "sim-block", "sim-speed") {
			if !f.on && cmd.Flags().Changed(name) {
				return fmt.Errorf("--%s needs --sim; without it real robots would move", name)
			}
		}
		return f.check()
	}
}

func (f *simFlags) check() error {
	if !(f.speed >= 0.001 && f.speed <= 1000) {
		return fmt.Errorf("--sim-speed %g is not between 0.001 and 1000", f.speed)
	}
	return nil
}

func (a *app) simCommand() *cobra.Command {
	var flags simFlags
	cmd := &cobra.Command{
		Use:   "sim [--ros-args ...]",
		Short: "Serve Nav2's actions from simulated robots, as a ROS node",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			s, err := a.join(simNodeName, flags.speed, a.realTransport)
			if err != nil {
				return err
			}
			defer s.leave()
			robots, err := sim.Start(s.node, flags.Options)
			if err != nil {
				return err
			}
			s.node.WarnOfUnusedArguments()
			s.node.Log().Info(fmt.Sprintf("simulating robots %v, and one in this node's namespace", flags.Robots))
			<-s.ctx.Done()
			return robots.Close()
		},
		PreRunE: func(*cobra.Command, []string) error { return flags.check() },
	}
	flags.add(cmd.Flags())
	cmd.Flags().BoolVar(&flags.NoNavigator, "no-navigator", false, "leave navigate_to_pose and navigate_through_poses to another node")
	return cmd
}
