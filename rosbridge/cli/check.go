package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"bt_executor/bt"
	"bt_executor/bt/btxml"
	"bt_executor/bt/check"
	"bt_executor/bt/model"
	"bt_executor/rosbridge/executor"
	"bt_executor/rosbridge/nav2"
)

type checkFlags struct {
	stubUnknown, strict, json, library, live bool
	assignments                              []string
	wait                                     time.Duration
}

func (a *app) checkCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Find what would go wrong in trees, without running them",
		Long: `Find what would go wrong in trees, without running them. A FILE may also be a
folder, or package/subfolder.

Exit codes: 0 no errors, 2 errors, or with --strict warnings.`,
		Example: `  bt_executor check patrol.xml
  bt_executor check --distro humble --stub-unknown --json behavior_trees/`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeXML,
		RunE:              func(_ *cobra.Command, args []string) error { return a.check(args, &flags) },
	}
	f := cmd.Flags()
	f.BoolVar(&flags.stubUnknown, "stub-unknown", false, "make unknown nodes, ports and subtrees warnings")
	f.BoolVar(&flags.strict, "strict", false, "exit with 2 on warnings too")
	f.BoolVar(&flags.json, "json", false, "print the findings as a JSON array")
	f.BoolVar(&flags.library, "library", false, "let the files use each other's trees without <include>")
	f.StringArrayVar(&flags.assignments, "set", nil, "count `key[=value]` as supplied from outside (repeatable)")
	f.BoolVar(&flags.live, "live", false, "also confirm that the servers are on the ROS graph, with the right types")
	f.DurationVar(&flags.wait, "wait", 5*time.Second, "how long --live waits for servers to be discovered")
	return cmd
}

// checked is a document with what has been found in it so far.
type checked struct {
	doc *model.Document
	check.Result
}

func (a *app) check(args []string, flags *checkFlags) (err error) {
	open := a.offline
	if flags.live {
		open = func() (*session, error) { return a.online(nodeName+"_check", nil) }
	}
	s, err := open()
	if err != nil {
		return err
	}
	defer func() { err = s.close(err) }()

	files := treeFiles(args)
	all := make([]checked, len(files))
	for i, file := range files {
		all[i].doc, all[i].Problems = btxml.Load(file, btxml.Options{})
		if info, err := os.Stat(file); err == nil && info.IsDir() {
			problem := executor.EmptyFolder(file)
			problem.Warning = false // a check of nothing must not pass
			all[i].Problems = model.Problems{problem}
		}
	}
	if flags.library {
		all = []checked{asLibrary(all)}
	}
	options := check.Options{Registry: s.runner.Options.Registry, StubUnknown: flags.stubUnknown, Supplied: flags.supplied}
	for i := range all {
		// A file that could not be read has no trees, and saying so would add nothing.
		if c := &all[i]; len(c.doc.Trees) > 0 || c.Problems.Err() == nil {
			result := check.Document(c.doc, options)
			c.Problems, c.Servers = append(c.Problems, result.Problems...), result.Servers
		}
	}
	if flags.live {
		if err := s.confirmServers(all, flags.wait); err != nil {
			return err
		}
	}
	return a.printFindings(all, len(files), flags)
}

// treeFiles expands folders. What cannot be found is kept, to be reported as a finding.
func treeFiles(args []string) (files []string) {
	for _, arg := range args {
		found, err := executor.TreeFiles(arg)
		// Findings name a file as it was typed.
		if info, statErr := os.Stat(arg); err != nil || len(found) == 0 || statErr == nil && !info.IsDir() {
			found = []string{arg}
		} else if statErr == nil {
			for i, path := range found {
				found[i] = filepath.Join(arg, filepath.Base(path))
			}
		}
		files = append(files, found...)
	}
	return files
}

func asLibrary(all []checked) (library checked) {
	docs := make([]*model.Document, len(all))
	for i, c := range all {
		docs[i], library.Problems = c.doc, append(library.Problems, c.Problems...)
	}
	doc, problems := btxml.Merge(docs...)
	doc.Pos = docs[0].Pos
	library.doc, library.Problems = doc, append(library.Problems, problems...)
	return library
}

// A tree with one of navigationNodes is taken to be run by the navigator, which supplies navigatorKeys.
var (
	navigationNodes = []string{"ComputePathToPose", "ComputePathThroughPoses", "ComputeRoute", "ComputeAndTrackRoute", "FollowPath"}
	navigatorKeys   = nav2.NavigatorKeys()
)

func (f *checkFlags) supplied(tree *bt.Tree, key string) bool {
	sets := func(assignment string) bool {
		name, _, _ := strings.Cut(assignment, "=")
		return strings.TrimSpace(name) == key
	}
	navigates := func(n *bt.Node) bool { return slices.Contains(navigationNodes, n.Element().Type) }
	return slices.ContainsFunc(f.assignments, sets) || slices.Contains(navigatorKeys, key) && slices.ContainsFunc(tree.Nodes(), navigates)
}

func (a *app) printFindings(all []checked, files int, flags *checkFlags) error {
	findings, errs := []check.Finding{}, 0
	seen := map[check.Finding]bool{} // a file may be included by several
	for _, c := range all {
		for _, f := range check.Findings(c.doc, c.Problems) {
			if seen[f] {
				continue
			}
			if seen[f], findings = true, append(findings, f); f.Severity == "error" {
				errs++
			}
		}
	}
	out := bufio.NewWriter(a.stdout) // keeps the first error for Flush
	if flags.json {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(findings)
	} else {
		for _, f := range findings {
			_ = f.WriteText(out)
		}
		fmt.Fprintln(out, summary(files, errs, len(findings)-errs))
	}
	if err := out.Flush(); err != nil {
		return err
	}
	if errs > 0 || flags.strict && len(findings) > 0 {
		return exitUsage
	}
	return nil
}

func summary(files, errs, warnings int) string {
	var parts []string
	for i, n := range []int{files, errs, warnings} {
		if part := fmt.Sprint(n, " ", []string{"file", "error", "warning"}[i]); n == 1 {
			parts = append(parts, part)
		} else if n > 1 {
			parts = append(parts, part+"s")
		}
	}
	if len(parts) == 1 {
		return parts[0] + ": OK"
	}
	return parts[0] + ": " + strings.Join(parts[1:], ", ")
}
