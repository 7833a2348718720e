package rosargs

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"bt_executor/internal/spell"
	"bt_executor/internal/textfile"
	"bt_executor/internal/yamlfile"
	"bt_executor/rosbridge/param"
	"bt_executor/rosbridge/transport"
)

const (
	maxFileBytes = 16 << 20
	maxFileDepth = 64
	paramsKey    = "ros__parameters"
)

// setting is a value for the nodes whose full name matches a pattern.
type setting struct {
	param.Override
	pattern string
	file    string
}

func (a *Args) addParam(text string) error {
	node, name, value, err := cutAssignment(text)
	if err == nil {
		err = yamlfile.CheckPlain(value)
	}
	if err != nil {
		return err
	}
	a.settings = append(a.settings, setting{
		pattern:  path.Join("/**", node),
		Override: param.Override{Name: name, Value: param.Parse(value), Text: value, Source: "-p " + text},
	})
	return nil
}

// Overrides returns the parameter values given for a node, in the order given.
func (a Args) Overrides(id transport.Identity) []param.Override {
	var overrides []param.Override
	for _, s := range a.settings {
		if s.isFor(id) {
			overrides = append(overrides, s.Override)
		}
	}
	return overrides
}

// IdleFiles returns a warning for each parameter file that has nothing for the
// node, which is what a forgotten namespace looks like.
func (a Args) IdleFiles(id transport.Identity) []string {
	var warnings []string
	for _, file := range a.files {
		if !slices.ContainsFunc(a.settings, func(s setting) bool { return s.file == file && s.isFor(id) }) {
			warnings = append(warnings, fmt.Sprintf("%s has no parameters for node %s; to suit any namespace, put them under \"/**/%s:\"",
				file, FullName(id), id.Name))
		}
	}
	return warnings
}

func (s setting) isFor(id transport.Identity) bool {
	return matches(strings.Split(s.pattern, "/"), strings.Split(FullName(id), "/"))
}

// matches reports whether a name fits a pattern in which * stands for one part
// and ** for any number.
func matches(pattern, name []string) bool {
	if len(pattern) == 0 {
		return len(name) == 0
	}
	if pattern[0] == "**" {
		return matches(pattern[1:], name) || len(name) > 0 && matches(pattern, name[1:])
	}
	return len(name) > 0 && (pattern[0] == "*" || pattern[0] == name[0]) && matches(pattern[1:], name[1:])
}

func (a *Args) addFile(file string) error {
	text, err := textfile.Read(file, maxFileBytes)
	if err != nil {
		return err
	}
	roots, err := yamlfile.Documents(text)
	if err != nil {
		return err
	}
	reader := fileReader{file: file}
	for _, root := range roots {
		if err := reader.nodes(root, "/"); err != nil {
			return err
		}
	}
	a.files = append(a.files, file)
	a.settings = append(a.settings, reader.settings...)
	return nil
}

type fileReader struct {
	file     string
	settings []setting
	walker   yamlfile.Walker
	depth    int
}

// nodes reads the levels above ros__parameters, whose keys spell a node's name.
func (r *fileReader) nodes(mapping *yaml.Node, pattern string) error {
	if isBlank(mapping) {
		return nil
	}
	if mapping.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: a value must be under a node's name and then %q", mapping.Line, paramsKey+":")
	}
	return r.each(mapping, func(key, value *yaml.Node) error {
		switch {
		case key.Value == paramsKey && pattern == "/":
			return fmt.Errorf("line %d: %s must be under a node's name, or under \"/**:\" for any node", key.Line, paramsKey)
		case key.Value == paramsKey:
			return r.parameters(value, pattern, "")
		case spell.Nearest(key.Value, []string{paramsKey}) != "":
			return fmt.Errorf("line %d: %q should be %q, with two underscores", key.Line, key.Value, paramsKey)
		}
		return r.nodes(value, path.Join(pattern, key.Value))
	})
}

// parameters reads the levels below ros__parameters, whose keys spell a parameter's name.
func (r *fileReader) parameters(node *yaml.Node, pattern, name string) error {
	switch {
	case isBlank(node):
		return nil
	case node.Kind == yaml.MappingNode:
		return r.each(node, func(key, value *yaml.Node) error {
			return r.parameters(value, pattern, strings.TrimPrefix(name+"."+key.Value, "."))
		})
	case name == "":
		return fmt.Errorf("line %d: %s holds \"name: value\" lines, with a space after the colon", node.Line, paramsKey)
	}
	value, err := param.FromYAML(node)
	if err != nil {
		return fmt.Errorf("line %d: %s: %w", node.Line, name, err)
	}
	r.settings = append(r.settings, setting{pattern: pattern, file: r.file, Override: param.Override{
		Name: name, Value: value, Text: node.Value,
		Source: fmt.Sprintf("%s:%d", r.file, node.Line), Shared: strings.HasSuffix(pattern, "*"),
	}})
	return nil
}

// each visits a mapping's entries, through aliases and merge keys.
func (r *fileReader) each(mapping *yaml.Node, visit func(key, value *yaml.Node) error) error {
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > maxFileDepth {
		return fmt.Errorf("line %d: over the limit of %d levels", mapping.Line, maxFileDepth)
	}
	entries, err := r.walker.Entries(mapping)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if err := visit(e.Key, e.Value); err != nil {
			return err
		}
	}
	return nil
}

func isBlank(node *yaml.Node) bool { return node.ShortTag() == "!!null" && node.Value == "" }
