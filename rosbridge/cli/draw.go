package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"bt_executor/bt/btxml"
	"bt_executor/bt/draw"
	"bt_executor/rosbridge/executor"
)

var completeXML = cobra.FixedCompletions([]string{"xml"}, cobra.ShellCompDirectiveFilterFileExt)

// drawFormats has the writers by name and by file extension.
var drawFormats = map[string]func(*draw.Diagram, io.Writer) error{
	"svg": (*draw.Diagram).SVG,
	"dot": (*draw.Diagram).DOT, "gv": (*draw.Diagram).DOT,
	"mermaid": (*draw.Diagram).Mermaid, "mmd": (*draw.Diagram).Mermaid,
}

type drawFlags struct {
	draw.Options
	output, format string
}

func (a *app) drawCommand() *cobra.Command {
	var flags drawFlags
	cmd := &cobra.Command{
		Use:   "draw FILE [-o OUTPUT]",
		Short: "Draw a tree as SVG, Graphviz DOT or Mermaid",
		Example: `  bt_executor draw patrol.xml -o patrol.svg
  bt_executor draw patrol.xml --format mermaid`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeXML,
		RunE:              func(_ *cobra.Command, args []string) error { return a.draw(args[0], &flags) },
	}
	f := cmd.Flags()
	f.StringVarP(&flags.output, "output", "o", "-", "the `file` to write; - is standard output")
	f.StringVar(&flags.format, "format", "", "svg, dot or mermaid (default from the output's extension, else svg)")
	f.StringVar(&flags.Tree, "tree", "", "the `ID` of the tree to draw (default the main tree, else all)")
	f.StringVar((*string)(&flags.Direction), "direction", "", "down or right (default down, unless that is too wide)")
	f.BoolVar(&flags.HidePorts, "no-ports", false, "leave out the nodes' attributes")
	return cmd
}

func (a *app) draw(file string, flags *drawFlags) error {
	format := cmp.Or(flags.format, strings.TrimPrefix(filepath.Ext(flags.output), "."), "svg")
	write, ok := drawFormats[strings.ToLower(format)]
	if !ok {
		return fmt.Errorf("cannot draw as %q: use --format svg, dot or mermaid", format)
	}
	if d := flags.Direction; d != draw.Auto && d != draw.Down && d != draw.Right {
		return fmt.Errorf("--direction %q is neither down nor right", d)
	}
	if sameFile(file, flags.output) {
		return fmt.Errorf("the picture would overwrite the tree %s", file)
	}
	diagram, err := a.diagram(file, flags.Options)
	if err != nil {
		return err
	}
	if flags.output == "-" {
		return write(diagram, a.stdout)
	}
	var picture bytes.Buffer
	if err := write(diagram, &picture); err != nil {
		return err
	}
	return os.WriteFile(flags.output, picture.Bytes(), 0o666)
}

func (a *app) diagram(file string, options draw.Options) (_ *draw.Diagram, err error) {
	if file, err = executor.Locate(file); err != nil {
		return nil, err
	}
	doc, problems := btxml.Load(file, btxml.Options{})
	if err := problems.Err(); err != nil {
		return nil, err
	}
	s, err := a.offline()
	if err != nil {
		return nil, err
	}
	defer func() { err = s.close(err) }()
	options.Kind = func(nodeType string) string {
		if spec := s.runner.Options.Registry.Lookup(nodeType); spec != nil {
			return spec.Kind.String()
		}
		return ""
	}
	return draw.New(doc, options)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
