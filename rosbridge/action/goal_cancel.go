package action

import (
	"fmt"
	"time"
)

// How soon a cancel request is repeated. Each wait doubles.
const firstRepeat, slowestRepeat = 100 * time.Millisecond, time.Second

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

// stopBegan is when the wait for the goal's stop counts from. Time in line behind
// other goals' cancels does not count, as long as the server is answering them.
func (g *Goal) stopBegan() time.Time {
	if heard := g.client.cancelLane.answered; g.wantsCancel && !g.cancelSent && heard.After(g.stopAt) {
		return heard
	}
	return g.stopAt
}

func (g *Goal) sendCancel() {
	g.stopAt = g.stopBegan()
	g.wantsCancel, g.cancelSent = false, true
	g.client.cancelLane.callAndForget(g.client.wire.cancelRequest(g.id, time.Time{}), func([]byte) { g.cancelAnswered = true })
	if g.State().live() {
		g.repeats.backOff(slowestRepeat)
	} else {
		g.repeats.backOff(slowestAsk)
	}
}
