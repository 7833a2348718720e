package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bt_executor/bt"
	"bt_executor/bt/btxml"
	"bt_executor/bt/stub"
	"bt_executor/internal/printable"
	"bt_executor/rosbridge/executor"
	"bt_executor/rosbridge/mission"
)

type runFlags struct {
	treeID      string
	assignments []string
	simulation  simFlags
	stubUnknown bool
	stubRules   []string
	watching    watching
}

func (a *app) runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run FILE [--ros-args ...]",
		Short: "Run one tree to its end",
		Long: `Run one tree to its end. FILE is a path, or package/subfolder/file.xml.

Exit codes: 0 SUCCESS, 1 FAILURE, 2 bad usage or a bad file, 3 an error or a
stop that was never confirmed, 128+n after signal n.`,
		Example: `  bt_executor run patrol.xml --sim
  bt_executor run deliver.xml --set item=bolts --ros-args -r __ns:=/r1`,
		Args:              oneFile,
		ValidArgsFunction: completeXML,
		RunE:              func(_ *cobra.Command, args []string) error { return a.run(args[0], &flags) },
	}
	cmd.Flags().StringVar(&flags.treeID, "tree", "", "the `ID` of the tree to run (default the file's main tree)")
	cmd.Flags().StringArrayVar(&flags.assignments, "set", nil, "put `key=value` on the blackboard (repeatable)")
	cmd.Flags().BoolVar(&flags.stubUnknown, "stub-unknown", false, "with --sim, let unknown nodes and subtrees succeed")
	cmd.Flags().StringArrayVar(&flags.stubRules, "stub", nil, "with --sim, replace a node by its results, as in `Name=RUNNING,FAILURE` (repeatable)")
	flags.simulation.addOptional(cmd, "stub-unknown", "stub")
	flags.watching.addRunFlags(cmd, a)
	return cmd
}

func oneFile(_ *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return errors.New("run needs a tree's XML file")
	case len(args) > 1:
		return fmt.Errorf("run takes one file, so %q is one too many; a key's value goes in --set key=value, and a parameter in --ros-args -p name:=value", args[1])
	}
	return nil
}

func (a *app) run(file string, flags *runFlags) (err error) {
	a.showsProgress = true
	s, err := a.online(nodeName, &flags.simulation)
	if err != nil {
		return err
	}
	defer func() { err = flags.watching.close(a, s.close(err)) }()
	period := mission.DeclareTickPeriod(s.node.Params())
	tree, err := flags.load(s, file)
	if err != nil {
		return err
	}
	flags.watching.start(s)
	if err = errors.Join(s.node.Params().Err(), flags.assign(s, tree)); err == nil {
		err = flags.watching.record(tree)
	}
	if err != nil {
		return errors.Join(err, tree.Close())
	}
	s.node.WarnOfUnusedArguments()

	options := mission.Options{Period: period(), RestPeriod: mission.RestPeriod}
	if a.screen != nil {
		options.Watchers = append(options.Watchers, a.screen.showProgress)
	}
	outcome := s.runner.Start(s.ctx, tree, options).Wait()
	a.report(s, outcome)
	return exitFor(outcome)
}

func (f *runFlags) load(s *session, file string) (*bt.Tree, error) {
	file, err := executor.Locate(file)
	if err != nil {
		return nil, err
	}
	doc, problems := btxml.Load(file, btxml.Options{})
	if err := problems.Err(); err != nil {
		return nil, err
	}
	if f.stubUnknown {
		problems = append(problems, stub.Unknown(doc, &s.runner.Options)...)
	}
	if err := stub.Script(doc, &s.runner.Options, f.stubRules...); err != nil {
		return nil, err
	}
	tree, more := s.runner.Build(doc, f.treeID, nil)
	for _, p := range append(problems, more...).Warnings() {
		s.node.Log().Warn(p.Error())
	}
	return tree, more.Err()
}

func (f *runFlags) assign(s *session, tree *bt.Tree) (err error) {
	inputs := make([]mission.Input, len(f.assignments))
	for i, assignment := range f.assignments {
		if inputs[i], err = mission.ParseAssignment(assignment); err != nil {
			return fmt.Errorf("--set %s: %w", assignment, err)
		}
	}
	mission.WarnOfSlips(s.node.Log(), tree.Blackboard(), inputs)
	for i, input := range inputs {
		if err := input.Write(tree.Blackboard()); err != nil {
			return fmt.Errorf("--set %s: %w", f.assignments[i], err)
		}
	}
	return nil
}

// report ends the output with the result and its reason.
func (a *app) report(s *session, outcome mission.Outcome) {
	outcome.Log(s.rosoutOnly)
	s.reported = outcome.Unconfirmed
	if panicked, ok := errors.AsType[*bt.PanicError](outcome.Err); ok {
		fmt.Fprintf(a.stderr, "%s\n", panicked.Stack)
	}
	a.flush() // the result comes after the log, even when both go to one file
	status := string(outcome.Status)
	detail := printable.Lines(strings.TrimPrefix(outcome.String(), status))
	if len(outcome.Unconfirmed) > 0 {
		detail += fmt.Sprintf("; unconfirmed stops: %d", len(outcome.Unconfirmed))
	}
	if a.screen != nil {
		a.screen.show("", nil)
		status = a.screen.paint(outcomeColours[outcome.Status], status)
	}
	fmt.Fprintf(a.stdout, "%s%s (%.1f s)\n", status, detail, outcome.Elapsed.Seconds())
}

var outcomeColours = map[mission.Status]colour{
	mission.Success: green, mission.Failure: red, mission.Error: red, mission.Skipped: yellow, mission.Stopped: yellow,
}

func exitFor(outcome mission.Outcome) error {
	stop, interrupted := errors.AsType[interruption](outcome.Err)
	switch {
	case len(outcome.Unconfirmed) > 0 || outcome.Status == mission.Error:
		return exitError
	case interrupted:
		return exitSignal(stop.signal)
	case outcome.Status == mission.Success:
		return nil
	}
	return exitFailure
}
