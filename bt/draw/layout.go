package draw

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Sizes in pixels, and in columns of text.
const (
	margin      = 24
	padding     = 10
	iconWidth   = 22
	titleHeight = 30
	lineHeight  = 15
	siblingGap  = 14
	levelGap    = 40
	screenWidth = 1800

	titleFont, lineFont = 13, 11
	maxColumns          = 44
	maxWrappedLines     = 4
)

type geometry struct {
	x, y, w, h int
	heading    string
	lines      []line
	offset     int // along the direction of growth
	// band is the room across the direction of growth that the box and its
	// descendants take, and start is where that room begins.
	band, start int
}

// A line is a row of small text under a box's heading.
type line struct {
	label, text string
	isName      bool
}

func (d *Diagram) layOut(direction Direction) {
	for _, b := range d.boxes {
		b.measure()
	}
	if direction != Right {
		d.place(Down)
	}
	if direction == Right || direction == Auto && d.width > screenWidth {
		d.place(Right)
	}
}

// place gives each box a band of its own, divided among its children.
func (d *Diagram) place(direction Direction) {
	d.direction = direction
	end := 0
	for _, b := range d.roots {
		b.offset = margin
	}
	for _, b := range d.boxes {
		_, along := d.turn(b.w, b.h)
		end = max(end, b.offset+along)
		for _, child := range b.children {
			child.offset = b.offset + along + levelGap
		}
	}
	for _, b := range slices.Backward(d.boxes) {
		across, _ := d.turn(b.w, b.h)
		b.band = max(across, totalBand(b.children))
	}
	share(d.roots, margin)
	for _, b := range d.boxes {
		share(b.children, b.start+(b.band-totalBand(b.children))/2)
	}
	for _, b := range slices.Backward(d.boxes) {
		across, _ := d.turn(b.w, b.h)
		at := b.start
		if n := len(b.children); n > 0 {
			centred := (d.middle(b.children[(n-1)/2])+d.middle(b.children[n/2]))/2 - across/2
			at = min(max(centred, b.start), b.start+b.band-across)
		}
		b.x, b.y = d.turn(at, b.offset)
	}
	d.width, d.height = d.turn(totalBand(d.roots)+2*margin, end+margin)
}

// turn maps (x, y) to (across, along) the direction of growth, and back.
func (d *Diagram) turn(x, y int) (int, int) {
	if d.direction == Right {
		return y, x
	}
	return x, y
}

func (d *Diagram) middle(b *box) int {
	across, _ := d.turn(b.x+b.w/2, b.y+b.h/2)
	return across
}

func totalBand(boxes []*box) int {
	total := -siblingGap
	for _, b := range boxes {
		total += b.band + siblingGap
	}
	return total
}

func share(boxes []*box, start int) {
	for _, b := range boxes {
		b.start, start = start, start+b.band+siblingGap
	}
}

// measure sizes the box. Its text is monospaced, so that this holds with any font.
func (b *box) measure() {
	b.heading = wrap(b.title, 0, 1)[0]
	if b.name != "" {
		for _, text := range wrap(b.name, 0, 2) {
			b.lines = append(b.lines, line{text: text, isName: true})
		}
	}
	for _, a := range b.attrs {
		label := wrap(a.Name, 0, 1)[0] + " "
		for _, text := range wrap(a.Value, columns(label), maxWrappedLines) {
			b.lines = append(b.lines, line{label: label, text: text})
			label = "  "
		}
	}
	inner := iconWidth + textWidth(columns(b.heading), titleFont)
	for _, l := range b.lines {
		inner = max(inner, textWidth(columns(l.label)+columns(l.text), lineFont))
	}
	b.w, b.h = inner+2*padding, titleHeight
	if len(b.lines) > 0 {
		b.h += len(b.lines)*lineHeight + padding/2
	}
	b.w, b.h = b.w+b.w%2, b.h+b.h%2 // keeps centres on whole pixels
}

// textWidth allows 0.61 em a column, the widest of the common monospaced fonts.
func textWidth(columns, font int) int { return (columns*font*61 + 99) / 100 }

func columns(text string) int {
	total := 0
	for _, r := range text {
		total += runeColumns(r)
	}
	return total
}

func runeColumns(r rune) int {
	if r > unicode.MaxLatin1 {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			return 2
		}
	}
	return 1
}

// wrap breaks text into at most limit lines, the first of which has indent
// columns used already. An ellipsis stands for what does not fit.
func wrap(text string, indent, limit int) []string {
	text = strings.Join(strings.Fields(text), " ")
	var lines []string
	for room := max(maxColumns-indent, maxColumns/4); ; room = maxColumns - 2 {
		cut := strings.IndexFunc(text, func(r rune) bool {
			room -= runeColumns(r)
			return room < 0
		})
		switch {
		case cut < 0:
			return append(lines, text)
		case len(lines) == limit-1:
			return append(lines, text[:cut]+"…")
		}
		for _, breaks := range []string{" ", ";,/_"} {
			if i := strings.LastIndexAny(text[:cut], breaks); i > cut/3 {
				cut = i + 1
				break
			}
		}
		lines, text = append(lines, strings.TrimRight(text[:cut], " ")), text[cut:]
	}
}
