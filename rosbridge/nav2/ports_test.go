package nav2_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
	"bt_executor/bt/btxml"
	"bt_executor/msgs"
	"bt_executor/rosbridge/nav2/nav2test"
)

// added are the ports that every client has here, besides Nav2's.
var added = []string{"action_name", "error", "error_kind", "wait_msec", "ack_msec", "timeout_msec"}

// facts returns the kind and the ports of each node that Nav2 has in a distribution.
func facts(t *testing.T, initial string) (nodes map[string][]string, all int) {
	text, err := os.ReadFile("testdata/ports.txt")
	require.NoError(t, err)
	nodes = map[string][]string{}
	var id string
	for row := range strings.Lines(string(text)) {
		words := strings.Fields(row)
		if row[0] == '#' {
			continue
		}
		fact := strings.Join(slices.Delete(slices.Clone(words), 2, 3), " ")
		if row[0] != ' ' {
			id, fact = words[0], words[1]
			all++
		}
		if strings.Contains(words[2], initial) {
			nodes[id] = append(nodes[id], fact)
		}
	}
	return nodes, all
}

func TestNodesHaveThePortsOfTheirDistribution(t *testing.T) {
	nav2test.Each(t, func(t *testing.T, w *world) {
		want, all := facts(t, strings.ToUpper(w.Types.Distro().String()[:1]))
		require.Equal(t, 83, all)
		registry := w.Runner.Options.Registry
		for _, id := range registry.IDs() {
			if !registry.IsBundled(id) || id == "FollowWaypoints" {
				continue
			}
			spec := registry.Lookup(id)
			got := []string{spec.Kind.String()}
			isService := spec.Port("service_name") != nil
			for _, port := range spec.Ports {
				switch {
				case slices.Contains(added, port.Name), isService && port.Name == "server_name":
				case id == "IsPathValid" && port.Name == "service_name": // fixed in Nav2
				case port.Name == "server_name", port.Name == "service_name": // Nav2 gives these their defaults in code
					got = append(got, port.Name+" input")
				default:
					got = append(got, strings.TrimSpace(fmt.Sprint(port.Name, " ", port.Direction, " ", port.Default)))
				}
			}
			assert.ElementsMatch(t, want[id], got, id)
			delete(want, id)
		}
		assert.Empty(t, want, "nodes that are missing")
	})
}

// A key is good for any port, so this reaches every type, field and hook.
func TestEveryNodeLoadsWithAllOfItsPorts(t *testing.T) {
	nav2test.Each(t, func(t *testing.T, w *world) {
		registry := w.Runner.Options.Registry
		for _, id := range registry.IDs() {
			if !registry.IsBundled(id) {
				continue
			}
			spec, attrs := registry.Lookup(id), ""
			for _, port := range spec.Ports {
				if strings.HasSuffix(port.Name, "_name") {
					attrs += fmt.Sprintf(` %s="%[1]s"`, port.Name)
				} else {
					attrs += fmt.Sprintf(` %s="{%[1]s}"`, port.Name)
				}
				assert.NotEmpty(t, port.Doc, "%s.%s", id, port.Name)
			}
			if spec.Port("action_name") != nil || strings.HasPrefix(id, "Cancel") {
				attrs = strings.ReplaceAll(attrs, `_name="`, `_name="`+id+"_")
			}
			children := map[bt.Kind]int{bt.KindControl: 2, bt.KindDecorator: 1}[spec.Kind]
			xml := fmt.Sprintf("<%s%s>%s</%[1]s>", id, attrs, strings.Repeat("<AlwaysSuccess/>", children))
			doc, _ := btxml.Parse(id, []byte(bttest.Document(xml)), btxml.Options{})
			tree, problems := w.Runner.Build(doc, "", nil)
			if assert.Empty(t, problems) {
				assert.NoError(t, tree.Close())
			}
		}
	})
}

func TestATreeOfAnotherDistributionIsToldSo(t *testing.T) {
	nav2test.Run(t, msgs.Jazzy, func(t *testing.T, w *world) {
		doc, _ := btxml.Parse("t.xml", []byte(bttest.Document(`<Sequence><ValidatePath/><Spin error_msg="{why}"/></Sequence>`)), btxml.Options{})
		_, problems := w.Runner.Build(doc, "", nil)
		assert.ErrorContains(t, problems, `"ValidatePath"; Nav2 has it in [lyrical] but not in jazzy`)
		assert.ErrorContains(t, problems, `"error_msg"; Nav2 has it in [kilted lyrical] but not in jazzy`)
	})
}
