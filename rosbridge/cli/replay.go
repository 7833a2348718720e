package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/btlog"
	"bt_executor/bt/monitor/history"
	"bt_executor/bt/monitor/web"
	"bt_executor/rosbridge/watch"
)

func (a *app) replayCommand() *cobra.Command {
	var view *monitor.Address
	cmd := &cobra.Command{
		Use:   "replay FILE.btlog [--view]",
		Short: "Sum up a recorded run, or play it in a browser",
		Long: `Read a log from --record, record_dir or BehaviorTree.CPP's FileLogger2. Print the
time spent in each node, the failures and the path to the one that ended the run,
or with --view play it in a browser.

Exit codes: 0 the log was read, whatever its result; 2 it could not be.`,
		Example: `  bt_executor replay patrol.btlog
  bt_executor replay patrol.btlog --view`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{btlog.Extension[1:]}, cobra.ShellCompDirectiveFilterFileExt),
		RunE:              func(_ *cobra.Command, args []string) error { return a.replay(args[0], view) },
	}
	addressFlag(cmd, &view, "view", web.DefaultPort, "play the log in a browser")
	return cmd
}

func (a *app) replay(file string, view *monitor.Address) error {
	budget := 0 // a summary needs only the totals
	if view != nil {
		budget = history.Everything
	}
	log, err := btlog.ReadFile(file, budget)
	if err != nil {
		return err
	}
	if log.Damage != "" {
		fmt.Fprintf(a.stderr, "bt_executor: %s: %s\n", file, log.Damage)
	}
	if view == nil {
		return log.WriteSummary(a.stdout)
	}
	server, err := watch.ListenView(*view, nil)
	if err != nil {
		return err
	}
	defer server.Close()
	server.Replay(log.History)
	ctx := a.catchInterruptions()
	fmt.Fprintf(a.stdout, "The replay is at %s until Ctrl-C.\n", server.URL())
	<-ctx.Done()
	return nil
}
