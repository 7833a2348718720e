package bt

import "fmt"

func branchSpecs() []*Spec {
	return []*Spec{
		Control("IfThenElse", "Runs its second child if the first succeeds, and otherwise its third, if it has one.", ifThenElse{}),
		Control("WhileDoElse", "An IfThenElse that ticks its first child on every tick, and changes branch when its result does.", whileDoElse{}),
	}
}

// miscount is a wrong number of children that BehaviorTree.CPP loads, and
// refuses only when the node is ticked.
type miscount struct{ err error }

func (m *miscount) check(c *Config, fewest, most int, want string) {
	e := c.node.element
	if count := len(e.Children); count < fewest || count > most {
		m.err = fmt.Errorf("needs %s, and has %d", want, count)
		c.Warnf("", "child-count", "%s %v; it will be an error to tick it", e.Type, m.err)
	}
}

// branching is a node whose first child chooses between the others.
type branching struct{ miscount }

func (b *branching) Init(c *Config) error {
	b.check(c, 2, 3, "two or three children")
	return nil
}

// choose ticks the condition. It returns the branch to take, or else nil and
// the node's result.
func (*branching) choose(n *Node) (*Node, Status) {
	switch status := n.children[0].Tick(); {
	case status == Success:
		return n.children[1], status
	case status == Failure && len(n.children) == 3:
		return n.children[2], status
	default:
		return nil, status
	}
}

type ifThenElse struct {
	branching
	branch *Node
}

func (b *ifThenElse) Tick(n *Node) (Status, error) {
	if b.err != nil {
		return Failure, b.err
	}
	if n.status != Running || b.branch == nil {
		var status Status
		if b.branch, status = b.choose(n); b.branch == nil {
			return status, nil
		}
	}
	return b.branch.Tick(), nil
}

type whileDoElse struct{ branching }

func (b *whileDoElse) Tick(n *Node) (Status, error) {
	if b.err != nil {
		return Failure, b.err
	}
	branch, status := b.choose(n)
	if branch == nil {
		return status, nil
	}
	for _, other := range n.children {
		if other != branch {
			other.Reset()
		}
	}
	return branch.Tick(), nil
}
