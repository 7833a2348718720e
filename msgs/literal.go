package msgs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"bt_executor/internal/spell"
	"bt_executor/internal/yamlfile"
)

// ParseJSON builds a message from a JSON object. Any object in it may name its
// type in a "__type" member, which must then be right.
func (t *Type) ParseJSON(text []byte) (*Message, error) {
	v, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	if _, ok := v.(map[string]any); !ok {
		return nil, mismatch(t.asField(), quote(string(text)))
	}
	return t.From(v)
}

func parseJSON(text []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decodeOnly[any]("JSON", decoder.Decode)
}

// decodeOnly decodes a value that must be the only one in its text.
func decodeOnly[T any](language string, decode func(any) error) (T, error) {
	var v, extra T
	err := decode(&v)
	switch {
	case errors.Is(err, io.EOF):
		return v, errNoValue
	case err != nil:
		return v, fmt.Errorf("invalid %s: %s", language, strings.TrimPrefix(err.Error(), "yaml: "))
	case !errors.Is(decode(&extra), io.EOF):
		return v, fmt.Errorf("invalid %s: there is more text after the value", language)
	}
	return v, nil
}

// stringValue writes a Go string, which spells out anything but a string field.
func (w *writer) stringValue(ft FieldType, text string) error {
	if ft.Shape == Single && ft.Kind.Text() {
		return w.text(&ft, text)
	}
	var v any
	var err error
	if rest, isJSON := strings.CutPrefix(text, "json:"); isJSON {
		v, err = parseJSON([]byte(rest))
	} else if ft.Shape == Single && ft.Kind != KindMessage {
		return w.scalar(ft, text)
	} else {
		v, err = decodeOnly[yaml.Node]("YAML", yaml.NewDecoder(strings.NewReader(text)).Decode)
	}
	if err != nil {
		return err
	}
	return w.value(ft, v)
}

// scalar writes the text of a YAML or JSON scalar.
func (w *writer) scalar(ft FieldType, text string) error {
	switch {
	case ft.Shape != Single:
	case ft.Kind.Text():
		return w.text(&ft, text)
	case ft.Kind != KindMessage:
		n, err := parseNumber(ft.Kind, text)
		if err == nil {
			err = checkUnambiguous(ft.Kind, text)
		}
		if err != nil {
			return err
		}
		return w.number(ft.Kind, n)
	case ft.Message.isTime:
		return w.timeText(ft, text)
	case ft.Message.name == headerName && text == "auto":
		return w.value(ft, map[string]any{"stamp": "now"})
	}
	return badText(ft, text)
}

// checkUnambiguous refuses a number that people and YAML 1.1 read differently.
func checkUnambiguous(k Kind, text string) error {
	if digits := strings.TrimLeft(text, "+-"); len(digits) > 2 && digits[0] == '0' && digits[1] != '.' {
		decimal, notDecimal := strconv.ParseInt(text, 10, 64)
		if octal, notOctal := strconv.ParseInt(text, 8, 64); notDecimal == nil && notOctal == nil && octal != decimal {
			return fmt.Errorf("%q could mean %d or, in octal, %d: write one of those", text, decimal, octal)
		}
	}
	if k.Signed() || k.Unsigned() {
		return spell.CheckWhole(text)
	}
	return nil
}

func (w *writer) countYAML(values int) error {
	if w.yamlValues += values; w.yamlValues > MaxYAMLValues {
		return fmt.Errorf("the YAML is over the limit of %d values", MaxYAMLValues)
	}
	return nil
}

// yamlEntries returns a mapping's own entries, then those it merges in with "<<".
func (w *writer) yamlEntries(node *yaml.Node, depth int) (keys []string, values []*yaml.Node, err error) {
	var merged []*yaml.Node
	for entry := range slices.Chunk(node.Content, 2) {
		switch key, value := entry[0], entry[len(entry)-1]; {
		case key.ShortTag() != "!!merge":
			keys, values = append(keys, key.Value), append(values, value)
		case value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		default:
			merged = append(merged, value)
		}
	}
	for _, source := range merged {
		if source = cmp.Or(source.Alias, source); source.Kind != yaml.MappingNode || depth == MaxNesting {
			return nil, nil, errors.New(`"<<" must name other maps`)
		}
		moreKeys, moreValues, err := w.yamlEntries(source, depth+1)
		if err = cmp.Or(err, w.countYAML(1+len(moreKeys)*(len(keys)+len(moreKeys)))); err != nil {
			return nil, nil, err
		}
		for i, key := range moreKeys {
			if !slices.Contains(keys, key) {
				keys, values = append(keys, key), append(values, moreValues[i])
			}
		}
	}
	return keys, values, nil
}

func (w *writer) yamlNode(ft FieldType, node *yaml.Node) error {
	if err := w.countYAML(1); err != nil {
		return err
	}
	switch {
	case node == nil || node.IsZero():
		return errNoValue
	case node.Kind == yaml.DocumentNode && len(node.Content) == 1:
		return w.yamlNode(ft, node.Content[0])
	case node.Kind == yaml.AliasNode:
		return w.yamlNode(ft, node.Alias)
	case node.Kind == yaml.SequenceNode:
		return w.sequence(ft, len(node.Content), func(i int) any { return node.Content[i] })
	case node.Kind == yaml.MappingNode:
		keys, values, err := w.yamlEntries(node, 0)
		if err != nil {
			return err
		}
		return w.mapping(ft, keys, func(i int) any { return values[i] })
	case node.ShortTag() == "!!null":
		return errNoValue
	case node.ShortTag() == "!!binary":
		var data string
		if err := node.Decode(&data); err != nil {
			return err
		}
		if ft.Kind.Text() {
			return w.scalar(ft, data)
		}
		return w.value(ft, []byte(data))
	case node.Style == 0:
		if err := yamlfile.CheckPlain(node.Value); err != nil {
			return err
		}
	}
	return w.scalar(ft, node.Value)
}
