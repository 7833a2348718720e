// Package spell finds the name that a misspelt one was meant to be.
package spell

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate closest to name, ignoring case, or "" if none
// is close enough to be a likely slip.
func Nearest(name string, candidates []string) string {
	lower := strings.ToLower(name)
	best, bound := "", min(len(name)-1, max(2, len(name)/3))
	for _, c := range candidates {
		if c == name || len(c) > len(name)+bound || len(c) < len(name)-bound {
			continue
		}
		d := levenshtein.ComputeDistance(lower, strings.ToLower(c))
		if d < bound || d == bound && (best == "" || c < best) {
			best, bound = c, d
		}
	}
	return best
}

// Hint returns `did you mean "x"?` for the nearest candidate, or "".
func Hint(name string, candidates []string) string {
	if near := Nearest(name, candidates); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return ""
}

// Suffix returns the hint in a form to append to a message, or "".
func Suffix(name string, candidates []string) string {
	if hint := Hint(name, candidates); hint != "" {
		return "; " + hint
	}
	return ""
}
