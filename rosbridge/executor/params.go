package executor

import (
	"slices"
	"time"

	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/param"
)

// Policy is what happens to a goal that comes while a mission is running.
type Policy string

// The values of the parameter second_goal.
const (
	Reject    Policy = "reject"
	Preempt   Policy = "preempt"   // stop the earlier missions, then run
	Queue     Policy = "queue"     // run after the earlier missions
	Alongside Policy = "alongside" // run at once
)

type params struct {
	tree, payload                  param.Param[string]
	behaviorTrees                  param.Param[[]string]
	secondGoal                     param.Param[string]
	autostart                      param.Param[bool]
	btros2Action, btros2SecondGoal param.Param[string]
	period                         func() time.Duration
}

func declareParams(store *param.Store) params {
	policies := []string{string(Reject), string(Preempt), string(Queue), string(Alongside)}
	return params{
		tree: param.Declare(store, param.Spec[string]{
			Name: "tree", ReadOnly: true, Doc: "A tree to run once at start: an XML file, or the ID of a tree in behavior_trees.",
		}),
		payload: param.Declare(store, param.Spec[string]{
			Name: "payload", ReadOnly: true, Doc: "A YAML map for the blackboard of the tree that runs at start.",
		}),
		behaviorTrees: param.Declare(store, param.Spec[[]string]{
			Name: "behavior_trees", Doc: "The trees to load: XML files, folders of them, or package/subfolder.",
		}),
		secondGoal: param.Declare(store, param.Spec[string]{
			Name: "second_goal", Default: string(Reject), Choices: policies,
			Doc: "What happens to an execute_tree goal that comes while a mission is running.",
		}),
		autostart: param.Declare(store, param.Spec[bool]{
			Name: "autostart", Default: true, ReadOnly: true, Doc: "Configure and activate at start, with no lifecycle manager.",
		}),
		btros2Action: param.Declare(store, param.Spec[string]{
			Name: "action_name", Default: "bt_execution", ReadOnly: true,
			Doc: "The action for BehaviorTree.ROS2's clients, served if btcpp_ros2_interfaces is installed. Empty serves none.",
		}),
		btros2SecondGoal: param.Declare(store, param.Spec[string]{
			Name: "action_second_goal", Default: string(Queue), Choices: policies,
			Doc: "As second_goal, for the action of BehaviorTree.ROS2, whose clients expect a queue.",
		}),
		period: mission.DeclareTickPeriod(store),
	}
}

// sources returns all that the library is loaded from.
func (p params) sources() []string {
	sources := slices.Clone(p.behaviorTrees.Get())
	if tree := p.tree.Get(); isXML(tree) {
		sources = append(sources, tree)
	}
	return slices.DeleteFunc(sources, func(source string) bool { return source == "" })
}

func (p params) inputs() ([]mission.Input, error) { return mission.ParsePayload(p.payload.Get()) }
