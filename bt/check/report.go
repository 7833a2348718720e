package check

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"bt_executor/bt/model"
	"bt_executor/internal/printable"
)

// A Finding is a problem as it is shown, with its line of the file and a fix.
type Finding struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Severity string `json:"severity"` // "error" or "warning"
	Code     string `json:"code"`
	Message  string `json:"message"`
	Fix      string `json:"fix"`
	// Source is the line, cut down to the part around Column if it is long.
	Source string `json:"source"`

	caret int // the index in Source of the rune at Column
}

// usualFixes serve the problems that come without a fix of their own.
var usualFixes = map[string]string{
	"unknown-node":      "define it in a manifest and pass --manifest, or register it in Go",
	"unknown-port":      "remove it, or define the node in a manifest",
	"unknown-subtree":   "define the tree, or <include> its file",
	"unknown-field":     "see the fields with `ros2 interface show`",
	"unknown-tree":      "name one of the file's trees in main_tree_to_execute",
	"no-tree":           "add a <BehaviorTree>",
	"missing-port":      "add the attribute",
	"child-count":       "add or remove children; a Sequence makes one of several",
	"recursive-subtree": "to go round again, use Repeat or RetryUntilSuccessful",
	"bad-script":        "correct the script",
	"limit":             "make the tree smaller",
}

// sourceWidth is the most of a line that a finding shows on each side of its column.
const sourceWidth = 100

// Findings returns the problems of doc in the order of their files and lines.
func Findings(doc *model.Document, problems model.Problems) []Finding {
	findings := make([]Finding, len(problems))
	for i, p := range problems {
		pos := cmp.Or(p.Pos, doc.Pos)
		f := Finding{File: pos.File, Line: pos.Line, Column: pos.Col, Severity: "error", Code: p.Code, Message: p.Message, Fix: p.Fix}
		if p.Warning {
			f.Severity = "warning"
		}
		if message, near, ok := strings.Cut(p.Message, "; did you mean"); ok && p.Fix == "" {
			f.Message, f.Fix = message, "did you mean"+near
		}
		f.Fix = cmp.Or(f.Fix, usualFixes[p.Code], "correct the value")
		findings[i] = f
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	var lines []string
	var line []rune
	var previous Finding
	for i := range findings {
		f := &findings[i]
		if f.File != previous.File {
			lines, previous.Line = strings.Split(doc.Sources[f.File], "\n"), 0
		}
		if f.Line != previous.Line {
			if line = nil; f.Line <= len(lines) {
				line = []rune(lines[f.Line-1])
			}
		}
		column := min(max(f.Column-1, 0), len(line))
		start := max(column-sourceWidth, 0)
		f.Source, f.caret = string(line[start:min(column+sourceWidth, len(line))]), column-start
		previous = *f
	}
	return findings
}

// WriteText writes the finding for a terminal, starting with "file:line:column:".
func (f Finding) WriteText(w io.Writer) error {
	text := printable.Line(fmt.Sprintf("%s:%d:%d: %s: %s [%s]", f.File, f.Line, f.Column, f.Severity, f.Message, f.Code)) + "\n"
	if source := strings.TrimLeft(f.Source, " \t"); source != "" {
		indent := len(f.Source) - len(source)
		text += fmt.Sprintf("    %s\n    %*s^\n", printable.Line(source), max(f.caret-indent, 0), "")
	}
	_, err := fmt.Fprintf(w, "%s    fix: %s\n", text, printable.Line(f.Fix))
	return err
}
