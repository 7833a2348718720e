package cli

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"bt_executor/bt"
	"bt_executor/internal/printable"
	"bt_executor/msgs"
	"bt_executor/rosbridge/mission"
)

const (
	framePeriod = 100 * time.Millisecond
	// maxNews bounds the lines that one frame adds.
	maxNews = 40
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// progress shows a mission on a screen: a line for each leaf as it ends, and
// below those the nodes that are running.
type progress struct {
	screen *screen
	tree   *bt.Tree
	began  time.Duration
	since  []time.Duration // when each node last started, by UID
	shown  []bt.Status     // each leaf's last result that got a line
	news   []string
	unsaid int
	frames int
	drawn  time.Time

	rows, columns int
}

func (s *screen) showProgress(m *mission.Mission) mission.Hooks {
	tree := m.Tree()
	count := len(tree.Nodes()) + 1
	p := &progress{screen: s, tree: tree, began: tree.Now(), since: make([]time.Duration, count), shown: make([]bt.Status, count)}
	tree.Observe(p.changed)
	return mission.Hooks{
		AfterTick: func(bt.Status) {
			if time.Since(p.drawn) >= framePeriod {
				p.draw()
			}
		},
		Ended: func(mission.Outcome) { p.draw() },
	}
}

// changed gives a line to a leaf that ran for a while, and to one that answers
// at once only when its answer changes.
func (p *progress) changed(n *bt.Node, from, to bt.Status) {
	uid := n.UID()
	if to == bt.Running {
		p.since[uid] = p.tree.Now()
		return
	}
	if !n.Spec().Kind.IsLeaf() || from != bt.Running && (!to.Done() || to == p.shown[uid]) {
		return
	}
	if p.shown[uid] = to; len(p.news) == maxNews {
		p.unsaid++
		return
	}
	mark, note := p.screen.paint(yellow, "■"), "halted"
	switch to {
	case bt.Success:
		mark, note = p.screen.paint(green, "✓"), ""
	case bt.Failure:
		mark, note = p.screen.paint(red, "✗"), oneLine(n.Reason())
	}
	if from == bt.Running {
		note = fmt.Sprintf("%.1f s  %s", (p.tree.Now() - p.since[uid]).Seconds(), note)
	}
	p.news = append(p.news, p.line(p.tree.Now()-p.began, mark, n, note)+"\n")
}

func (p *progress) line(at time.Duration, mark string, n *bt.Node, note string) string {
	clock := p.screen.paint(faint, fmt.Sprintf("%7.1f", at.Seconds()))
	return fmt.Sprintf("%s %s %s  %s", clock, mark, oneLine(n.String()), p.screen.paint(faint, strings.TrimSpace(note)))
}

func (p *progress) draw() {
	if p.unsaid > 0 {
		p.news = append(p.news, fmt.Sprintf("        … and %d more\n", p.unsaid))
	}
	p.frames++
	p.rows, p.columns = p.screen.room()
	p.screen.show(strings.Join(p.news, ""), p.running(nil, p.tree.Root(), ""))
	p.news, p.unsaid, p.drawn = p.news[:0], 0, time.Now()
}

// running adds a line for each running leaf, and for each node above one that has details to show.
func (p *progress) running(lines []string, n *bt.Node, indent string) []string {
	if n.Status() != bt.Running {
		return lines
	}
	if len(lines) == p.rows {
		lines[p.rows-1] = "        …"
		return lines
	}
	if details := describe(n.Details()); details != "" || n.Spec().Kind.IsLeaf() {
		mark := indent + p.screen.paint(cyan, string(spinner[p.frames%len(spinner)]))
		taken := utf8.RuneCountInString("00000.0 " + indent + "* " + n.String() + "  ")
		lines = append(lines, p.line(p.tree.Now()-p.since[n.UID()], mark, n, clip(details, p.columns-taken)))
		indent += "  "
	}
	for _, child := range n.Children() {
		lines = p.running(lines, child, indent)
	}
	return lines
}

func describe(details []bt.Detail) string {
	var parts []string
	for _, d := range details {
		switch value := d.Value.(type) {
		case time.Duration:
			parts = append(parts, fmt.Sprintf("%s %.1f s", d.Name, value.Seconds()))
		case *msgs.Message:
			if d.Name == "feedback" {
				parts = append(parts, plainFields(value)...)
			}
		default:
			if d.Name == "server" || d.Name == "state" && value != "executing" {
				parts = append(parts, fmt.Sprint(value))
			} else if d.Name != "state" && d.Name != "uuid" {
				parts = append(parts, fmt.Sprintf("%s %v", d.Name, value))
			}
		}
	}
	return oneLine(strings.Join(parts, ", "))
}

// plainFields returns the fields of a message that are short enough for a status line,
// measurements first.
func plainFields(m *msgs.Message) []string {
	var measures, others []string
	for _, name := range m.FieldNames() {
		switch value, _ := m.Field(name); value := value.(type) {
		case *msgs.Message, *msgs.List:
		case float64:
			measures = append(measures, fmt.Sprintf("%s %.2f", name, value))
		default:
			others = append(others, fmt.Sprintf("%s %v", name, value))
		}
	}
	return append(measures, others...)
}

func clip(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:max(0, width-1)]) + "…"
	}
	return text
}

func oneLine(text string) string { return printable.Lines(strings.Join(strings.Fields(text), " ")) }
