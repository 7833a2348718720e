package cli

import (
	"fmt"
	"strings"
	"time"

	"bt_executor/bt"
	"bt_executor/msgs"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/roslog"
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
	p.screen.show(strings.Join(p.news, ""), p.running(nil, p.tree.Root(), "", p.screen.rows()))
	p.news, p.unsaid, p.drawn = p.news[:0], 0, time.Now()
}

// running adds a line for each running leaf, and for each node above one that has details to show.
func (p *progress) running(lines []string, n *bt.Node, indent string, rows int) []string {
	if n.Status() != bt.Running {
		return lines
	}
	if len(lines) == rows {
		lines[rows-1] = "        …"
		return lines
	}
	if details := describe(n.Details()); details != "" || n.Spec().Kind.IsLeaf() {
		mark := indent + p.screen.paint(cyan, string(spinner[p.frames%len(spinner)]))
		lines = append(lines, p.line(p.tree.Now()-p.since[n.UID()], mark, n, details))
		indent += "  "
	}
	for _, child := range n.Children() {
		lines = p.running(lines, child, indent, rows)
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
			if d.Name != "uuid" {
				parts = append(parts, fmt.Sprintf("%s %v", d.Name, value))
			}
		}
	}
	return oneLine(strings.Join(parts, ", "))
}

// plainFields returns the fields of a message that are short enough for a status line.
func plainFields(m *msgs.Message) []string {
	var fields []string
	for _, name := range m.FieldNames() {
		switch value, _ := m.Field(name); value := value.(type) {
		case *msgs.Message, *msgs.List:
		case float64:
			fields = append(fields, fmt.Sprintf("%s %.2f", name, value))
		default:
			fields = append(fields, fmt.Sprintf("%s %.60v", name, fmt.Sprint(value)))
		}
	}
	return fields
}

func oneLine(text string) string { return roslog.Printable(strings.Join(strings.Fields(text), " ")) }
