// Package cli is the bt_executor command line. A program that calls [Main] has
// all of its commands, and may add nodes of its own.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bt_executor/bt/clock"
	"bt_executor/rosbridge/connect"
	"bt_executor/rosbridge/rosargs"
)

// Version is set by release builds. Otherwise the module's version is shown.
var Version string

// Main runs the process's command line and exits.
func Main(extensions ...Extension) {
	os.Exit(Execute(os.Args[1:], os.Stdout, os.Stderr, extensions...))
}

// Execute runs a command line and returns its exit code.
func Execute(args []string, stdout, stderr io.Writer, extensions ...Extension) int {
	a := &app{stdout: stdout, stderr: stderr, extensions: extensions}
	args, a.rosArgs = rosargs.Split(args)
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	return a.finish(a.survive(root.Execute))
}

// app is what the commands share.
type app struct {
	stdout, stderr io.Writer
	rosArgs        []string
	extensions     []Extension
	// flush waits for output that a session has queued.
	flush func()
	// screen is set by a session whose standard output is a terminal.
	screen *screen
	// showsProgress is set by a command that shows each node's end on the screen.
	showsProgress bool
	// timers, if a command sets it, takes the place of the system's clock.
	timers clock.Clock

	distro                string
	interfaces, manifests []string
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "bt_executor [--ros-args ...]",
		Short:         "Run BehaviorTree.CPP trees against ROS 2",
		Version:       fmt.Sprintf("%s (transport: %s)", version(), connect.Name),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && slices.Contains([]string{"p", "r", "param", "remap", "params-file", "log-level"}, unknown.GetSpecifiedName()) {
			return fmt.Errorf("%w; ROS 2's arguments go after --ros-args", err)
		}
		return fmt.Errorf("%w\nSee '%s --help'", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.StringVar(&a.distro, "distro", "", "the ROS 2 distribution: humble, jazzy, kilted or lyrical (default $ROS_DISTRO, else jazzy)")
	flags.StringArrayVar(&a.interfaces, "interfaces", nil, "a `folder` of packages with .msg, .srv and .action files (repeatable)")
	flags.StringArrayVar(&a.manifests, "manifest", nil, "a YAML `file` that defines nodes (repeatable)")
	a.runAsNode(root)
	root.AddCommand(
		a.runCommand(),
		a.checkCommand(),
		a.drawCommand(),
		a.replayCommand(),
		a.nodesCommand(),
		a.navigatorCommand(),
		a.simCommand(),
	)
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); Version == "" && ok {
		return info.Main.Version
	}
	return Version
}
