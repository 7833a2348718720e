package action

import "go.uber.org/zap"

func (o *Owner) inherit() {
	o.undiscovered.Store(true)
	o.journal.inherit(o.adopt)
	if len(o.allClients()) == 0 {
		o.undiscovered.Store(false)
	}
}

// adopt takes over a goal that a predecessor left, and cancels it.
func (o *Owner) adopt(e entry) {
	if !e.lost.IsZero() && o.clock.Now().Sub(e.lost) > lostTime {
		return
	}
	fields := []zap.Field{zap.String("action", e.action), zap.Stringer("goal", e.id)}
	c, err := o.client(e.action, e.actionType)
	if err != nil {
		o.log.Error("cannot cancel a goal left by an earlier run", append(fields, zap.Error(err))...)
		return
	}
	if e.lost.IsZero() {
		o.log.Warn("canceling a goal left by an earlier run", fields...)
	}
	c.mu.Lock()
	defer c.unlock()
	if c.sent[e.id] != nil {
		return
	}
	g := c.newGoal(e.id, GoalOptions{})
	g.inherited, g.excused, g.stopAt = true, true, o.clock.Now()
	g.place, c.sent[g.id] = c.goals.PushBack(g), g
	g.record = o.journal.write(e)
	g.conclude(Outcome{Kind: Canceled, Reason: "left by an earlier run"})
	g.setState(Unreachable)
	switch {
	case c.ready:
		g.serverArrived()
	case e.lost.IsZero():
		// Its server is probably there, and about to be discovered.
		g.setState(Sent)
		c.grace.set(o.options.ServerWait)
		if !o.undiscovered.Load() {
			c.grace.within(graceTime)
		}
	}
}

// discoveryBegan is called when the first server has been found. However long
// that took, the servers of a predecessor's goals should now follow within moments.
func (o *Owner) discoveryBegan() {
	for _, c := range o.allClients() {
		c.mu.Lock()
		if c.grace.armed() {
			c.grace.within(graceTime)
		}
		c.unlock()
	}
}
