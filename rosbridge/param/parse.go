package param

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Parse reads text as `ros2 param set` does: as a YAML scalar or a list of
// scalars. Any other text is a string.
func Parse(text string) Value {
	var doc yaml.Node
	if yaml.Unmarshal([]byte(text), &doc) != nil || len(doc.Content) == 0 {
		return Of(text)
	}
	value, err := FromYAML(doc.Content[0])
	if err != nil {
		return Of(text)
	}
	return value
}

// FromYAML types a scalar or a list of scalars by the rules of ROS 2's
// parameter files. A list of integers and decimals is a list of numbers; any
// other mixed list is a list of strings.
func FromYAML(node *yaml.Node) (Value, error) {
	if node.Kind == yaml.ScalarNode {
		return scalar(node), nil
	}
	if node.Kind != yaml.SequenceNode {
		return Value{}, errors.New("a parameter is a single value or a list")
	}
	texts := make([]string, len(node.Content))
	items := make([]Value, len(node.Content))
	count := map[Type]int{}
	for i, item := range node.Content {
		if item.Kind == yaml.AliasNode {
			item = item.Alias
		}
		if item.Kind != yaml.ScalarNode {
			return Value{}, errors.New("a parameter's list holds single values only")
		}
		texts[i], items[i] = item.Value, scalar(item)
		count[items[i].Type]++
	}
	switch len(items) {
	case count[String]:
	case count[Bool]:
		return Of(collect(items, func(v Value) bool { return v.BoolValue })), nil
	case count[Integer]:
		return Of(collect(items, func(v Value) int64 { return v.IntegerValue })), nil
	case count[Integer] + count[Double]:
		return Of(collect(items, func(v Value) float64 { return v.DoubleValue + float64(v.IntegerValue) })), nil
	}
	return Of(texts), nil
}

func scalar(node *yaml.Node) Value {
	text := node.Value
	if node.Style != 0 && node.ShortTag() == "!!str" || strings.Contains(text, "_") {
		return Of(text)
	}
	switch strings.ToLower(text) {
	case "true", "yes", "y", "on":
		return Of(true)
	case "false", "no", "n", "off":
		return Of(false)
	case ".inf", "+.inf":
		return Of(math.Inf(1))
	case "-.inf":
		return Of(math.Inf(-1))
	case ".nan":
		return Of(math.NaN())
	}
	if i, err := strconv.ParseInt(text, 0, 64); err == nil {
		return Of(i)
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return Of(f)
	}
	return Of(text)
}
