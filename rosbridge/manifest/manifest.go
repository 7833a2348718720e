// Package manifest reads the YAML files that turn an action or a service into a
// named node. Package nodes makes the nodes.
package manifest

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"bt_executor/bt/model"
	"bt_executor/internal/textfile"
	"bt_executor/internal/yamlfile"
	"bt_executor/msgs"
)

// MaxSize bounds a manifest file, in bytes.
const MaxSize = 4 << 20

// Text is a value of a manifest, with its place.
type Text struct {
	Value string
	Pos   model.Pos
}

// Definition is one node of a manifest.
type Definition struct {
	ID  Text
	Doc string
	// Type is that of the action or, if IsService, of the service.
	Type      Text
	IsService bool
	// Server is the default name of the action or service.
	Server      string
	IsCondition bool
	// Fixed holds the fields of the goal or request that no port sets. It may be nil.
	Fixed    *yaml.Node
	FixedPos model.Pos
	Ports    []Port
	// Success is a script that the result or response must pass.
	Success Text
	// Lenient leaves a field at its default when its port's key has no value.
	Lenient bool
	// Resend replaces a running goal, without cancelling it, when an input changes.
	Resend bool
	// Wait waits briefly for a service's response within the tick that asks.
	Wait bool
}

// Port is one port of a definition.
type Port struct {
	Name Text
	// Field is such as "goal.a.b". A port with none has a Type instead, and sets nothing.
	Field, Type  Text
	IsOutput     bool
	Default, Doc string
	Required     bool
}

// Load reads a manifest file, and returns what it defines for a distribution.
func Load(path string, distro msgs.Distro) ([]Definition, model.Problems) {
	data, err := textfile.Read(path, MaxSize)
	if err != nil {
		return nil, model.Problems{{Pos: model.Pos{File: path, Line: 1, Col: 1}, Code: "bad-manifest", Message: err.Error()}}
	}
	return Parse(path, data, distro)
}

// Parse is Load for text in UTF-8. It leaves out the definitions that have problems.
func Parse(name string, data []byte, distro msgs.Distro) ([]Definition, model.Problems) {
	r := &reader{file: name, distro: distro}
	roots, err := yamlfile.Documents(data)
	r.failed(err)
	var definitions []Definition
	defined := map[string]model.Pos{}
	for _, root := range roots {
		for _, e := range r.entries(root, "a manifest") {
			if e.Key.Value == "" || e.Key.Value[0] == '.' {
				continue // it only holds anchors
			}
			before := len(r.problems)
			d, applies := r.definition(e)
			if first, twice := defined[d.ID.Value]; applies && twice {
				r.errorf(e.Key, "", "%s is already defined at %v", d.ID.Value, first)
			}
			if applies && !r.broken && len(r.problems) == before {
				definitions, defined[d.ID.Value] = append(definitions, d), d.ID.Pos
			}
		}
	}
	return definitions, r.problems
}

func (r *reader) definition(e yamlfile.Entry) (d Definition, applies bool) {
	s := r.settings(e, "action", "service", "server", "kind", "doc", "distros", "goal", "request", "ports",
		"success", "unset", "resend", "wait")
	d = Definition{
		ID: r.text(e.Key), Doc: r.text(s["doc"]).Value, Server: r.text(s["server"]).Value, Success: r.text(s["success"]),
		Type: r.text(s["action"]), Fixed: s["goal"], IsService: s["service"] != nil,
		IsCondition: r.choice(s["kind"], "action", "condition"),
		Lenient:     r.choice(s["unset"], "fail", "default"),
		Resend:      r.flag(s["resend"]), Wait: r.flag(s["wait"]),
	}
	kind, misplaced := "an action", []string{"request", "wait"}
	if d.IsService {
		d.Type, d.Fixed = r.text(s["service"]), s["request"]
		kind, misplaced = "a service", []string{"action", "goal", "resend"}
	}
	for _, key := range misplaced {
		if s[key] != nil {
			r.errorf(s[key], "", "%s is %s, which takes no %q", d.ID.Value, kind, key)
		}
	}
	if d.Type.Value == "" {
		r.errorf(e.Key, "add action: pkg/action/Type or service: pkg/srv/Type", "%s names no type", d.ID.Value)
	}
	d.FixedPos = r.pos(d.Fixed)
	for _, e := range r.entries(s["ports"], "ports") {
		p, applies := r.port(e)
		if applies && slices.ContainsFunc(d.Ports, func(other Port) bool { return other.Name.Value == p.Name.Value }) {
			r.errorf(e.Key, "", "the port %q is defined twice", p.Name.Value)
		} else if applies {
			d.Ports = append(d.Ports, p)
		}
	}
	return d, r.applies(s["distros"])
}

func (r *reader) port(e yamlfile.Entry) (p Port, applies bool) {
	p.Name = r.text(e.Key)
	if e.Value.Kind == yaml.ScalarNode {
		p.Field = r.text(e.Value)
		return p, true
	}
	s := r.settings(e, "field", "type", "direction", "default", "doc", "required", "distros")
	p.Field, p.Type, p.Doc = r.text(s["field"]), r.text(s["type"]), r.text(s["doc"]).Value
	p.Default, p.Required = r.literal(s["default"]), r.flag(s["required"])
	p.IsOutput = r.choice(s["direction"], "input", "output")
	if s["field"] != nil && (s["type"] != nil || s["direction"] != nil) {
		r.errorf(e.Key, "leave them out", "the field of the port %q decides its type and direction", p.Name.Value)
	}
	return p, r.applies(s["distros"])
}

func (r *reader) applies(distros *yaml.Node) bool {
	if distros == nil {
		return true
	}
	names, found := distros.Content, false
	if distros.Kind == yaml.ScalarNode {
		names = []*yaml.Node{distros}
	}
	for _, name := range names {
		d, err := msgs.ParseDistro(r.text(name).Value)
		if err != nil {
			r.errorf(name, "", "%v", err)
		}
		found = found || d == r.distro
	}
	return found
}
