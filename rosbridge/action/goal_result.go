package action

import (
	"fmt"
	"time"
)

// How soon a result is asked for again. Each wait doubles, up to slowestAsk.
const (
	askWhenSuspect  = 25 * time.Millisecond
	askWhenStopping = 500 * time.Millisecond
	askWhenSilent   = time.Second // no acknowledgement yet
	askWhenRunning  = 10 * time.Second
	slowestAsk      = time.Minute
)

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
