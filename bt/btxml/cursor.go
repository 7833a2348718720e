package btxml

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"bt_executor/bt/model"
)

// A cursor moves forward through a file's text.
type cursor struct {
	text string
	at   int
	// known is the position of text[knownAt], which catches up with at on demand.
	known   model.Pos
	knownAt int
}

func (c *cursor) name() string {
	c.skipSpace()
	start := c.at
	for ; c.at < len(c.text); c.at++ {
		b := c.text[c.at]
		letter := 'a' <= b|0x20 && b|0x20 <= 'z' || b == '_' || b == ':' || b >= utf8.RuneSelf
		if !letter && (c.at == start || (b < '0' || b > '9') && b != '.' && b != '-') {
			break
		}
	}
	return c.text[start:c.at]
}

func (c *cursor) skipSpace() {
	for c.at < len(c.text) && (c.text[c.at] == ' ' || '\t' <= c.text[c.at] && c.text[c.at] <= '\r') {
		c.at++
	}
}

func (c *cursor) peek(prefix string) bool { return strings.HasPrefix(c.text[c.at:], prefix) }

func (c *cursor) take(prefix string) bool {
	ok := c.peek(prefix)
	if ok {
		c.at += len(prefix)
	}
	return ok
}

// found describes the next character.
func (c *cursor) found() string {
	if c.at == len(c.text) {
		return "the end of the file"
	}
	r, _ := utf8.DecodeRuneInString(c.text[c.at:])
	if r == 0 {
		return "a zero byte, as in UTF-16 saved without a byte order mark"
	}
	return fmt.Sprintf("%q", string(r))
}

// pos returns the position of the next character.
func (c *cursor) pos() model.Pos {
	for ; c.knownAt < c.at; c.knownAt++ {
		if b := c.text[c.knownAt]; b == '\n' {
			c.known.Line, c.known.Col = c.known.Line+1, 1
		} else if utf8.RuneStart(b) {
			c.known.Col++
		}
	}
	return c.known
}
