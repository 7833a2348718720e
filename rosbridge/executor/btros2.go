package executor

import (
	"strings"

	"bt_executor/bt"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/mission"
)

const (
	btros2Action = "btcpp_ros2_interfaces/action/ExecuteTree"
	btros2List   = "btcpp_ros2_interfaces/srv/GetTrees"
)

// serveBTROS2 offers the interface of BehaviorTree.ROS2's TreeExecutionServer,
// as far as its types are installed.
func (e *Executor) serveBTROS2() error {
	name := e.params.btros2Action.Get()
	if actionType, err := e.node.Types().Action(btros2Action); name == "" || err != nil || !actionType.Installed() {
		return nil
	}
	err := e.serve(dialect{
		name: name, actionType: btros2Action, policy: e.params.btros2SecondGoal,
		inputs: btros2Inputs,
		feedback: func(p progress) any {
			return struct{ Message string }{p.State + ": " + strings.Join(p.RunningNodes, ", ")}
		},
		result: func(o mission.Outcome) any { return newBTROS2Result(o) },
	})
	if list, absent := e.node.Types().Service(btros2List); err == nil && absent == nil && list.Installed() {
		_, err = rosbridge.ServeDeferred(e.node, "get_loaded_trees", btros2List, e.listTrees)
	}
	return err
}

// btros2Inputs reads a payload that may be any text. It goes under the key
// "payload", and a YAML map also gives its entries.
func btros2Inputs(payload string) ([]mission.Input, error) {
	if payload == "" {
		return nil, nil
	}
	entries, _ := mission.ParsePayload(payload)
	return append([]mission.Input{{Key: "payload", Value: payload}}, entries...), nil
}

type btros2Result struct {
	NodeStatus    struct{ Status uint8 }
	ReturnMessage string
}

// newBTROS2Result keeps to the statuses and the wording that its clients may test for.
func newBTROS2Result(o mission.Outcome) btros2Result {
	var status bt.Status
	var message string
	switch o.Status {
	case mission.Error:
		message = "Behavior Tree exception:" + o.Err.Error()
	case mission.Stopped:
		status, message = bt.Running, "Behavior Tree halted: "+o.Reason
	default:
		_ = status.UnmarshalText([]byte(o.Status)) // the others are the tree's own
		message = "Tree finished with status: " + string(o.Status)
	}
	r := btros2Result{ReturnMessage: strings.Join(append([]string{message}, describe(o.Unconfirmed)...), "; ")}
	r.NodeStatus.Status = uint8(status)
	return r
}
