package action

import (
	"fmt"
	"time"
)

// This file, goal_result.go and goal_cancel.go are the life of a goal on the
// client's side, and run with the client locked. Acknowledgement, status, feedback
// and result may come in any order, twice or never. Only cancel and result
// requests are ever repeated.

// watchTime is how long a goal that its server denies knowing is watched for a late start.
const watchTime = 10 * time.Minute

func (g *Goal) setState(s State) {
	g.state.Store(uint32(s))
	c := g.client
	if !s.live() {
		c.later = append(c.later, g.settled...)
		g.settled = nil
	}
	if r := g.record; r != nil && s == Ended {
		g.record = nil
		c.later = append(c.later, r.erase)
	}
}

// conclude gives the goal its outcome, unless it has one.
func (g *Goal) conclude(o Outcome) {
	if g.outcome.CompareAndSwap(nil, &o) && g.options.Done != nil {
		g.client.later = append(g.client.later, g.options.Done)
	}
}

// fail ends a goal that no server is running.
func (g *Goal) fail(kind Kind, reason string) {
	g.conclude(Outcome{Kind: kind, Reason: reason})
	g.setState(Ended)
	g.release()
}

// quiet stops all that the goal does of its own accord.
func (g *Goal) quiet() {
	g.wantsAsk, g.wantsCancel = false, false
	g.deadline.stop()
	g.askAgain.stop()
	g.repeats.stop()
}

// release takes the goal out of the client's hands.
func (g *Goal) release() {
	g.quiet()
	g.message = nil
	g.ack.drop()
	g.firstAsk.drop()
	g.lastAsk.drop()
	if c := g.client; g.place != nil {
		c.goalLane.took(g.ack.number)
		c.goals.Remove(g.place)
		delete(c.sent, g.id)
		g.place = nil
	}
}

// abandon gives up the goal because its client has closed. It stays in the journal.
func (g *Goal) abandon() {
	switch state := g.State(); {
	case state < Sent:
		g.fail(Withdrawn, fmt.Sprintf("the goal for %s was not sent: %v", g.client.name, errClosed))
	case state.live():
		g.conclude(Outcome{Kind: ServerLost, Reason: fmt.Sprintf("%s is no longer followed: %v", g.client.name, errClosed)})
		g.setState(Unreachable)
	case g.status.Terminal():
		g.finish(Outcome{})
	}
	g.release()
}

func (g *Goal) transmit() {
	c := g.client
	request, err := c.wire.goalRequest(g.id, g.message)
	if err == nil {
		g.record = c.owner.journal.write(entry{id: g.id, action: c.name, actionType: c.wire.action.Name})
		g.ack, err = c.goalLane.call(request, g.onAck)
	}
	if err != nil {
		g.fail(SendFailed, fmt.Sprintf("the goal for %s could not be sent: %v", c.name, err))
		return
	}
	g.message, g.restarts = nil, c.restarts
	c.sent[g.id] = g
	g.setState(Sent)
	g.deadline.set(g.options.AckTimeout)
	g.askAgain.set(askWhenSilent)
}

func (g *Goal) onAck(response []byte) {
	accepted, err := g.client.wire.accepted(response)
	switch {
	case err != nil || g.place == nil:
	case accepted:
		g.observe(StatusAccepted)
	case g.status == StatusUnknown:
		g.fail(Rejected, g.client.name+" rejected the goal")
	}
}

// observe takes in the server's word that the goal has reached status.
func (g *Goal) observe(status Status) {
	c, state := g.client, g.State()
	if g.status.Terminal() || !status.active() && !status.Terminal() {
		return
	}
	first := g.status == StatusUnknown
	g.status = max(g.status, status)
	c.goalLane.took(g.ack.number)
	switch {
	case status.Terminal():
		g.quiet()
		g.setState(Ended)
		g.awaitResult(first || state == Unreachable)
	case first || state == Ended:
		g.deadline.stop()
		g.run()
	}
}

// run follows a goal that has turned out to be running.
func (g *Goal) run() {
	c := g.client
	if g.State() == Ended {
		g.record = c.owner.journal.write(entry{id: g.id, action: c.name, actionType: c.wire.action.Name})
		g.stopAt = c.owner.clock.Now()
	}
	g.setState(Running)
	if !c.ready && !c.grace.armed() {
		c.grace.set(graceTime)
	}
	g.unknowns = 0
	g.firstAsk.drop() // it may have reached the server before the goal did
	g.askAgain.period = askWhenRunning / 2
	g.queueAsk()
	if !g.stopAt.IsZero() {
		g.pressCancel()
	}
}

// expire handles the end of whichever wait the goal is in.
func (g *Goal) expire() {
	c := g.client
	switch state := g.State(); {
	case state == Queued:
		g.expireQueued()
	case g.status.Terminal():
		g.finish(Outcome{Reason: ", but never sent its result"})
	case state == Sent && g.Outcome() == nil:
		g.conclude(Outcome{Kind: NoAck, Reason: fmt.Sprintf("%s did not acknowledge the goal within %v", c.name, g.options.AckTimeout)})
		c.goalLane.took(g.ack.number)
		g.cancel()
		g.deadline.set(watchTime)
	case state == Sent && !g.cancelAnswered:
		g.deadline.set(watchTime) // the server is stuck, and the goal may be in its queue
	default:
		g.setState(Ended)
		g.release()
	}
}

func (g *Goal) expireQueued() {
	c := g.client
	now, found := c.owner.clock.Now(), c.owner.lastFound.Load()
	patience := g.options.AckTimeout - now.Sub(c.heard)
	switch {
	case !c.ready && found != nil && now.Sub(*found) < g.options.ServerWait:
		g.deadline.set(g.options.ServerWait - now.Sub(*found))
	case !c.ready:
		g.fail(NoServer, c.absence(g.options.ServerWait))
	case c.clearing > 0:
		g.deadline.set(g.options.AckTimeout)
	case patience > 0:
		g.deadline.set(patience)
	default:
		g.fail(NoServer, fmt.Sprintf("the goal for %s was not sent: the server has answered nothing for %v", c.name, g.options.AckTimeout))
	}
}

// serverLost fails a goal whose server has left the graph. If that was a
// partition the goal is still running, so it is kept until a server is back.
func (g *Goal) serverLost() {
	c := g.client
	if g.status.Terminal() {
		g.finish(Outcome{Reason: ", but went away before it sent the result"})
	}
	if !g.State().live() {
		return
	}
	g.conclude(Outcome{Kind: ServerLost, Reason: fmt.Sprintf("the server of %s died or was cut off before the goal ended", c.name)})
	g.excused = g.excused || g.stopAt.IsZero()
	g.quiet()
	g.setState(Unreachable)
	g.record.markLost(c.owner.clock.Now())
}

func (g *Goal) serverArrived() {
	if g.State() == Unreachable {
		g.stopAt = g.client.owner.clock.Now()
		if g.status == StatusUnknown {
			g.setState(Sent)
			g.deadline.set(watchTime)
		} else {
			g.setState(Running)
		}
	}
	if !g.State().live() {
		return
	}
	g.askAgain.period = askWhenSuspect
	g.queueAsk()
	if !g.stopAt.IsZero() {
		g.pressCancel()
	}
}
