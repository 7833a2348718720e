package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/bt/model"
	"bt_executor/bt/value"
	"bt_executor/internal/spell"
)

const (
	// maxHints bounds the searches for a nearest name.
	maxHints = 100
	// maxSeparateInputs is how many keys from outside get a finding each. More share one.
	maxSeparateInputs = 3
)

// keys is what one tree writes.
type keys struct {
	*checker
	tree    *bt.Tree
	written map[*blackboard.Entry]bool
	names   map[*blackboard.Board][]string // of the written entries
	owners  map[string]*bt.Node            // a writer of each name, on any board
	hints   int
}

// checkKeys finds keys that are read but never written. Those of a tree that is
// not the main one, and those that it declares as ports, are taken for its inputs.
func (c *checker) checkKeys(tree *bt.Tree, declared *model.Declaration, main bool) {
	k := keys{checker: c, tree: tree, written: map[*blackboard.Entry]bool{}, names: map[*blackboard.Board][]string{}, owners: map[string]*bt.Node{}}
	k.gatherWrites()
	if declared != nil {
		for _, port := range declared.Ports {
			k.written[tree.Blackboard().Resolve(port.Name).Entry()] = true
		}
	}
	var inputs []bt.KeyUse
	judged := map[*blackboard.Entry]bool{}
	for _, use := range tree.KeyUses() {
		k.checkLiteral(use)
		entry := use.Ref.Source()
		if !use.Read || use.Default || use.Attr.Name == "" || judged[entry] || k.written[use.Ref.Entry()] {
			continue
		}
		if judged[entry] = true; k.hasValue(entry) {
			continue
		}
		if fix := k.fixFor(use); fix != "" {
			k.unwritten(use, fix)
		} else if main {
			inputs = append(inputs, use)
		}
	}
	k.reportInputs(inputs)
}

func (k *keys) gatherWrites() {
	write := func(n *bt.Node, entry *blackboard.Entry) {
		// Where a tree has no global board, "@key" is a key of its main tree.
		if root := k.tree.Blackboard(); entry.Board() == root.Parent() {
			entry = root.Resolve(entry.Key()).Entry()
		}
		if !k.written[entry] {
			k.written[entry], k.owners[entry.Key()] = true, n
			k.names[entry.Board()] = append(k.names[entry.Board()], entry.Key())
		}
	}
	for _, use := range k.tree.KeyUses() {
		// A script's "=" writes only a key that exists.
		if use.Write && (!use.Read || use.Ref.Exists()) {
			write(use.Node, use.Ref.Entry())
		}
	}
	for _, n := range k.tree.Nodes() {
		if k.isUnknown(n) {
			for _, a := range n.Element().Attrs {
				if a.Value != "" { // it may name a key without braces
					k.written[n.Blackboard().Resolve(a.Value).Entry()] = true
				}
			}
		}
	}
}

func (k *keys) hasValue(entry *blackboard.Entry) bool {
	root := k.tree.Blackboard()
	return k.written[entry] || entry.Board() == root.Parent() ||
		!entry.Board().Get(entry.Key()).IsEmpty() ||
		entry.Board() == root && k.Supplied != nil && k.Supplied(k.tree, entry.Key())
}

// fixFor returns the fix for a key that is plainly a mistake, or "" if it may come from outside.
func (k *keys) fixFor(use bt.KeyUse) string {
	entry := use.Ref.Source()
	key := entry.Key()
	if use.Attr.Name == "output_key" && k.builtinID(use.Node) == "SetBlackboard" {
		return fmt.Sprintf(`to write to it, leave out the braces: output_key="%s"`, key)
	}
	if writer := k.owners[key]; writer != nil {
		return fmt.Sprintf(`%s writes it on another blackboard: add %s="{%[2]s}" to the <SubTree> between them`, at(writer, use.Attr.Pos), key)
	}
	if k.hints++; k.hints <= maxHints {
		// Related keys often share a long stem, so only a small difference is a slip.
		if near := spell.Nearest(key, k.names[entry.Board()]); near != "" && levenshtein.ComputeDistance(strings.ToLower(key), strings.ToLower(near)) <= 2 {
			return fmt.Sprintf("did you mean %q?", near)
		}
	}
	switch {
	case use.Write:
		return "create it with :="
	case entry.Board() != k.tree.Blackboard():
		return fmt.Sprintf(`give it to the subtree, as in <SubTree %s="{%[1]s}">`, key)
	}
	return ""
}

func (k *keys) unwritten(use bt.KeyUse, fix string) {
	k.warn(use.Attr.Pos, "unwritten-key", fix, "key %q is read but never written", use.Ref.Source().Key())
}

func (k *keys) reportInputs(uses []bt.KeyUse) {
	var names []string
	for _, use := range uses {
		name := use.Ref.Source().Key()
		if names = append(names, name); len(uses) <= maxSeparateInputs {
			k.unwritten(use, fmt.Sprintf("write it first, or supply it with --set %s=VALUE", name))
		}
	}
	if len(uses) > maxSeparateInputs {
		slices.Sort(names)
		k.warn(uses[0].Attr.Pos, "unwritten-key", "write them first, or supply each with --set KEY=VALUE",
			"%d keys are read but never written: %s", len(names), strings.Join(names, ", "))
	}
}

// checkLiteral finds text that reaches a typed port through a key, from a
// <SubTree> or a SetBlackboard, and that the port cannot read.
func (k *keys) checkLiteral(use bt.KeyUse) {
	var typ *value.Type
	var given value.Value
	pos := use.Attr.Pos
	switch {
	case use.Read && use.Port != nil && !k.written[use.Ref.Entry()]:
		typ, given = use.Port.Type, use.Ref.Peek()
	case use.Write && k.builtinID(use.Node) == "SetBlackboard":
		a, ok := use.Node.Element().Attr("value")
		if _, keyed := bt.KeyOf(a.Name, a.Value); ok && !keyed {
			typ, given, pos = use.Ref.Entry().Type(), value.String(a.Value), a.Pos
		}
	}
	if typ == nil || typ.IsEnum() || given.IsEmpty() {
		return
	}
	if _, err := typ.Coerce(given); err != nil {
		k.warn(pos, "type-clash", "correct the value, or use another key", "key %q is given a value that its port cannot read: %v", use.Key, err)
	}
}
