package bt

import (
	"bt_executor/bt/blackboard"
	"bt_executor/bt/model"
	"bt_executor/bt/value"
)

const autoremapAttr = "_autoremap"

// instance identifies a named subtree, whose path must be unique.
type instance struct {
	in   *scope
	name string
}

func subtreeSpec() *Spec {
	return &Spec{
		ID: "SubTree", Kind: KindSubTree,
		Doc: "Runs another tree on a blackboard of its own. Each attribute gives one of its keys a literal, or remaps it to a {key} of this tree.",
		Ports: []Port{{
			Name: autoremapAttr, Type: value.BoolType, Default: "false",
			Doc: "Share every key that does not start with _ under the same name.",
		}},
		New: func(*Config) (Behavior, error) { return passThrough{}, nil },
	}
}

type passThrough struct{}

func (passThrough) Tick(n *Node) (Status, error) { return n.Child().Tick(), nil }

// enterSubtree returns the root of the tree that n runs, and its scope.
func (b *builder) enterSubtree(n *Node) ([]*model.Node, *scope) {
	e := n.element
	target := b.doc.ByID[e.Subtree]
	if target == nil || target.Root == nil {
		b.errorf(e.Pos, "unknown-subtree", b.hint(e.Subtree, b.treeIDs), "there is no tree %q", e.Subtree)
		n.behavior = TickFunc(broken)
		return nil, nil
	}
	if e.Name != "" && !e.V3 {
		if first := b.instances[instance{n.scope, e.Name}]; first != nil {
			b.errorf(e.Pos, "duplicate-subtree-name", "rename one, or leave the name out",
				"the subtree at %v is also named %q", first.Pos(), e.Name)
		}
		b.instances[instance{n.scope, e.Name}] = n
	}
	board := n.scope.board
	if !e.SharedBlackboard {
		board = b.subtreeBoard(e, board)
	}
	return []*model.Node{target.Root}, &scope{board: board, owner: n}
}

func (b *builder) flag(e *model.Node, name string) bool {
	a, ok := e.Attr(name)
	if !ok {
		return false
	}
	set, err := value.ParseBool(a.Value)
	if err != nil {
		b.errorf(a.Pos, "bad-literal", "", "%s: %v", name, err)
	}
	return set
}

func (b *builder) subtreeBoard(e *model.Node, parent *blackboard.Board) *blackboard.Board {
	board := blackboard.New(parent)
	give := func(name, text string) {
		if key, ok := KeyOf(name, text); ok && text != "=" {
			board.Remap(name, key)
		} else if e.V3 {
			_ = board.Set(name, text) // a new entry refuses nothing
		} else {
			board.SetLiteral(name, text)
		}
	}
	for _, a := range e.Attrs {
		if IsPortName(a.Name) {
			give(a.Name, a.Value)
		}
	}
	if b.flag(e, autoremapAttr) {
		board.Autoremap()
	} else if declared := b.doc.Declared[e.Subtree]; declared != nil && !e.V3 {
		for _, port := range declared.Ports {
			if _, given := e.Attr(port.Name); given {
				continue
			}
			if port.Default == "" {
				b.errorf(e.Pos, "missing-port", "remap it, or give it a default in the TreeNodesModel",
					"the subtree %q needs its port %q", e.Subtree, port.Name)
			}
			give(port.Name, port.Default)
		}
	}
	return board
}
