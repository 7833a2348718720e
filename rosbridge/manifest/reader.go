package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"bt_executor/bt/model"
	"bt_executor/internal/spell"
	"bt_executor/msgs"
)

// maxEntries bounds the keys of a manifest, with its aliases expanded.
const maxEntries = 50_000

// reader walks YAML nodes and collects what is wrong with them. A nil node is a setting left out.
type reader struct {
	file     string
	distro   msgs.Distro
	budget   int
	problems model.Problems
}

type entry struct{ key, value *yaml.Node }

func (r *reader) pos(n *yaml.Node) model.Pos {
	if n == nil {
		return model.Pos{File: r.file, Line: 1, Col: 1}
	}
	return model.Pos{File: r.file, Line: n.Line, Col: n.Column}
}

func (r *reader) errorf(n *yaml.Node, fix, format string, args ...any) {
	r.problems = append(r.problems, model.Problem{Pos: r.pos(n), Code: "bad-manifest", Message: fmt.Sprintf(format, args...), Fix: fix})
}

func (r *reader) documents(data []byte) (roots []*yaml.Node) {
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if err == nil {
			roots = append(roots, document.Content...)
			continue
		}
		if !errors.Is(err, io.EOF) {
			at := &yaml.Node{Line: 1, Column: 1}
			_, _ = fmt.Sscanf(err.Error(), "yaml: line %d:", &at.Line)
			r.errorf(at, "", "%v", err)
		}
		return roots
	}
}

// entries lists a map in order, with aliases and merges resolved and empty values left out.
func (r *reader) entries(n *yaml.Node, what string) []entry {
	if n == nil || n.Tag == "!!null" {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		r.errorf(n, "write each entry as name: value", "%s must be a map", what)
		return nil
	}
	var own, merged []entry
	given := map[string]bool{}
	for i := 0; i < len(n.Content) && r.spend(n); i += 2 {
		key, value := n.Content[i], resolve(n.Content[i+1])
		if key.Tag != "!!merge" {
			own, given[key.Value] = append(own, entry{key, value}), true
		} else if value.Kind != yaml.SequenceNode {
			merged = append(merged, r.entries(value, what)...)
		} else {
			for _, item := range value.Content {
				merged = append(merged, r.entries(resolve(item), what)...)
			}
		}
	}
	for _, e := range merged {
		if r.spend(n) && !given[e.key.Value] {
			own, given[e.key.Value] = append(own, e), true
		}
	}
	return own
}

// spend counts one entry, and reports whether the manifest is still within its limit.
func (r *reader) spend(at *yaml.Node) bool {
	if r.budget--; r.budget == -1 {
		r.errorf(at, "", "the manifest is over the limit of %d entries", maxEntries)
	}
	return r.budget >= 0
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// settings returns the values of a map whose keys must be among known.
func (r *reader) settings(of entry, known ...string) map[string]*yaml.Node {
	values := map[string]*yaml.Node{}
	for _, e := range r.entries(of.value, of.key.Value) {
		switch name := e.key.Value; {
		case !slices.Contains(known, name):
			fix := spell.Hint(name, known)
			if fix == "" {
				fix = "its settings are " + strings.Join(known, ", ")
			}
			r.errorf(e.key, fix, "%s has no setting %q", of.key.Value, name)
		case values[name] != nil:
			r.errorf(e.key, "", "%q is given twice", name)
		case e.value.Tag != "!!null":
			values[name] = e.value
		}
	}
	return values
}

func (r *reader) text(n *yaml.Node) Text {
	if n == nil {
		return Text{Pos: r.pos(n)}
	}
	if n.Kind != yaml.ScalarNode {
		r.errorf(n, "put it in quotes", "this must be one value, not a list or a map")
	}
	return Text{strings.TrimSpace(n.Value), r.pos(n)}
}

// literal returns a value as the text of a port.
func (r *reader) literal(n *yaml.Node) string {
	if n == nil || n.Kind == yaml.ScalarNode {
		return r.text(n).Value
	}
	if n.Kind == yaml.MappingNode && len(n.Content) == 2 && n.Content[1].Tag == "!!null" {
		return "{" + n.Content[0].Value + "}" // a key, written without quotes
	}
	flow := *n
	flow.Style, flow.Anchor = yaml.FlowStyle, ""
	text, err := yaml.Marshal(&flow)
	if err != nil {
		r.errorf(n, "", "%v", err)
	}
	return strings.TrimSpace(string(text))
}

// choice reports whether n is the second of two words. The first is the default.
func (r *reader) choice(n *yaml.Node, first, second string) bool {
	word := strings.ToLower(r.text(n).Value)
	if n != nil && word != first && word != second {
		r.errorf(n, "", "%q is neither %s nor %s", n.Value, first, second)
	}
	return word == second
}

func (r *reader) flag(n *yaml.Node) (set bool) {
	if n != nil && n.Decode(&set) != nil {
		return r.choice(n, "false", "true")
	}
	return set
}
