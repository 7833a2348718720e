// Package yamlfile walks the YAML files that users write, with the place of every value.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"
)

// MaxEntries bounds the entries of a file, with its aliases expanded.
const MaxEntries = 100_000

// Error is a fault in a file's YAML.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Documents returns the root of each document in text. It refuses slips that are
// valid YAML, such as curly quotes, as it does bad syntax: with an [*Error].
func Documents(text []byte) (roots []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, syntaxError(text, err)
		}
		if slip := findSlip(&document); slip != nil {
			return nil, slip
		}
		roots = append(roots, document.Content...)
	}
}

// Entry is a key of a map with its value, which is never an alias.
type Entry struct{ Key, Value *yaml.Node }

// Walker reads the maps of one file, and counts their entries against [MaxEntries].
type Walker struct{ entries int }

// Entries lists a map in order, followed by what its merge keys add. Its error is an [*Error].
func (w *Walker) Entries(mapping *yaml.Node) ([]Entry, error) {
	var own, merged []Entry
	given := map[string]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := pair[0], resolve(pair[1])
		if w.entries++; w.entries > MaxEntries {
			return nil, &Error{key.Line, fmt.Sprintf("the file is over the limit of %d entries", MaxEntries)}
		}
		if key.Tag != "!!merge" {
			own, given[key.Value] = append(own, Entry{key, value}), true
			continue
		}
		more, err := w.merge(value)
		if err != nil {
			return nil, err
		}
		merged = append(merged, more...)
		w.entries += len(more)
	}
	for _, e := range merged {
		if !given[e.Key.Value] {
			own, given[e.Key.Value] = append(own, e), true
		}
	}
	return own, nil
}

func (w *Walker) merge(value *yaml.Node) (merged []Entry, err error) {
	sources := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		sources = value.Content
	}
	for _, source := range sources {
		if w.entries++; resolve(source).Kind != yaml.MappingNode {
			return nil, &Error{source.Line, "<< merges maps only"}
		}
		more, err := w.Entries(resolve(source))
		if err != nil {
			return nil, err
		}
		merged = append(merged, more...)
	}
	return merged, nil
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}
