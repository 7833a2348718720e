package draw

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// text returns all that a box says, uncut, an item a line.
func (b *box) text() []string {
	lines := []string{b.title}
	if b.name != "" {
		lines = append(lines, b.name)
	}
	for _, a := range b.attrs {
		lines = append(lines, a.Name+" = "+a.Value)
	}
	return lines
}

func (b *box) label(escape func(string) string, lineBreak string) string {
	lines := b.text()
	for i, l := range lines {
		lines[i] = escape(strings.Join(strings.FieldsFunc(l, unicode.IsControl), " "))
	}
	return strings.Join(lines, lineBreak)
}

func (d *Diagram) rankDirection() string {
	if d.direction == Right {
		return "LR"
	}
	return "TB"
}

// Graphviz reads entities and backslash codes even in a quoted label.
var dotText = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// DOT writes the diagram for Graphviz.
func (d *Diagram) DOT(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "digraph tree {\n  graph [rankdir=%s, ordering=out];\n", d.rankDirection())
	fmt.Fprintf(out, "  node [shape=box, fontname=monospace, fontsize=11];\n  edge [arrowhead=none, color=%q];\n", edgeInk)
	for _, b := range d.boxes {
		look := "filled"
		if b.style.round {
			look = "filled,rounded"
		}
		fmt.Fprintf(out, "  n%d [label=\"%s\", style=%q, color=%q, fillcolor=%q];\n", b.index, b.label(dotText.Replace, `\n`), look, b.style.ink, b.style.fill)
		for _, child := range b.children {
			fmt.Fprintf(out, "  n%d -> n%d;\n", b.index, child.index)
		}
	}
	fmt.Fprint(out, "}\n")
	return out.Flush()
}

// Mermaid writes the diagram as a Mermaid flowchart.
func (d *Diagram) Mermaid(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "flowchart %s\n", d.rankDirection())
	for _, b := range d.boxes {
		shape := `["%s"]`
		if b.style.round {
			shape = `(["%s"])`
		}
		fmt.Fprintf(out, "  n%d"+shape+":::%s\n", b.index, b.label(mermaidText, "<br/>"), b.style.class)
	}
	for _, b := range d.boxes {
		for _, child := range b.children {
			fmt.Fprintf(out, "  n%d --> n%d\n", b.index, child.index)
		}
	}
	for _, s := range styles {
		fmt.Fprintf(out, "  classDef %s fill:%s,stroke:%s,color:#0f172a\n", s.class, s.fill, s.ink)
	}
	return out.Flush()
}

// mermaidText writes as a character code all that Mermaid could take for HTML,
// Markdown, a formula, an icon or a directive.
func mermaidText(text string) string {
	runes := []rune(text)
	inWord := func(i int) bool {
		return 0 <= i && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		joins := inWord(i-1) && inWord(i+1) && strings.ContainsRune("_.-", r)
		if inWord(i) || joins || strings.ContainsRune(" =,/{}", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
