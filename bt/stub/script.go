package stub

import (
	"fmt"
	"slices"
	"strings"

	"bt_executor/bt"
	"bt_executor/bt/model"
	"bt_executor/internal/spell"
)

// returning returns the spec of a leaf that gives one of results on each tick,
// and then keeps giving the last. Each node has its own place in the list.
func returning(results ...bt.Status) *bt.Spec {
	return bt.Action("Stub", "Stands in for another node.", scripted{left: results})
}

type scripted struct{ left []bt.Status }

func (*scripted) standsIn()     {}
func (*scripted) Halt(*bt.Node) {}

func (s *scripted) Tick(n *bt.Node) (bt.Status, error) {
	result := s.left[0]
	if len(s.left) > 1 {
		s.left = s.left[1:]
	}
	if result == bt.Failure {
		return n.Fail("its stub is scripted to fail")
	}
	return result, nil
}

// Script adds a substitution to opts for each rule, which is written as in
// "Name=RUNNING,FAILURE". The name is that of a node, a node type or a subtree of
// doc, known or not, or a pattern as in [bt.Substitution].
func Script(doc *model.Document, opts *bt.Options, rules ...string) error {
	for _, rule := range rules {
		at := strings.LastIndex(rule, "=")
		if at < 1 {
			return fmt.Errorf("stub %q is not of the form Name=RUNNING,FAILURE", rule)
		}
		name := strings.TrimSpace(rule[:at])
		if known := names(doc); !strings.ContainsAny(name, "*?/:") && !slices.Contains(known, name) {
			return fmt.Errorf("stub %q: no node or subtree is called %q%s", rule, name, spell.Suffix(name, known))
		}
		var results []bt.Status
		for word := range strings.SplitSeq(rule[at+1:], ",") {
			var result bt.Status
			if err := result.UnmarshalText([]byte(strings.ToUpper(strings.TrimSpace(word)))); err != nil || result == bt.Idle {
				return fmt.Errorf("stub %q: %q is not SUCCESS, FAILURE, RUNNING or SKIPPED", rule, word)
			}
			results = append(results, result)
		}
		opts.Substitutions = append(opts.Substitutions, bt.Substitution{Match: name, With: returning(results...)})
	}
	return nil
}

func names(doc *model.Document) (all []string) {
	for _, tree := range doc.Trees {
		for e := range tree.Root.All() {
			all = append(all, e.Type, e.Name, e.Subtree)
		}
	}
	return all
}
