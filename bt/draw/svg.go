package draw

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

// SVG writes a self-contained picture. Long values are cut short in their box,
// and given whole in its tooltip.
func (d *Diagram) SVG(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `, d.width, d.height)
	fmt.Fprintf(out, `font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="%d" xml:space="preserve">`+"\n", lineFont)
	fmt.Fprintf(out, "<title>%s</title>\n", xmlText(d.title))
	fmt.Fprintf(out, `<rect width="%d" height="%d" fill="#fff"/>`+"\n", d.width, d.height)
	fmt.Fprintf(out, `<g fill="none" stroke="%s" stroke-width="1.5">`+"\n", edgeInk)
	for _, b := range d.boxes {
		d.writeEdges(out, b)
	}
	fmt.Fprint(out, "</g>\n")
	for _, b := range d.boxes {
		writeBox(out, b)
	}
	fmt.Fprint(out, "</svg>\n")
	return out.Flush()
}

// writeEdges joins a box to its children through a bar, which curves into the outer two.
func (d *Diagram) writeEdges(out *bufio.Writer, b *box) {
	const bend = 8
	if len(b.children) == 0 {
		return
	}
	// Coordinates are across and along the direction of growth.
	step := func(command string, across, along int) {
		x, y := d.turn(across, along)
		fmt.Fprintf(out, "%s%d %d", command, x, y)
	}
	from, end := d.middle(b), b.children[0].offset
	bar := end - levelGap/2
	step(`<path d="M`, from, end-levelGap)
	step("L", from, bar)
	for i, child := range b.children {
		to := d.middle(child)
		if i == 0 || i == len(b.children)-1 {
			step("M", from, bar)
			step("L", to-min(max(to-from, -bend), bend), bar)
			step("Q", to, bar)
			step(" ", to, bar+bend)
		} else {
			step("M", to, bar)
		}
		step("L", to, end)
	}
	fmt.Fprint(out, "\"/>\n")
}

func writeBox(out *bufio.Writer, b *box) {
	s, radius := b.style, 6
	if s.round {
		radius = titleHeight / 2
	}
	fmt.Fprintf(out, `<g class="%s" transform="translate(%d %d)"><title>%s</title>`, s.class, b.x, b.y, xmlText(strings.Join(b.text(), "\n")))
	fmt.Fprintf(out, `<rect width="%d" height="%d" rx="%d" fill="%s" stroke="%s" stroke-opacity=".55" stroke-width="1.2"/>`, b.w, b.h, radius, s.fill, s.ink)
	fmt.Fprintf(out, `<path transform="translate(%d 7)" d="%s" fill="none" stroke="%s" stroke-width="1.7" stroke-linecap="round" stroke-linejoin="round"/>`, padding-1, s.icon, s.ink)
	fmt.Fprintf(out, `<text x="%d" y="20" font-size="%d" font-weight="bold" fill="%s">%s</text>`, padding+iconWidth, titleFont, s.ink, xmlText(b.heading))
	for i, l := range b.lines {
		fmt.Fprintf(out, `<text x="%d" y="%d" `, padding, titleHeight+i*lineHeight+9)
		if l.isName {
			fmt.Fprintf(out, `font-style="italic" fill="#334155">%s</text>`, xmlText(l.text))
		} else {
			fmt.Fprintf(out, `fill="#0f172a"><tspan fill="#64748b">%s</tspan>%s</text>`, xmlText(l.label), xmlText(l.text))
		}
	}
	fmt.Fprint(out, "</g>\n")
}

func xmlText(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder cannot fail
	return escaped.String()
}
