package yamlfile

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

const noBreakSpace = "\u00a0"

// CheckPlain refuses unquoted text that would be read as other than it looks.
func CheckPlain(text string) error {
	if strings.IndexAny(text, "“”„‘’‚") == 0 {
		return fmt.Errorf("%.60s has curly quotes; use straight ones", text)
	}
	if strings.Trim(text, noBreakSpace) != text {
		return fmt.Errorf("%.60q has a non-breaking space; use plain ones", text)
	}
	return nil
}

// findSlip returns the first place where valid YAML is not what its writer meant.
func findSlip(n *yaml.Node) *Error {
	if n.Kind == yaml.ScalarNode && n.Style == 0 {
		if err := CheckPlain(n.Value); err != nil {
			return &Error{n.Line, err.Error()}
		}
	}
	for i, child := range n.Content {
		if slip := findSlip(child); slip != nil {
			return slip
		}
		if n.Kind != yaml.MappingNode || n.Style&yaml.FlowStyle == 0 || i%2 == 0 || child.Tag != "!!null" || child.Value != "" {
			continue
		}
		// Within braces, a stray word is a key with no value.
		switch key := n.Content[i-1].Value; {
		case strings.Contains(key, ":"):
			return &Error{child.Line, fmt.Sprintf("%.60q needs a space after the colon", key)}
		case i > 1 && key != "" && strings.Trim(key, "0123456789") == "":
			return &Error{child.Line, fmt.Sprintf("%.60q has a comma; write decimals with a point", n.Content[i-2].Value+","+key)}
		}
	}
	return nil
}

// usualCauses are what makes a line that looks right invalid.
var usualCauses = []struct {
	line *regexp.Regexp
	fix  string
}{
	{regexp.MustCompile("^ *\t"), "indent with spaces, not tabs"},
	{regexp.MustCompile("^```"), "remove the ``` fence"},
	{regexp.MustCompile(noBreakSpace), "replace the non-breaking space with a plain one"},
	{regexp.MustCompile(`^ *[\w.]+ *(:?=|:[^\s/])`), `write "name: value", with a space after the colon`},
}

func syntaxError(text []byte, err error) *Error {
	reported := 1
	_, _ = fmt.Sscanf(err.Error(), "yaml: line %d:", &reported)
	what := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), fmt.Sprintf("line %d: ", reported))
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) {
			return &Error{number, "the text is not UTF-8; save it as UTF-8"}
		}
		for _, cause := range usualCauses {
			// The parser may notice a line early or late.
			if reported-1 <= number && number <= reported+1 && cause.line.Match(line) {
				return &Error{number, what + "; " + cause.fix}
			}
		}
	}
	return &Error{reported, what + "; check the indentation, and that brackets and quotes are closed"}
}
