package bt

import "slices"

// Observer is told of each change of a node's status, on the goroutine that
// ticks the tree. It must be quick. A node with children goes to Running before
// they are ticked, and a skipped node shows as Skipped until it is reset.
type Observer func(n *Node, from, to Status)

// Observe adds an observer, and returns the function that removes it.
func (t *Tree) Observe(o Observer) (remove func()) {
	t.setObservers(append(slices.Clip(t.observers), &o))
	return func() {
		t.setObservers(slices.DeleteFunc(slices.Clone(t.observers), func(p *Observer) bool { return p == &o }))
	}
}

func (t *Tree) setObservers(observers []*Observer) {
	t.observers = observers
	observed := len(observers) > 0
	for _, n := range t.nodes {
		if n.observed != observed {
			n.observed, n.shown = observed, n.status
			n.chooseRoute()
		}
	}
}

func (n *Node) show(status Status) {
	if n.observed && n.shown != status {
		n.notify(status)
	}
}

func (n *Node) notify(status Status) {
	from := n.shown
	n.shown = status
	for _, o := range n.tree.observers {
		(*o)(n, from, status)
	}
}
