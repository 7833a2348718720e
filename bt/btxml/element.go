package btxml

import (
	"encoding/xml"
	"errors"
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/beevik/etree"
	"golang.org/x/text/encoding/htmlindex"

	"bt_executor/bt/model"
)

// An element is one of etree's, with the scanner's notes on it.
type element struct {
	xml   *etree.Element
	file  *scanner
	index int32
}

var (
	declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)
	lineEnds         = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// normalize returns a file's text with Unix line ends, in UTF-8 if it declares another encoding.
func normalize(data []byte) string {
	text := string(data)
	if !utf8.ValidString(text) {
		if match := declaredEncoding.FindStringSubmatch(text); match != nil && !strings.EqualFold(match[1], "utf-8") {
			if encoding, err := htmlindex.Get(match[1]); err == nil {
				text, _ = encoding.NewDecoder().String(text) // decoders replace what they cannot read
			}
		}
	}
	if strings.Contains(text, "\r") {
		return lineEnds.Replace(text)
	}
	return text
}

// parse returns the parent of a file's top elements, unless its syntax is at fault.
func parse(name, text string, r *reporter) (element, bool) {
	s := scan(name, text, r)
	if s.broken {
		return element{}, false
	}
	doc := etree.NewDocument()
	doc.ReadSettings = etree.ReadSettings{Permissive: true} // lets a bare "&" stand for itself
	err := doc.ReadFromBytes(s.out)
	read := s.takeDecoded(&doc.Element)
	if err != nil {
		reason := err.Error()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			reason = syntax.Msg
		}
		m := s.marks[min(read, len(s.marks)-1)]
		s.syntax(s.markPos(m), "remove the character", "cannot read this tag: %q", reason)
	}
	return element{&doc.Element, s, -1}, !s.broken
}

// takeDecoded stores the values that etree decoded in parent's descendants, and counts those.
func (s *scanner) takeDecoded(parent *etree.Element) (count int) {
	for e := range parent.ChildElementsSeq() {
		for _, a := range e.Attr {
			s.attrs[s.encoded[0]].Value = a.Value
			s.encoded = s.encoded[1:]
		}
		count += 1 + s.takeDecoded(e)
	}
	return count
}

func (e element) tag() string    { return e.file.marks[e.index].tag }
func (e element) pos() model.Pos { return e.file.markPos(e.file.marks[e.index]) }

// size counts the element's descendants.
func (e element) size() int { return int(e.file.marks[e.index].next - e.index - 1) }

func (e element) attrs() []model.Attr {
	m := &e.file.marks[e.index]
	return e.file.attrs[m.firstAttr:m.endAttr:m.endAttr]
}

func (e element) attr(name string) (model.Attr, bool) { return model.FindAttr(e.attrs(), name) }

// value returns an attribute's value, or "" if it is absent.
func (e element) value(name string) string {
	a, _ := e.attr(name)
	return a.Value
}

func (e element) children() iter.Seq[element] {
	return func(yield func(element) bool) {
		index := e.index + 1
		for child := range e.xml.ChildElementsSeq() {
			if !yield(element{child, e.file, index}) {
				return
			}
			index = e.file.marks[index].next
		}
	}
}
