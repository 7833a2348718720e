package mission

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/value"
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
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(payload), &doc); err != nil {
		return nil, fmt.Errorf("payload: %w", err)
	}
	if len(doc.Content) == 0 {
		return nil, nil
	}
	if doc.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New(`the payload must be a YAML map, such as "{shelf: 3}"`)
	}
	var values map[string]any // decoded at one go, which bounds aliases and refuses a repeated key
	if err := doc.Decode(&values); err != nil {
		return nil, fmt.Errorf("payload: %w", err)
	}
	var inputs []Input
	for entry := range slices.Chunk(doc.Content[0].Content, 2) {
		key := entry[0].Value
		if values[key] == nil {
			return nil, fmt.Errorf("payload: %q has no value; a colon needs a space after it", key)
		}
		inputs = append(inputs, newInput(key, entry[1], values[key]))
	}
	return inputs, nil
}

// ParseAssignment reads "key=value". A value that starts with a bracket, a brace
// or a quote is YAML; any other is a number, true, false or else a string.
func ParseAssignment(assignment string) (Input, error) {
	key, text, ok := strings.Cut(assignment, "=")
	if key = strings.TrimSpace(strings.TrimSuffix(key, ":")); !ok || key == "" {
		return Input{}, errors.New("expected key=value")
	}
	text = strings.TrimSpace(text)
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	if strings.IndexAny(text, `{["'`) == 0 {
		var doc yaml.Node
		if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
			return Input{}, err
		}
		node = doc.Content[0]
	}
	var decoded any
	err := node.Decode(&decoded)
	return newInput(key, node, decoded), err
}

func newInput(key string, node *yaml.Node, decoded any) Input {
	if node.Kind != yaml.ScalarNode {
		return Input{Key: key, Value: decoded}
	}
	input := Input{Key: key, Value: node.Value, text: node.Value}
	switch node.ShortTag() {
	case "!!bool", "!!float":
		input.Value = decoded
	case "!!int": // read as trees read numbers: 010 is ten
		if number, err := value.ParseNumber(node.Value); err == nil {
			input.Value = number.Any()
		}
	}
	return input
}

// Global reports whether the input is for the global blackboard.
func (in Input) Global() bool { return strings.HasPrefix(in.Key, "@") }

// Write puts the input on the blackboard of a tree that has been built, as the
// type that the tree's ports give its key.
func (in Input) Write(board *blackboard.Board) error {
	given := in.Value
	if in.text != "" && board.Resolve(in.Key).Entry().Type() != nil {
		given = in.text
	}
	if err := board.Set(in.Key, given); err != nil {
		return fmt.Errorf("cannot set %s: %w", in.Key, err)
	}
	return nil
}
