package navigator

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
)

// dispatcher takes the goals of both actions, one at a time, while the navigator is active.
type dispatcher struct {
	*Navigator
	ctx  context.Context
	stop context.CancelCauseFunc
	done chan struct{}
	// pending holds the goal that is next. A newer one pushes it out.
	pending chan *request
	trip    *trip // belongs to run

	lock     sync.Mutex
	requests map[*action.ServerGoal]*request // nil once run has ended
}

func startDispatcher(n *Navigator) *dispatcher {
	d := &dispatcher{Navigator: n, done: make(chan struct{}), pending: make(chan *request, 1), requests: map[*action.ServerGoal]*request{}}
	d.ctx, d.stop = context.WithCancelCause(context.Background())
	go d.run()
	return d
}

// accepts decides on a goal. Only some distributions reject what they cannot run.
func (d *dispatcher) accepts(nav *navigation, goal *msgs.Message) bool {
	if !d.profile.Rejects {
		return true
	}
	to, err := nav.destination(goal)
	if err == nil {
		err = d.linked(to)
	}
	d.lock.Lock()
	for _, r := range d.requests {
		if r.nav != nav && r.ctx.Err() == nil && !d.params.crossOver.Get() {
			err = errBusy(r.nav)
		}
	}
	d.lock.Unlock()
	if err != nil {
		d.log.Error("rejecting a goal of " + nav.name + ": " + err.Error())
	}
	return err == nil
}

func errBusy(with *navigation) error { return fmt.Errorf("a goal of %s is under way", with.name) }

// submit queues a goal, unless the dispatcher has ended.
func (d *dispatcher) submit(nav *navigation, goal *action.ServerGoal) bool {
	r := &request{ServerGoal: goal, nav: nav}
	r.ctx, r.cancel = context.WithCancelCause(d.ctx)
	r.forget = func() {
		d.lock.Lock()
		defer d.lock.Unlock()
		delete(d.requests, goal)
		r.cancel(nil)
	}
	d.lock.Lock()
	open := d.requests != nil
	var overtaken *request
	if open {
		d.requests[goal], overtaken = r, d.takePending()
		d.pending <- r
	}
	d.lock.Unlock()
	if overtaken != nil {
		overtaken.fail(result{})
	}
	return open
}

func (d *dispatcher) takePending() *request {
	select {
	case r := <-d.pending:
		return r
	default:
		return nil
	}
}

func (d *dispatcher) cancel(goal *action.ServerGoal) {
	d.lock.Lock()
	defer d.lock.Unlock()
	if r := d.requests[goal]; r != nil {
		r.cancel(errCanceled)
	}
}

func (d *dispatcher) run() {
	defer close(d.done)
	if err := d.tryDefaultTrees(d.runner); err != nil { // which starts the discovery of their servers
		d.log.Error(err.Error())
	}
	for d.ctx.Err() == nil {
		var over <-chan struct{}
		if d.trip != nil {
			over = d.trip.mission.Done()
		}
		select {
		case r := <-d.pending:
			d.take(r)
		case <-over:
			d.finish(true)
		case <-d.ctx.Done():
		}
	}
	d.lock.Lock()
	d.requests = nil
	d.lock.Unlock()
	if r := d.takePending(); r != nil {
		r.fail(result{ErrorMsg: errDeactivated.Error()})
	}
	d.finish(false)
}

var errCrossOver = errors.New("a goal of the other action took over")

// take runs a goal: in the place of the one under way, after it, or not at all.
func (d *dispatcher) take(r *request) {
	var err error
	if r.destination, err = r.nav.destination(r.Goal()); err == nil {
		err = d.place(&r.destination)
	}
	if err != nil {
		d.refuse(r, "TF_ERROR", err)
		return
	}
	r.began = d.node.TreeClock().Now()
	if d.trip != nil && d.trip.underWay() {
		switch current := d.trip.request; {
		case current.nav != r.nav && d.params.crossOver.Get():
			d.trip.mission.Stop(errCrossOver)
		case current.nav != r.nav:
			d.refuse(r, "", errBusy(current.nav))
			return
		case r.nav.treeName(r.tree) != r.nav.loadedName:
			d.refuse(r, "", fmt.Errorf("it names another tree than %s, which is running; cancel that goal first", r.nav.loadedName))
			return
		case d.trip.handOver(r):
			current.fail(result{})
			return
		}
	}
	d.finish(false)
	d.start(r)
}

func (d *dispatcher) start(r *request) {
	tree, err := d.build(d.runner, r.nav, r.tree)
	if err == nil {
		d.trip, err = startTrip(d.Navigator, tree, r)
	}
	if err != nil {
		d.refuse(r, "FAILED_TO_LOAD_BEHAVIOR_TREE", err)
	}
}

// finish waits for the trip, if there is one, and answers its goal. A robot that
// has only reached the end of the path to an earlier goal is sent on, if it may be.
func (d *dispatcher) finish(mayGoOn bool) {
	t := d.trip
	if t == nil {
		return
	}
	d.trip = nil
	outcome := t.mission.Wait()
	if t.fellShort(outcome) && mayGoOn {
		d.start(t.request)
		return
	}
	outcome.Log(d.log)
	t.answer(outcome)
}
