// Package printable keeps users' text from steering the terminal that shows it.
package printable

import (
	"strings"
	"unicode"
)

// Line returns text with a space for each character that does not print, line ends included.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}

// Lines returns text with its control characters marked, except for line ends and tabs.
func Lines(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
