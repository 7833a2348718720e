package executor

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"bt_executor/bt/value"
	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/param"
)

var errCanceled = errors.New("the goal was cancelled")

// dialect is one action through which missions are asked for. The goal of each
// has the strings target_tree and payload.
type dialect struct {
	name, actionType string
	policy           param.Param[string]
	inputs           func(payload string) ([]mission.Input, error)
	feedback         func(progress) any
	result           func(mission.Outcome) any
}

func (e *Executor) serveExecuteTree() error {
	return e.serve(dialect{
		name: "~/execute_tree", actionType: "bt_executor/action/ExecuteTree", policy: e.params.secondGoal,
		inputs:   mission.ParsePayload,
		feedback: func(p progress) any { return p },
		result:   func(o mission.Outcome) any { return newResult(o) },
	})
}

func (e *Executor) serve(d dialect) error {
	var mu sync.Mutex
	stops := map[action.ID]context.CancelCauseFunc{}
	server, err := action.NewServer(e.node, action.ServerConfig{
		Name: d.name, Type: d.actionType,
		Accept: func(*msgs.Message) bool {
			err := e.schedule.refusal(Policy(d.policy.Get()))
			if err != nil {
				e.node.Log().Warn("goal rejected: " + err.Error())
			}
			return err == nil
		},
		Execute: func(goal *action.ServerGoal) {
			stop := e.submit(d.request(goal, func() {
				mu.Lock()
				defer mu.Unlock()
				delete(stops, goal.ID())
			}), Policy(d.policy.Get()))
			mu.Lock()
			defer mu.Unlock()
			if !goal.Status().Terminal() {
				stops[goal.ID()] = stop
			}
		},
		Cancel: func(goal *action.ServerGoal) {
			mu.Lock()
			defer mu.Unlock()
			if stop := stops[goal.ID()]; stop != nil {
				stop(errCanceled)
			}
		},
	})
	if err == nil {
		e.servers = append(e.servers, server)
	}
	return err
}

// request turns a goal into a request, which calls ended after it has ended the goal.
func (d dialect) request(goal *action.ServerGoal, ended func()) *request {
	var fields struct{ TargetTree, Payload string }
	err := goal.Goal().To(&fields)
	return &request{
		target: fields.TargetTree,
		inputs: func() ([]mission.Input, error) {
			if err != nil {
				return nil, err
			}
			return d.inputs(fields.Payload)
		},
		feedback: func(p progress) { goal.Feedback(d.feedback(p)) },
		finish: func(o mission.Outcome) {
			defer ended()
			// Both succeeded and canceled tell the client that the robot has stopped.
			switch result, stopped := d.result(o), len(o.Unconfirmed) == 0; {
			case stopped && goal.Status() == action.StatusCanceling:
				goal.Canceled(result)
			case stopped && o.Status == mission.Success:
				goal.Succeed(result)
			default:
				goal.Abort(result)
			}
		},
	}
}

// result is the result of bt_executor/action/ExecuteTree.
type result struct {
	Status, FailedNode, FailedAt, Reason string
	UnconfirmedStops                     []string
	Blackboard                           string
}

func newResult(o mission.Outcome) result {
	r := result{Status: string(o.Status), Reason: o.Reason, UnconfirmedStops: describe(o.Unconfirmed), Blackboard: toYAML(o.Blackboard)}
	if o.Node != nil {
		r.FailedNode, r.FailedAt = o.Node.Path(), o.Node.Pos().String()
	}
	return r
}

func describe(goals []action.Unconfirmed) []string {
	texts := make([]string, len(goals))
	for i, u := range goals {
		texts[i] = u.String()
	}
	return texts
}

// toYAML writes the entries that have a value as JSON, which YAML readers take too.
func toYAML(entries map[string]value.Value) string {
	set := map[string]value.Value{}
	for key, v := range entries {
		if !v.IsEmpty() {
			set[key] = v
		}
	}
	text, _ := json.Marshal(set) // a Value writes as a string what JSON cannot hold
	return string(text)
}
