package msgs

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// section is a message definition, or one part of a service or an action.
type section struct {
	fields    []Field
	constants []Constant
	names     map[string]bool
}

// resolver returns the message type that a definition refers to.
type resolver func(name string) (*Type, error)

// parseDefinition reads the text of a .msg, .srv or .action file.
func parseDefinition(file, text string, resolve resolver) ([]section, error) {
	sections := []section{{names: map[string]bool{}}}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for i, line := range strings.Split(text, "\n") {
		var err error
		switch code := withoutComment(line); code {
		case "":
		case "---":
			sections = append(sections, section{names: map[string]bool{}})
		default:
			err = sections[len(sections)-1].parseLine(strings.TrimSpace(line), resolve)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
	}
	return sections, nil
}

func withoutComment(text string) string {
	code, _, _ := strings.Cut(text, "#")
	return strings.TrimSpace(code)
}

func isNameRune(r rune) bool {
	return r == '_' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}

// cutName splits text after the identifier it starts with, if any.
func cutName(text string) (name, rest string) {
	if text == "" || text[0] == '_' || text[0] <= '9' {
		return "", text
	}
	rest = strings.TrimLeftFunc(text, isNameRune)
	return text[:len(text)-len(rest)], rest
}

// parseLine reads "TYPE name", "TYPE name DEFAULT" or "TYPE NAME=VALUE".
func (s *section) parseLine(line string, resolve resolver) error {
	typeText := strings.Fields(line)[0]
	name, rest := cutName(strings.TrimSpace(line[len(typeText):]))
	if name == "" || rest != "" && !strings.ContainsAny(rest[:1], " \t=#") {
		return fmt.Errorf("want a type and a name, got %s", quote(line))
	}
	if s.names[name] {
		return fmt.Errorf("%s is defined twice", name)
	}
	s.names[name] = true
	ft, err := parseFieldType(typeText, resolve)
	if err != nil {
		return err
	}
	valueText, isConstant := strings.CutPrefix(strings.TrimSpace(rest), "=")
	f := Field{Name: name, Type: ft}
	if isConstant || withoutComment(valueText) != "" {
		if f.initial, err = parseValue(ft, strings.TrimSpace(valueText)); err != nil {
			return inField(name, err)
		}
	}
	switch {
	case !isConstant:
		s.fields = append(s.fields, f)
	case ft.Shape != Single:
		return fmt.Errorf("constant %s cannot be a list", name)
	default:
		s.constants = append(s.constants, Constant{name, f.initial.value(&ft, 0)})
	}
	return nil
}

func parseFieldType(text string, resolve resolver) (ft FieldType, err error) {
	base, size, isList := strings.Cut(text, "[")
	if isList {
		size, closed := strings.CutSuffix(size, "]")
		bound, bounded := strings.CutPrefix(size, "<=")
		ft.Shape = Array
		if bounded || size == "" {
			ft.Shape = Sequence
		}
		if !closed {
			return ft, fmt.Errorf("type %s lacks its closing bracket", quote(text))
		}
		if size != "" {
			if ft.Len, err = parseSize(bound); err != nil {
				return ft, err
			}
		}
	}
	base, bound, bounded := strings.Cut(base, "<=")
	if base == "byte" || base == "char" {
		base = "uint8"
	}
	ft.Kind = KindMessage
	if i := slices.Index(kindNames[:KindMessage], base); i >= 0 {
		ft.Kind = Kind(i)
	}
	switch {
	case bounded && !ft.Kind.Text():
		err = fmt.Errorf("only a string can have a bound, not %s", quote(base))
	case bounded:
		ft.StringBound, err = parseSize(bound)
	case ft.Kind == KindMessage:
		ft.Message, err = resolve(base)
	}
	return ft, err
}

func parseSize(text string) (int, error) {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("want a size from 1 to 2147483647, got %s", quote(text))
	}
	return int(n), nil
}

// parseValue encodes a default or a constant, which a comment may follow.
func parseValue(ft FieldType, text string) (*buffer, error) {
	var v any
	var rest string
	switch {
	case ft.Kind == KindMessage:
		return nil, errors.New("a message cannot be given a value")
	case ft.Shape == Single:
		v, rest = cutItem(ft.Kind, text, "#")
	case !strings.HasPrefix(text, "["):
		return nil, badText(ft, text)
	default:
		items := []any{}
		rest = strings.TrimSpace(text[1:])
		for more := !strings.HasPrefix(rest, "]"); more; rest, more = strings.CutPrefix(rest, ",") {
			v, rest = cutItem(ft.Kind, strings.TrimSpace(rest), ",]")
			items = append(items, v)
		}
		var closed bool
		if rest, closed = strings.CutPrefix(rest, "]"); !closed {
			return nil, badText(ft, text)
		}
		v = items
	}
	if withoutComment(rest) != "" {
		return nil, badText(ft, text)
	}
	w := newWriter(0)
	if err := w.value(ft, v); err != nil {
		return nil, err
	}
	return newBuffer(w.cdr), nil
}

// cutItem splits text after one value: a quoted string, or all up to a stop.
func cutItem(k Kind, text, stops string) (value any, rest string) {
	if k.Text() && text != "" && (text[0] == '"' || text[0] == '\'') {
		mark := text[:1]
		for i := 1; i < len(text); i++ {
			if text[i] == text[0] && text[i-1] != '\\' {
				return strings.ReplaceAll(text[1:i], `\`+mark, mark), strings.TrimSpace(text[i+1:])
			}
		}
	}
	end := strings.IndexAny(text, stops)
	if end < 0 {
		end = len(text)
	}
	item := strings.TrimSpace(text[:end])
	// Unlike in YAML, a leading zero does not make a number octal.
	if i, err := strconv.ParseInt(item, 10, 64); err == nil && !k.Text() {
		return i, text[end:]
	}
	return item, text[end:]
}
