package history

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"bt_executor/bt"
	"bt_executor/internal/printable"
)

// maxIndent keeps the lines of a very deep tree short.
const maxIndent = 40

// WriteSummary writes the time spent in each node, the failures, and the result
// with the path to the node that decided it. Text from the log stays on one line
// and cannot steer a terminal.
func (h *History) WriteSummary(w io.Writer) error {
	s := summary{h, bufio.NewWriter(w)}
	s.printf("Tree %s, started %s, %s long; nodes: %d, transitions: %d\n", printable.Line(h.Outline.Tree),
		h.Start.Format("2006-01-02 15:04:05 MST"), seconds(h.Length()), len(h.Outline.Nodes), h.transitions)
	if h.Lost > 0 {
		s.printf("The disk could not keep up, and %d transitions were not recorded.\n", h.Lost)
	}
	s.times()
	s.failures()
	s.result()
	return s.out.Flush()
}

type summary struct {
	*History
	out *bufio.Writer
}

func (s summary) printf(format string, args ...any) { fmt.Fprintf(s.out, format, args...) }

func (s summary) times() {
	const row = "%12s %12s %9s %9s %9s  %s\n"
	s.printf("\n"+row, "RUNNING", "LONGEST", "SUCCESS", "FAILURE", "HALTED", "NODE")
	depths, unvisited := make([]int, len(s.tracks)), 0
	for uid := 1; uid < len(s.tracks); uid++ {
		depths[uid] = depths[s.Outline.Node(uid).Parent] + 1
		if len(s.tracks[uid].events) == 0 {
			unvisited++
			continue
		}
		t := s.Tally(uid, s.Length())
		s.printf(row, span(t.Running), span(t.Longest), count(t.Successes), count(t.Failures), count(t.Halts), indent(depths[uid]-1)+s.label(uid))
	}
	if unvisited > 0 {
		s.printf("Nodes that never ran: %d\n", unvisited)
	}
}

// failures leaves out the nodes that only passed a child's failure on.
func (s summary) failures() {
	const row = "%12s %12s  %s\n"
	heading := fmt.Sprintf("\n"+row, "LAST FAILED", "TIMES", "NODE")
	for uid := range s.tracks {
		if t := &s.tracks[uid]; uid > 0 && t.cause == uid {
			s.printf("%s"+row, heading, seconds(t.tally.LastFailure), count(t.tally.Failures), s.label(uid)+because(s.Reason(uid, s.Length())))
			heading = ""
		}
	}
}

func (s summary) result() {
	ending := s.Result()
	if ending.Status == Unfinished {
		s.printf("\n%s: the log stops before the tree does.\n", Unfinished)
		for uid := 1; uid < len(s.tracks); uid++ {
			if s.tracks[uid].status == bt.Running {
				s.step(len(s.Outline.Path(uid)), uid)
			}
		}
		return
	}
	s.printf("\n%s after %s%s\n", printable.Line(ending.Status), seconds(s.Length()), because(ending.Reason))
	for depth, uid := range s.Outline.Path(ending.UID) {
		s.step(depth+1, uid)
	}
}

func (s summary) step(depth, uid int) {
	s.printf("%s\n", strings.TrimRight(indent(depth)+s.label(uid)+"  "+printable.Line(s.Outline.Node(uid).Place), " "))
}

func (s summary) label(uid int) string {
	n := s.Outline.Node(uid)
	label := printable.Line(n.Type)
	if n.Kind == bt.KindSubTree.String() {
		label = n.Kind + " " + label
	}
	if n.Name != "" {
		label += " " + strconv.Quote(n.Name)
	}
	return label
}

func because(reason string) string {
	if reason == "" {
		return ""
	}
	return ": " + printable.Line(reason)
}

func indent(depth int) string { return strings.Repeat("  ", min(depth, maxIndent)) }

func seconds(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%.3f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.3f s", d.Seconds())
}

func span(d time.Duration) string {
	if d == 0 {
		return "-"
	}
	return seconds(d)
}

func count(n int) string {
	if n == 0 {
		return "-"
	}
	return strconv.Itoa(n)
}
