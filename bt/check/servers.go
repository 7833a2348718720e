package check

import (
	"slices"
	"strings"

	"bt_executor/bt"
)

// oneGoalTypes begin the types of the actions whose usual servers drop or refuse a goal when they have another.
var oneGoalTypes = []string{"nav2_msgs/", "opennav_", "control_msgs/", "moveit_msgs/"}

// checkServers lists the tree's servers, and finds nodes that run side by side and send to the same one.
func (c *checker) checkServers(tree *bt.Tree) {
	type clash struct {
		parallel *bt.Node
		server   string
	}
	latest, clashes := map[string]*bt.Node{}, map[clash]bool{}
	for _, n := range tree.Nodes() {
		client, ok := n.Behavior().(Client)
		if !ok {
			continue
		}
		name, typ, sendsGoals := client.Server()
		if name == "" {
			continue
		}
		if server := (Server{Name: name, Type: typ}); !c.servers[server] {
			c.servers[server] = true
			c.Servers = append(c.Servers, Server{name, typ, n.Pos()})
		}
		if !sendsGoals || !slices.ContainsFunc(oneGoalTypes, func(prefix string) bool { return strings.HasPrefix(typ, prefix) }) {
			continue
		}
		// If any two senders meet at a node, so do two that follow each other in document order.
		if other := latest[name]; other != nil {
			if fork := commonAncestor(other, n); fork.Spec().Concurrent && !clashes[clash{fork, name}] {
				clashes[clash{fork, name}] = true
				c.warn(n.Pos(), "shared-server", "give each its own server, or run them in a Sequence",
					"%v and %s run side by side and both send to the same server %s, which takes one goal at a time", n, at(other, n.Pos()), name)
			}
		}
		latest[name] = n
	}
}

func commonAncestor(earlier, later *bt.Node) *bt.Node {
	for later.UID() > earlier.UID() {
		later = later.Parent()
	}
	return later
}
