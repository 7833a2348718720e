package manifest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"bt_executor/bt/model"
	"bt_executor/internal/spell"
	"bt_executor/internal/yamlfile"
	"bt_executor/msgs"
)

// reader walks YAML nodes and collects what is wrong with them. A nil node is a setting left out.
type reader struct {
	file     string
	distro   msgs.Distro
	walker   yamlfile.Walker
	broken   bool
	problems model.Problems
}

func (r *reader) pos(n *yaml.Node) model.Pos {
	if n == nil {
		return model.Pos{File: r.file, Line: 1, Col: 1}
	}
	return model.Pos{File: r.file, Line: n.Line, Col: n.Column}
}

func (r *reader) errorf(n *yaml.Node, fix, format string, args ...any) {
	if !r.broken {
		r.problems = append(r.problems, model.Problem{Pos: r.pos(n), Code: "bad-manifest", Message: fmt.Sprintf(format, args...), Fix: fix})
	}
}

// failed reports a fault in the YAML, after which nothing more is read.
func (r *reader) failed(err error) {
	if e, ok := errors.AsType[*yamlfile.Error](err); ok {
		r.errorf(&yaml.Node{Line: e.Line, Column: 1}, "", "%s", e.Message)
		r.broken = true
	}
}

func (r *reader) entries(n *yaml.Node, what string) []yamlfile.Entry {
	if n == nil || n.Tag == "!!null" || r.broken {
		return nil
	}
	if n.Kind != yaml.MappingNode {
		r.errorf(n, "write each entry as name: value", "%s must be a map", what)
		return nil
	}
	entries, err := r.walker.Entries(n)
	r.failed(err)
	return entries
}

// settings returns the values of a map whose keys must be among known.
func (r *reader) settings(of yamlfile.Entry, known ...string) map[string]*yaml.Node {
	values := map[string]*yaml.Node{}
	for _, e := range r.entries(of.Value, of.Key.Value) {
		switch name := e.Key.Value; {
		case !slices.Contains(known, name):
			fix := spell.Hint(name, known)
			if fix == "" {
				fix = "its settings are " + strings.Join(known, ", ")
			}
			r.errorf(e.Key, fix, "%s has no setting %q", of.Key.Value, name)
		case values[name] != nil:
			r.errorf(e.Key, "", "%q is given twice", name)
		case e.Value.Tag != "!!null":
			values[name] = e.Value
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
