package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/beevik/etree"
	"github.com/spf13/cobra"

	"bt_executor/bt"
	"bt_executor/bt/catalog"
	"bt_executor/internal/spell"
	"bt_executor/msgs"
)

func (a *app) nodesCommand() *cobra.Command {
	var model bool
	cmd := &cobra.Command{
		Use:   "nodes [ID...]",
		Short: "Print the reference of the nodes, or their model for Groot2's editor",
		Example: `  bt_executor nodes RosAction Spin
  bt_executor nodes --manifest gripper.yaml --model > nodes.xml`,
		RunE: func(_ *cobra.Command, ids []string) (err error) {
			s, err := a.offline()
			if err != nil {
				return err
			}
			defer func() { err = s.close(err) }()
			registry := s.runner.Options.Registry
			specs, err := specsOf(registry, ids)
			switch {
			case err != nil:
			case model:
				err = writeModel(a.stdout, specs)
			case len(ids) > 0:
				_, err = io.WriteString(a.stdout, catalog.Markdown(specs))
			default:
				_, err = io.WriteString(a.stdout, reference(registry, specs, s.node.Types().Distro()))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&model, "model", false, "print a TreeNodesModel, which Groot2 imports")
	return cmd
}

// specsOf returns the specs with those IDs, or all if there are none.
func specsOf(registry *bt.Registry, ids []string) ([]*bt.Spec, error) {
	if len(ids) == 0 {
		ids = registry.IDs()
	}
	specs := make([]*bt.Spec, len(ids))
	for i, id := range ids {
		if specs[i] = registry.Lookup(id); specs[i] == nil {
			return nil, fmt.Errorf("there is no node %q%s", id, spell.Suffix(id, registry.IDs()))
		}
	}
	return specs, nil
}

func isBuiltin(spec *bt.Spec) bool { return spec == bt.Builtin(spec.ID) }

// writeModel leaves out the built-in nodes, which Groot2 has already.
func writeModel(w io.Writer, specs []*bt.Spec) error {
	file := etree.NewDocument()
	root := file.CreateElement("root")
	root.CreateAttr("BTCPP_format", "4")
	root.AddChild(catalog.Model(slices.DeleteFunc(specs, isBuiltin)))
	file.Indent(2)
	_, err := file.WriteTo(w)
	return err
}

func reference(registry *bt.Registry, specs []*bt.Spec, distro msgs.Distro) string {
	const builtin, ros, nav2, own = "Built-in nodes", "ROS nodes", "Nav2 nodes", "Your nodes"
	groups := map[string][]*bt.Spec{}
	for _, spec := range specs {
		group := nav2
		switch {
		case isBuiltin(spec):
			group = builtin
		case !registry.IsBundled(spec.ID):
			group = own
		case strings.HasPrefix(spec.ID, "Ros"):
			group = ros
		}
		groups[group] = append(groups[group], spec)
	}
	page := fmt.Sprintf("# Nodes\n\nThis page is the output of `bt_executor nodes --distro %s`. Nav2's nodes differ between distributions.\n\n", distro)
	for _, title := range []string{own, ros, builtin, nav2} {
		if len(groups[title]) > 0 {
			page += "## " + title + "\n\n" + catalog.Markdown(groups[title])
		}
	}
	return strings.TrimSpace(page) + "\n"
}
