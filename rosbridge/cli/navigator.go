package cli

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"bt_executor/bt/clock"
	"bt_executor/rosbridge/navigator"
)

func (a *app) navigatorCommand() *cobra.Command {
	var watchers watching
	watchers.Navigator = true
	cmd := &cobra.Command{
		Use:   "navigator [--ros-args ...]",
		Short: "Stand in for Nav2's bt_navigator",
		Long: `Stand in for Nav2's bt_navigator, under that node name and with its parameters.
It waits for Nav2's lifecycle manager, unless autostart_node is set.`,
		Example: `  bt_executor navigator --ros-args --params-file nav2_params.yaml
  ros2 launch bt_executor nav2.launch.py params_file:=nav2_params.yaml`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			economize()
			a.timers = clock.Quiet()
			return a.serve(navigator.Name, nil, &watchers, func(s *session) (service, error) { return navigator.New(s.env, s.runner) })
		},
	}
	watchers.addFlags(cmd)
	return cmd
}

// economize suits Go's runtime to a process that runs one small tree at a time,
// unless the environment says otherwise. With one processor no second thread is
// woken to look for work each time a message comes.
func economize() {
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(40)
	}
}
