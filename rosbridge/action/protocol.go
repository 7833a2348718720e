package action

import (
	"fmt"
	"time"
)

// This file is the life of a goal on the client's side. Everything in it runs
// with the client locked. Acknowledgement, status, feedback and result may come
// in any order, twice or never, and only cancel and result requests are repeated.

const (
	firstRepeat, slowestRepeat = 100 * time.Millisecond, time.Second // of a cancel request

	// How soon a result is asked for again. Each wait doubles, up to slowestAsk.
	askWhenSuspect  = 25 * time.Millisecond
	askWhenStopping = 500 * time.Millisecond
	askWhenSilent   = time.Second // no acknowledgement yet
	askWhenRunning  = 10 * time.Second
	slowestAsk      = time.Minute

	// watchTime is how long a goal that its server denies knowing is watched for a late start.
	watchTime = 10 * time.Minute
)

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

// awaitResult gives the result of a goal that has ended a bounded time to come.
func (g *Goal) awaitResult(askNow bool) {
	if g.Outcome() != nil {
		g.release()
		return
	}
	g.deadline.set(g.options.AckTimeout)
	g.askAgain.set(askWhenSuspect)
	if askNow || g.firstAsk.forget == nil {
		g.queueAsk()
	}
}

func (g *Goal) queueAsk() {
	if !g.wantsAsk {
		g.wantsAsk = true
		g.client.toAsk = append(g.client.toAsk, g)
	}
}

// suspect asks soon about a goal that its server may no longer have.
func (g *Goal) suspect() {
	if g.State().live() {
		g.askAgain.within(askWhenSuspect)
	}
}

func (g *Goal) askResult() {
	c := g.client
	g.wantsAsk = false
	g.askAgain.backOff(slowestAsk)
	// Until the goal is accepted, "unknown" only means that it has not arrived yet.
	conclusive := g.status != StatusUnknown || g.inherited || g.restarts != c.restarts
	call, _ := c.resultLane.call(c.wire.resultRequest(g.id), func(response []byte) { g.onResult(response, conclusive) })
	if g.firstAsk.forget == nil {
		g.firstAsk = call
	} else {
		g.lastAsk.drop()
		g.lastAsk = call
	}
}

func (g *Goal) onResult(response []byte, conclusive bool) {
	if g.place == nil {
		return
	}
	status, result, err := g.client.wire.result(response)
	switch {
	case status.Terminal():
		g.status = status
		if err != nil {
			g.finish(Outcome{Reason: fmt.Sprintf(", but its result cannot be read: %v", err)})
		} else {
			g.finish(Outcome{Result: result})
		}
	case !conclusive:
	case g.unknowns == 0:
		// A threaded rclcpp server acknowledges a goal just before it knows it.
		g.unknowns++
		g.askAgain.within(askWhenSuspect)
	case g.status.Terminal():
		g.finish(Outcome{Reason: ", but no longer has its result"})
	default:
		g.disown()
	}
}

// finish ends a goal whose status is terminal. o.Reason continues the sentence that says so.
func (g *Goal) finish(o Outcome) {
	verb := " completed the goal"
	switch o.Kind = Succeeded; g.status {
	case StatusAborted:
		o.Kind, verb = Aborted, " aborted the goal"
	case StatusCanceled:
		o.Kind, verb = Canceled, " canceled the goal"
		if g.stopAt.IsZero() {
			verb += " on someone else's request"
		}
	}
	if o.Kind != Succeeded || o.Result == nil {
		o.Reason = g.client.name + verb + o.Reason
	}
	g.conclude(o)
	g.setState(Ended)
	g.release()
}

// disown ends a goal that the server does not know. It may still be on its way,
// or run on a second server of that name, so it is watched and cancelled for a while.
func (g *Goal) disown() {
	c := g.client
	if g.State() == Ended {
		return
	}
	if g.restarts != c.restarts {
		g.conclude(Outcome{Kind: ServerRestarted, Reason: fmt.Sprintf("the server of %s restarted and does not know the goal", c.name)})
	} else {
		g.conclude(Outcome{Kind: Forgotten, Reason: fmt.Sprintf("%s dropped the goal without reporting how it ended", c.name)})
	}
	g.quiet()
	g.setState(Ended)
	g.deadline.set(watchTime)
	g.repeats.period = slowestRepeat
	g.queueCancel(&c.toRepeat)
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

func (g *Goal) cancel() {
	switch state := g.State(); {
	case state < Sent:
		g.fail(Withdrawn, fmt.Sprintf("the goal for %s was canceled before it was sent", g.client.name))
	case state != Ended && g.stopAt.IsZero():
		g.stopAt = g.client.owner.clock.Now()
		if state.live() && !g.client.closed {
			g.pressCancel()
		}
	}
}

// pressCancel starts the cancel requests afresh.
func (g *Goal) pressCancel() {
	g.repeats.period = firstRepeat / 2
	g.wantsCancel = false // a place among the repeats is too far back
	g.queueCancel(&g.client.toCancel)
	if g.wantsAsk {
		g.askAgain.period = min(g.askAgain.period, askWhenStopping/2)
	} else {
		g.askAgain.within(askWhenStopping)
	}
}

func (g *Goal) queueCancel(q *queue) {
	if !g.wantsCancel && g.status != StatusCanceling {
		g.wantsCancel = true
		*q = append(*q, g)
	}
}

func (g *Goal) sendCancel() {
	g.wantsCancel = false
	g.client.cancelLane.callAndForget(g.client.wire.cancelRequest(g.id, time.Time{}), func([]byte) { g.cancelAnswered = true })
	if g.State().live() {
		g.repeats.backOff(slowestRepeat)
	} else {
		g.repeats.backOff(slowestAsk)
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
