package btxml

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"bt_executor/bt/model"
)

// A scanner rewrites the loose XML that BehaviorTree.CPP takes (a raw "<" in a
// value, "--" in a comment, no space between attributes) as XML that etree
// takes, and notes what etree does not: where each element and attribute is.
type scanner struct {
	*reporter
	cursor

	out     []byte
	marks   []mark       // one for each element, in document order
	attrs   []model.Attr // of all elements, in document order
	encoded []int        // the attrs that hold a "&", and are passed on for etree to decode
	open    []int        // the marks of the unclosed elements
	broken  bool
}

// A mark is the place of an element.
type mark struct {
	tag                string
	line, col          int32
	firstAttr, endAttr int32
	next               int32 // the mark after the element's descendants
}

func scan(name, text string, r *reporter) *scanner {
	s := &scanner{
		reporter: r, cursor: cursor{text: text, known: model.Pos{File: name, Line: 1, Col: 1}},
		out:   make([]byte, 0, len(text)/2),
		marks: make([]mark, 0, min(strings.Count(text, "<"), MaxElements)),
		attrs: make([]model.Attr, 0, min(strings.Count(text, "="), MaxElements)),
	}
	for s.step() {
	}
	return s
}

// step consumes text up to the next piece of markup, then that piece. It
// reports whether to go on.
func (s *scanner) step() bool {
	text, _, found := strings.Cut(s.text[s.at:], "<")
	if !found {
		s.finish()
		return false
	}
	s.keepText(text, lessThan)
	s.at += len(text)
	switch rest := s.text[s.at:]; {
	case strings.HasPrefix(rest, "</"):
		return s.closeTag()
	case strings.HasPrefix(rest, "<!--"):
		_, ok := s.section("<!--", "-->")
		return ok
	case strings.HasPrefix(rest, "<![CDATA["):
		data, ok := s.section("<![CDATA[", "]]>")
		s.keepText(data, allMarkup)
		return ok
	case strings.HasPrefix(rest, "<!"):
		_, ok := s.section("<!", ">")
		return ok
	case strings.HasPrefix(rest, "<?"):
		if strings.TrimSpace(text) != "" || s.at > len(text) && !strings.HasSuffix(s.text[:s.at-len(text)], "?>") {
			s.unportable(s.pos(), "move it to the first line", "<?…?> is not at the start of the file")
		}
		_, ok := s.section("<?", "?>")
		return ok
	}
	return s.openTag()
}

var (
	lessThan  = strings.NewReplacer("<", "&lt;", "]]>", "]]&gt;")
	allMarkup = strings.NewReplacer("<", "&lt;", ">", "&gt;", "&", "&amp;")
)

// keepText passes on the only text that has a meaning: a port's description.
func (s *scanner) keepText(text string, escape *strings.Replacer) {
	if n := len(s.open); n > 0 && strings.HasSuffix(s.marks[s.open[n-1]].tag, "_port") {
		s.out = append(s.out, escape.Replace(strings.ToValidUTF8(text, "\uFFFD"))...)
	}
}

func (s *scanner) section(start, end string) (string, bool) {
	body, _, found := strings.Cut(s.text[s.at+len(start):], end)
	if !found {
		s.syntax(s.pos(), "end it with "+end, "this %s is never closed", start)
		return "", false
	}
	s.at += len(start) + len(body) + len(end)
	return body, true
}

func (s *scanner) finish() {
	s.skipSpace()
	switch n := len(s.open); {
	case n > 0:
		m := s.marks[s.open[n-1]]
		s.syntax(s.markPos(m), fmt.Sprintf("add </%s>", m.tag), "<%s> is never closed", m.tag)
	case len(s.marks) == 0 && !s.broken:
		s.syntax(s.pos(), `start it with <root BTCPP_format="4">`, "the file holds no XML element")
	case s.at < len(s.text) && !s.broken:
		s.unportable(s.pos(), "remove it", "there is text after the last tag")
	}
}

func (s *scanner) openTag() bool {
	pos := s.pos()
	// <root> and <BehaviorTree> stand above a tree's nodes.
	if len(s.open)-2 >= MaxDepth {
		return s.overLimit(pos, "move a branch into a SubTree", "the nesting limit of %d levels is passed", MaxDepth)
	}
	if len(s.marks) == MaxElements {
		return s.overLimit(pos, "split the file", "the limit of %d elements in a file is passed", MaxElements)
	}
	s.at++
	tag := s.name()
	if tag == "" {
		s.syntax(pos, `write "&lt;" for a plain "<"`, `expected a tag's name after "<", found %s`, s.found())
		return false
	}
	m := mark{tag: tag, line: int32(pos.Line), col: int32(pos.Col), firstAttr: int32(len(s.attrs)), next: int32(len(s.marks) + 1)}
	s.out = append(s.out, "<e"...) // the mark has the name, which etree would take long to read again
	for s.skipSpace(); !s.peek("/>") && !s.peek(">"); s.skipSpace() {
		if !s.attribute(tag) && !s.skipToTagEnd() {
			return false
		}
	}
	if s.take("/>") {
		s.out = append(s.out, "/>"...)
	} else {
		s.at++
		s.out = append(s.out, '>')
		s.open = append(s.open, len(s.marks))
	}
	m.endAttr = int32(len(s.attrs))
	s.reportRepeats(s.attrs[m.firstAttr:])
	s.marks = append(s.marks, m)
	return true
}

func (s *scanner) attribute(tag string) bool {
	const form = `write attributes as name="value", with straight quotes and spaces between them`
	pos := s.pos()
	name := s.name()
	if name == "" {
		s.syntax(pos, form, `expected an attribute or ">" in <%s>, found %s`, tag, s.found())
		return false
	}
	if s.skipSpace(); !s.take("=") {
		s.syntax(pos, form, "attribute %q has no value", name)
		return false
	}
	if s.skipSpace(); !s.peek(`"`) && !s.peek("'") {
		s.syntax(s.pos(), form, "the value of %q is not in quotes: found %s", name, s.found())
		return false
	}
	quote := s.text[s.at : s.at+1]
	value, ok := s.section(quote, quote)
	if !ok {
		return false
	}
	if !utf8.ValidString(value) {
		s.syntax(pos, `save the file as UTF-8, or name its encoding in <?xml version="1.0" encoding="…"?>`, "the value of %q is not UTF-8", name)
	}
	// Other values need no decoding, and passing them through etree would triple the time to load.
	if strings.Contains(value, "&") {
		s.out = fmt.Appendf(s.out, " _%d=%s%s%[2]s", len(s.encoded), quote, lessThan.Replace(value))
		s.encoded = append(s.encoded, len(s.attrs))
	}
	s.attrs = append(s.attrs, model.Attr{Name: name, Value: value, Pos: pos})
	return true
}

func (s *scanner) reportRepeats(attrs []model.Attr) {
	if len(attrs) < 2 {
		return
	}
	seen := map[string]bool{}
	for _, a := range attrs {
		if seen[a.Name] {
			s.syntax(a.Pos, "remove one", "attribute %q is given twice", a.Name)
		}
		seen[a.Name] = true
	}
}

// skipToTagEnd passes the rest of a faulty tag, so that later faults are found too.
func (s *scanner) skipToTagEnd() bool {
	i := strings.IndexAny(s.text[s.at:], "<>")
	if i < 0 || s.text[s.at+i] == '<' {
		return false
	}
	if s.at += i; i > 0 && s.text[s.at-1] == '/' {
		s.at--
	}
	return true
}

func (s *scanner) closeTag() bool {
	pos := s.pos()
	s.at += len("</")
	tag := s.name()
	if s.skipSpace(); !s.take(">") {
		s.syntax(s.pos(), "a closing tag holds its name only", `expected ">" to end </%s, found %s`, tag, s.found())
		return false
	}
	n := len(s.open)
	if n == 0 {
		s.warn(pos, "ignored", "remove it", "</%s> closes nothing", tag)
		return true
	}
	m := &s.marks[s.open[n-1]]
	if m.tag != tag {
		s.syntax(pos, fmt.Sprintf(`close that with </%s>, or end its tag with "/>"`, m.tag), "found </%s> while <%s> of line %d is open", tag, m.tag, m.line)
		return false
	}
	m.next, s.open = int32(len(s.marks)), s.open[:n-1]
	s.out = append(s.out, "</e>"...)
	return true
}

func (s *scanner) markPos(m mark) model.Pos {
	return model.Pos{File: s.known.File, Line: int(m.line), Col: int(m.col)}
}

func (s *scanner) syntax(pos model.Pos, fix, format string, args ...any) {
	s.broken = true
	s.fail(pos, "syntax", fix, format, args...)
}

func (s *scanner) overLimit(pos model.Pos, fix, format string, limit int) bool {
	s.broken = true
	s.fail(pos, "limit", fix, format, limit)
	return false
}
