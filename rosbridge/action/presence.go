package action

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"bt_executor/rosbridge/transport"
)

const (
	// graceTime is how long a server may be off the graph before its goals fail.
	graceTime = time.Second
	// A middleware need not report a match as a change of the graph, so an absent
	// server that is wanted is also polled for.
	firstPoll, slowestPoll = 2 * time.Millisecond, 250 * time.Millisecond
)

// presence is what a client knows of its server.
type presence struct {
	stale       bool // the graph has changed since the last look
	ready       bool
	unreachable error            // why a server that is present can never answer
	servers     []transport.Peer // status publishers, as last seen
	restarts    int
	clearing    int       // waits for the stop of goals that had been out of reach; new goals wait too
	heard       time.Time // when the server last gave a sign of life
	grace, poll alarm
}

// graphChanged looks at the graph now if a goal depends on it, and otherwise before the next goal.
func (c *Client) graphChanged() {
	c.mu.Lock()
	defer c.unlock()
	c.stale = true
	if !c.closed && (c.goals.Len() > 0 || c.owner.undiscovered.Load()) {
		c.refresh()
	}
}

func (c *Client) refresh() {
	wasReady := c.ready
	c.stale = false
	if wasReady && len(c.servers) > 0 && c.status.Matched() > 0 && slices.Equal(c.servers, c.publishers()) {
		return // most changes of the graph are about others, and a full look costs far more
	}
	c.ready, c.unreachable = c.matched()
	restarted := c.ready && c.noteServers()
	switch {
	case c.ready && (restarted || !wasReady):
		c.serverArrived()
	case !c.ready && wasReady:
		c.grace.set(graceTime)
	}
	if c.unreachable != nil {
		c.each(func(g *Goal) {
			if g.State() == Queued {
				g.fail(NoServer, c.absence(0))
			}
		})
	}
}

func (c *Client) matched() (bool, error) {
	for _, l := range [...]*lane{&c.goalLane, &c.cancelLane, &c.resultLane} {
		if ready, err := l.Ready(); !ready {
			return false, err
		}
	}
	return c.status.Matched() > 0 && c.feedback.Matched() > 0, nil
}

// publishers identifies the action's servers. A killed server stays on the graph
// for seconds, and for good if it respawns: only its publisher's identity tells.
func (c *Client) publishers() []transport.Peer {
	servers, _ := c.owner.transport.Publishers(c.name + statusSuffix) // an error lists none, which proves nothing
	return servers
}

// noteServers reports whether a server has followed the one that was known.
func (c *Client) noteServers() bool {
	known, servers := c.servers, c.publishers()
	if len(servers) == 0 {
		return false
	}
	c.servers = servers
	isNew := func(s transport.Peer) bool {
		return !slices.ContainsFunc(known, func(k transport.Peer) bool { return k.GID == s.GID })
	}
	if len(known) == 0 || !slices.ContainsFunc(servers, isNew) {
		return false
	}
	c.restarts++
	return true
}

// serverArrived starts over with a server that may have missed anything.
func (c *Client) serverArrived() {
	if c.heard.IsZero() && c.poll.period > 0 {
		c.owner.lastFound.Store(new(c.owner.clock.Now()))
	}
	c.heard = c.owner.clock.Now()
	c.grace.stop()
	c.poll.stop()
	c.poll.period = 0
	c.goalLane.reset()
	c.cancelLane.reset()
	c.resultLane.reset()
	var found []*Goal
	c.each(func(g *Goal) {
		if g.State() == Unreachable {
			found = append(found, g)
		}
		g.serverArrived()
	})
	if len(found) > 0 {
		c.clearing++
		c.later = append(c.later, func() { Await(found, c.cleared) })
	}
	if c.owner.undiscovered.Swap(false) {
		c.later = append(c.later, c.owner.discoveryBegan)
	}
}

func (c *Client) cleared([]Unconfirmed) {
	c.mu.Lock()
	defer c.unlock()
	c.clearing--
}

func (c *Client) serverLost() {
	// The warnings come before whatever the failures set off.
	c.each(func(g *Goal) {
		if g.State().live() {
			c.later = append(c.later, func() {
				c.owner.log.Warn("action server is gone; its goal will be canceled if it comes back",
					zap.String("action", c.name), zap.Stringer("goal", g.id))
			})
		}
	})
	c.each((*Goal).serverLost)
}

func (c *Client) pollWhileAbsent() {
	if !c.ready && c.goals.Len() > 0 && !c.poll.armed() {
		c.poll.period = max(c.poll.period, firstPoll/2)
		c.poll.backOff(slowestPoll)
	}
}

// absence says why no server could be reached.
func (c *Client) absence(waited time.Duration) string {
	if c.unreachable != nil {
		return fmt.Sprintf("the server of %s cannot be reached: %v", c.name, c.unreachable)
	}
	want := c.wire.endpoints(c.name).sendGoal
	served, _ := c.owner.transport.ServiceTypes(want.Name)
	if len(served) > 0 && !slices.Contains(served, want.Type) {
		return fmt.Sprintf("%s is served as %s, not as %s", c.name, strings.TrimSuffix(served[0], sendGoalType), c.wire.action.Name)
	}
	return fmt.Sprintf("no server for %s appeared within %v", c.name, waited)
}
