package navigator

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/value"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/nav2"
)

// trip is one run of a tree, for a goal and for those that take over from it.
type trip struct {
	*Navigator
	tree    *bt.Tree
	mission *mission.Mission
	run     *nav2.Run
	over    atomic.Bool // the tree will not be ticked again

	// These change on the tree's goroutine, while the dispatcher waits for that.
	request *request
	// release keeps the request's end from stopping the mission, and reports whether it was in time.
	release func() bool
}

// startTrip runs a tree for a goal, or closes it.
func startTrip(n *Navigator, tree *bt.Tree, r *request) (*trip, error) {
	t := &trip{Navigator: n, tree: tree, run: nav2.RunOf(tree), request: r}
	if err := errors.Join(tree.Blackboard().Set(nav2.InitialPoseKey, false), t.writeGoal(r)); err != nil {
		return nil, errors.Join(err, tree.Close())
	}
	t.mission = n.runner.Start(context.Background(), tree, mission.Options{
		Period:     time.Duration(n.params.loopDuration.Get()) * time.Millisecond,
		RestPeriod: time.Duration(n.params.restDuration.Get()) * time.Millisecond,
		Watchers:   []mission.Watcher{t.watch, n.logChanges},
	})
	return t, nil
}

func (t *trip) watch(m *mission.Mission) mission.Hooks {
	t.obey(m)
	progress := newProgress(t)
	var announced *request
	return mission.Hooks{
		AfterTick: func(status bt.Status) {
			if announced != t.request { // after the tick, so that the log does not hold up the first goal
				announced = t.request
				t.log.Info("navigating to " + announced.String())
			}
			if status == bt.Running {
				progress.publish()
			} else {
				t.over.Store(true)
			}
		},
		Ended: func(mission.Outcome) { t.over.Store(true) },
	}
}

// obey has the end of the request stop the mission.
func (t *trip) obey(m *mission.Mission) {
	ctx := t.request.ctx
	stop := func() { m.Stop(context.Cause(ctx)) }
	if t.release = context.AfterFunc(ctx, stop); ctx.Err() != nil {
		stop() // before another tick
	}
}

func (t *trip) underWay() bool { return !t.over.Load() && t.request.ctx.Err() == nil }

// writeGoal puts a goal on the blackboard, and clears what an earlier one left there.
func (t *trip) writeGoal(r *request) error {
	board, types := t.tree.Blackboard(), t.node.Types()
	var errs []error
	set := func(key string) func(any, error) {
		return func(x any, err error) {
			if err == nil {
				err = board.Set(key, x)
			}
			errs = append(errs, err)
		}
	}
	set(nav2.RecoveriesKey)(0, nil)
	for _, keys := range t.errorKeys() {
		if !board.Get(keys.code).IsEmpty() {
			set(keys.code)(0, nil)
		}
		if keys.text != "" && !board.Get(keys.text).IsEmpty() {
			set(keys.text)("", nil)
		}
	}
	if goal := set(r.nav.goalKeyName.Get()); r.nav.several {
		goal(nav2.GoalsValue(types, r.header, r.poses))
	} else {
		goal(nav2.PoseValue(types, r.poses[0]))
	}
	if _, reported := r.nav.types.Result.Field("waypoint_statuses"); reported {
		statuses := make([]nav2.WaypointStatus, len(r.poses))
		for i, pose := range r.poses {
			statuses[i] = nav2.WaypointStatus{WaypointIndex: uint32(i), WaypointPose: pose}
		}
		set(r.nav.statusesKey.Get())(nav2.StatusesValue(types, statuses))
	}
	return errors.Join(errs...)
}

// handOver makes the running tree work for another goal, and reports whether it
// was still running.
func (t *trip) handOver(r *request) bool {
	taken := make(chan struct{})
	m := t.mission
	t.tree.Post(func() {
		if t.over.Load() || !t.release() {
			return
		}
		if !r.samePlaces(t.request.destination) {
			t.run.GoalChanged()
		}
		if err := t.writeGoal(r); err != nil {
			m.Stop(err)
		}
		t.request = r
		t.obey(m)
		close(taken)
	})
	select {
	case <-taken:
	case <-m.Done():
	}
	return t.request == r
}

// fellShort reports whether the tree succeeded on the path to an earlier goal.
func (t *trip) fellShort(o mission.Outcome) bool {
	return o.Status == mission.Success && len(o.Unconfirmed) == 0 && t.run.PlanIsStale()
}

// errorKey names the keys of one error code and, where there is one, of its text.
type errorKey struct{ code, text string }

func (n *Navigator) errorKeys() (keys []errorKey) {
	for _, name := range n.params.errorKeys.Get() {
		if n.profile.ErrorPrefixes {
			keys = append(keys, errorKey{name + "_error_code", name + "_error_msg"})
		} else {
			keys = append(keys, errorKey{code: name})
		}
	}
	return keys
}

// answer ends the goal as the mission ended.
func (t *trip) answer(o mission.Outcome) {
	r, res := t.request, t.lowestError(o.Blackboard)
	arrived := o.Status == mission.Success && !t.fellShort(o)
	if res.ErrorMsg == "" && !arrived && !errors.Is(o.Err, errCanceled) {
		res.ErrorMsg = o.Reason
	}
	if statuses, ok := o.Blackboard[r.nav.statusesKey.Get()].Any().(interface{ To(any) error }); ok && statuses.To(&res.WaypointStatuses) == nil {
		for i := range res.WaypointStatuses {
			if status := &res.WaypointStatuses[i].WaypointStatus; *status == nav2.Pending && arrived {
				*status = nav2.Completed
			} else if *status == nav2.Pending {
				*status = nav2.Failed
			}
		}
	}
	switch {
	case len(o.Unconfirmed) > 0:
		res.ErrorMsg = strings.TrimPrefix(res.ErrorMsg+"; the robot may still be moving: "+o.Unconfirmed[0].String(), "; ")
		r.end(r.Abort, res)
	case arrived:
		r.end(r.Succeed, res)
	default:
		r.fail(res)
	}
}

// lowestError returns the lowest error code that is not 0, which Nav2 ranks highest.
func (t *trip) lowestError(board map[string]value.Value) (lowest result) {
	for _, keys := range t.errorKeys() {
		if code, err := board[keys.code].Int(); err == nil && code > 0 && (lowest.ErrorCode == 0 || code < int64(lowest.ErrorCode)) {
			lowest = result{ErrorCode: uint16(code), ErrorMsg: board[keys.text].Str()}
		}
	}
	return lowest
}
