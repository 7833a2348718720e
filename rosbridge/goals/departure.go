package goals

import (
	"slices"
	"sync/atomic"

	"go.uber.org/zap"

	"bt_executor/rosbridge/action"
)

// departure is a new goal that is sent once nothing is in its way.
type departure struct {
	slot              *Slot
	goal, interrupted *action.Goal

	holds   atomic.Int32
	overdue atomic.Pointer[action.Unconfirmed] // a goal in its way that has not stopped
}

// obstacle is the goals that are stopping in one branch. They are in the way of the
// same departures, so one wait serves a whole fleet.
type obstacle struct {
	forks []fork
	goals []*action.Goal
	held  []*departure
}

func obstaclesOf(stops []stop) []*obstacle {
	var obstacles []*obstacle
	byBranch := map[fork]*obstacle{}
	for _, st := range stops {
		forks, branch := st.forks, fork{}
		if i := slices.IndexFunc(forks, fork.over); i >= 0 {
			forks = forks[:i]
		}
		if len(forks) > 0 {
			branch = forks[len(forks)-1]
		}
		if byBranch[branch] == nil {
			byBranch[branch] = &obstacle{forks: forks}
			obstacles = append(obstacles, byBranch[branch])
		}
		byBranch[branch].goals = append(byBranch[branch].goals, st.goal)
	}
	return obstacles
}

// dispatch sends each departure now, or else when the obstacles in its way have cleared.
func dispatch(departures []*departure, obstacles []*obstacle) {
	for _, d := range departures {
		d.interrupted = d.slot.interrupted
		if len(obstacles) > 0 && len(d.slot.replaced) == 0 {
			d.queueBehind(obstacles)
		}
		if d.holds.Load() == 0 {
			d.leave()
		}
	}
	for _, o := range obstacles {
		if len(o.held) > 0 {
			action.Await(o.goals, o.clear)
		}
	}
}

func (d *departure) queueBehind(obstacles []*obstacle) {
	forks := forksAbove(d.slot.node)
	for _, o := range obstacles {
		if !sideBySide(o.forks, forks) {
			o.held = append(o.held, d)
			d.holds.Add(1)
		}
	}
}

// clear runs on any goroutine.
func (o *obstacle) clear(unconfirmed []action.Unconfirmed) {
	for _, d := range o.held {
		if len(unconfirmed) > 0 {
			d.overdue.Store(&unconfirmed[0])
		}
		if d.holds.Add(-1) == 0 {
			d.leave()
		}
	}
}

func (d *departure) leave() {
	if d.interrupted != nil && d.interrupted.Status() == action.StatusSucceeded {
		d.goal.Cancel() // the pause came too late to stop it, and it must not be done twice
	}
	if d.goal.State() != action.Prepared {
		return
	}
	d.goal.Send()
	if client, before := d.goal.Client(), d.overdue.Load(); before != nil {
		client.Owner().Node().Log().Warn("a goal starts although one before it may still be running",
			zap.String("action", client.Name()), zap.Stringer("before", before))
	}
}
