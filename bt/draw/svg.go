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
	out.WriteString("</g>\n")
	for _, b := range d.boxes {
		writeBox(out, b)
	}
	out.WriteString("</svg>\n")
	return out.Flush()
}

// writeEdges joins a box to its children through a bar that runs just before their row.
func (d *Diagram) writeEdges(out *bufio.Writer, b *box) {
	const bend = 8
	for _, c := range b.children {
		// Coordinates are across and along the direction of growth.
		from, start, to, end := b.x+b.w/2, b.y+b.h, c.x+c.w/2, c.y
		point := "%[1]d %[2]d"
		if d.direction == Right {
			from, start, to, end = b.y+b.h/2, b.x+b.w, c.y+c.h/2, c.x
			point = "%[2]d %[1]d"
		}
		step := func(command string, across, along int) {
			out.WriteString(command)
			fmt.Fprintf(out, point, across, along)
		}
		bar, side := end-levelGap/2, min(max(to-from, -bend), bend)
		step(`<path d="M`, from, start)
		step("L", from, bar)
		step("L", to-side, bar)
		step("Q", to, bar)
		step(" ", to, bar+bend)
		step("L", to, end)
		out.WriteString("\"/>\n")
	}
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
	out.WriteString("</g>\n")
}

func xmlText(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder cannot fail
	return escaped.String()
}
