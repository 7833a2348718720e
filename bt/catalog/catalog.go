// Package catalog describes types of node, for people and for Groot2's editor.
package catalog

import (
	"fmt"
	"strings"

	"github.com/beevik/etree"

	"bt_executor/bt"
)

// Model returns the <TreeNodesModel> element that declares specs.
func Model(specs []*bt.Spec) *etree.Element {
	model := etree.NewElement("TreeNodesModel")
	for _, spec := range specs {
		node := model.CreateElement(spec.Kind.String())
		node.CreateAttr("ID", spec.ID)
		for _, port := range spec.Ports {
			element := node.CreateElement(port.Direction.String() + "_port")
			element.CreateAttr("name", port.Name)
			if port.Type != nil {
				element.CreateAttr("type", port.Type.Name)
			}
			if port.Default != "" {
				element.CreateAttr("default", port.Default)
			}
			if port.Doc != "" {
				element.SetText(port.Doc)
			}
		}
	}
	return model
}

// Markdown returns a section for each spec, with a table of its ports.
func Markdown(specs []*bt.Spec) string {
	var page strings.Builder
	for _, spec := range specs {
		fmt.Fprintf(&page, "### %s\n\n%s\n\n", plain(spec.ID), strings.TrimSpace(spec.Kind.String()+". "+plain(spec.Doc)))
		if len(spec.Ports) == 0 {
			continue
		}
		page.WriteString("| Port | Direction | Type | Default | Meaning |\n|---|---|---|---|---|\n")
		for _, port := range spec.Ports {
			preset := plain(port.Default)
			if port.Need != bt.Optional && preset == "" {
				preset = "required"
			}
			fmt.Fprintf(&page, "| %s | %s | %s | %s | %s |\n", plain(port.Name), port.Direction, plain(port.Type.String()), preset, plain(port.Doc))
		}
		page.WriteString("\n")
	}
	return page.String()
}

var markup = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "[", `\[`, "*", `\*`, "`", "\\`", "&", `\&`)

// plain makes text one line that Markdown shows as it is.
func plain(text string) string { return markup.Replace(strings.Join(strings.Fields(text), " ")) }
