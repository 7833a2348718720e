package mission

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.uber.org/zap"
	"go.yaml.in/yaml/v3"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/value"
	"bt_executor/internal/spell"
	"bt_executor/internal/yamlfile"
)

// maxPayload bounds a payload, in bytes.
const maxPayload = 16 << 20

// Input is a value that a mission is given for its blackboard.
type Input struct {
	Key string
	// Value is a bool, a number, a string, or a map or list of them.
	Value any
	// text is a single value as it was written, for a port that has its own way to read it.
	text string
}

// ParsePayload reads a YAML map of inputs. Blank text holds none.
func ParsePayload(payload string) ([]Input, error) {
	if len(payload) > maxPayload {
		return nil, fmt.Errorf("the payload is over the limit of %d MiB", maxPayload>>20)
	}
	root, err := parseYAML(payload)
	if err != nil {
		return nil, fmt.Errorf("payload: %w", err)
	}
	if root == nil {
		return nil, nil
	}
	if root.Kind != yaml.MappingNode {
		return nil, errors.New(`the payload must be a YAML map, such as "{shelf: 3}", with a space after each colon`)
	}
	var values map[string]any // decoded at one go, which bounds aliases and refuses a repeated key
	if err := root.Decode(&values); err != nil {
		return nil, fmt.Errorf("payload: %w", err)
	}
	var inputs []Input
	for entry := range slices.Chunk(root.Content, 2) {
		switch key, node := entry[0].Value, entry[1]; {
		case values[key] != nil:
			inputs = append(inputs, newInput(key, node, values[key]))
		case node.Value == "": // a null that is spelt out, as JSON's is, gives nothing
			return nil, fmt.Errorf("payload: %q has no value", key)
		}
	}
	return inputs, nil
}

// parseYAML returns the root of the one document in text, or nil if it is blank.
func parseYAML(text string) (*yaml.Node, error) {
	roots, err := yamlfile.Documents([]byte(text))
	if len(roots) > 1 {
		return nil, errors.New("there is more than one YAML document")
	}
	if len(roots) == 0 {
		return nil, err
	}
	keepText(roots[0])
	return roots[0], nil
}

var zeroPadded = regexp.MustCompile(`^[-+]?0\d+$`)

// keepText marks as strings what YAML would make a date of, or an octal number.
func keepText(n *yaml.Node) {
	if n.Kind == yaml.ScalarNode && (n.Tag == "!!timestamp" || zeroPadded.MatchString(n.Value)) {
		n.Tag = "!!str"
	}
	for _, child := range n.Content {
		keepText(child)
	}
}

// ParseAssignment reads "key=value". A value that starts with a bracket, a brace
// or a quote is YAML; any other is a number, true, false or else a string.
func ParseAssignment(assignment string) (Input, error) {
	key, text, ok := strings.Cut(assignment, "=")
	if key = strings.TrimSpace(strings.TrimSuffix(key, ":")); !ok || key == "" {
		return Input{}, errors.New("expected key=value")
	}
	text = strings.TrimSpace(text)
	if !utf8.ValidString(assignment) {
		return Input{}, errors.New("the text is not UTF-8")
	}
	node, err := &yaml.Node{Kind: yaml.ScalarNode, Value: text}, yamlfile.CheckPlain(text)
	if strings.IndexAny(text, `{["'`) == 0 {
		node, err = parseYAML(text)
	}
	if err != nil {
		return Input{}, err
	}
	var decoded any
	err = node.Decode(&decoded)
	return newInput(key, node, decoded), err
}

func newInput(key string, node *yaml.Node, decoded any) Input {
	if node.Kind != yaml.ScalarNode {
		return Input{Key: key, Value: decoded}
	}
	input := Input{Key: key, Value: node.Value, text: node.Value}
	switch tag := node.ShortTag(); {
	case tag == "!!int", node.Style == 0 && zeroPadded.MatchString(node.Value): // as trees read numbers: 010 is ten
		if number, err := value.ParseNumber(node.Value); err == nil {
			input.Value = number.Any()
		}
	case tag == "!!bool", tag == "!!float":
		input.Value = decoded
	}
	return input
}

// Global reports whether the input is for the global blackboard.
func (in Input) Global() bool { return strings.HasPrefix(in.Key, "@") }

// Write puts the input on the blackboard of a tree that has been built, as the
// type that the tree's ports give its key.
func (in Input) Write(board *blackboard.Board) error {
	key, given := board.Resolve(in.Key), in.Value
	if in.text != "" && key.Entry().Type() != nil {
		given = in.text
	}
	if err := recovered(func() error { return key.SetSpelt(value.Of(given), in.text) }); err != nil {
		return fmt.Errorf("cannot set %s: %w", in.Key, err)
	}
	return nil
}

// maxSlips bounds the inputs for which a nearest key is sought.
const maxSlips = 100

// WarnOfSlips logs the inputs that a tree does not use, where it uses a similar
// key that is not given. It must be called before they are written.
func WarnOfSlips(log *zap.Logger, board *blackboard.Board, inputs []Input) {
	if len(inputs) == 0 {
		return
	}
	wanted, given := board.Keys(), map[string]bool{}
	var unused []string
	for _, in := range inputs {
		given[in.Key] = true
		if _, used := slices.BinarySearch(wanted, in.Key); !used && !in.Global() && len(unused) < maxSlips {
			unused = append(unused, in.Key)
		}
	}
	wanted = slices.DeleteFunc(wanted, func(key string) bool { return given[key] })
	for _, key := range unused {
		if hint := spell.Hint(key, wanted); hint != "" {
			log.Warn(fmt.Sprintf("the tree does not use the key %q; %s", key, hint))
		}
	}
}
