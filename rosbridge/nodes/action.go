package nodes

import (
	"errors"

	"bt_executor/bt"
	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/goals"
	"bt_executor/rosbridge/ports"
)

var ackPort = msecPort("ack_msec", "How long the server may take to accept the goal. Default: 10000. It does not limit how long the goal runs.")

func rosActionSpec(env *Env) *bt.Spec {
	messages := []bt.Port{
		{Name: "goal", Doc: "The goal. goal.a.b sets one field."},
		outputPort("result", nil, "The result, also of an aborted goal. result.a.b gives one field."),
		outputPort("feedback", nil, "The newest feedback. feedback.a.b gives one field."),
	}
	return &bt.Spec{
		ID: "RosAction", Kind: bt.KindAction,
		Doc: "Sends a goal to any action, and runs until it ends. A halt cancels the goal.",
		Ports: append(append([]bt.Port{
			textPort("type", "The action type, such as nav2_msgs/action/Spin."),
			textPort("action_name", "The action's name."),
			textPort("server_name", "The same as action_name."),
		}, messages...),
			textPort("success", "A script that the result of a succeeded goal must pass, such as result.found."),
			serverWaitPort, ackPort, errorPort, errorKindPort),
		OpenPorts: ports.Open(messages...),
		New: func(c *bt.Config) (bt.Behavior, error) {
			t := bindType(c, env.Node.Types().Action)
			if t == nil {
				return nil, nil
			}
			k := bindGeneric(c, env, "goal", "result", t.Goal, t.Result, ackPort.Name)
			k.feedback.BindAll(c, "feedback", t.Feedback)
			return newActionNode(c, env, k, t, "action_name", "server_name"), nil
		},
	}
}

// actionNode sends one goal each time it starts.
type actionNode struct {
	*goals.Slot
	call
	actionType *msgs.Action
	server     *endpoint[*action.Client]
	resend     bool

	given, sent, heard *msgs.Message
}

func newActionNode(c *bt.Config, env *Env, k call, t *msgs.Action, namePorts ...string) *actionNode {
	open := func(name string) (*action.Client, error) { return env.Goals.Client(name, t.Name) }
	return &actionNode{Slot: goals.NewSlot(c.Node()), call: k, actionType: t, server: bindEndpoint(c, open, namePorts...)}
}

// Server tells checkers where the goals go.
func (a *actionNode) Server() (name, typeName string, sendsGoals bool) {
	if a.server.isKnown() {
		name = a.server.current.Name()
	}
	return name, a.actionType.Name, true
}

func (a *actionNode) Tick(n *bt.Node) (bt.Status, error) {
	switch n.Status() {
	case bt.Idle:
		if err := a.start(); err != nil {
			return a.unready(n, err)
		}
	case bt.Running:
		if err := a.replace(); err != nil {
			return bt.Failure, err
		}
	default:
		return a.replay(n)
	}
	status, outcome := a.Poll()
	if err := a.hear(); err != nil || status == bt.Running {
		return status, err
	}
	a.given, a.sent, a.heard = nil, nil, nil
	return a.end(n, a.server.current.Name(), Ending{*outcome, status})
}

func (a *actionNode) start() error {
	client, err := a.server.get()
	if err != nil {
		return err
	}
	var options action.GoalOptions
	if options.ServerWait, options.AckTimeout, err = a.waits(action.DefaultAckTimeout); err != nil {
		return err
	}
	if a.given, a.sent, err = a.begin(); err == nil {
		a.Start(client, a.sent, options)
	}
	return err
}

// replace sends the goal anew if the node is one that follows its inputs, and they have changed.
func (a *actionNode) replace() error {
	if !a.resend {
		return nil
	}
	given, err := a.request.Current()
	if errors.Is(err, bt.ErrNoValue) {
		return nil
	} else if err != nil || given == a.given {
		return err
	}
	a.given = given
	goal, err := a.adjust(given)
	if err == nil && goal != nil && !goal.Equal(a.sent) {
		a.sent = goal
		a.Replace(goal)
	}
	return err
}

// hear passes on new feedback. None is decoded for a node that has no use for it.
func (a *actionNode) hear() error {
	if !a.listens() {
		return nil
	}
	feedback := a.Feedback()
	if feedback == nil || feedback == a.heard {
		return nil
	}
	a.heard = feedback
	if err := a.feedback.Write(feedback); err != nil || a.hooks.Feedback == nil {
		return err
	}
	return a.hooks.Feedback(feedback)
}

// Rests is true unless the node follows its feedback or has a changed input to
// send: the goal's end wakes the tree.
func (a *actionNode) Rests(*bt.Node) bool {
	if a.resend {
		if given, _ := a.request.Current(); given != a.given || a.Replacing() {
			return false
		}
	}
	return !a.listens()
}

func (a *actionNode) listens() bool { return a.feedback.Any() || a.hooks.Feedback != nil }

func (a *actionNode) Halt(n *bt.Node) {
	a.Slot.Halt(n)
	a.halted()
}
