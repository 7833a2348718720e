package nav2

import (
	"time"

	"bt_executor/bt"
	"bt_executor/bt/clock"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/goals"
	"bt_executor/rosbridge/manifest"
)

const (
	// cancelGrace spares the goals that are newer than this, such as the one that
	// the cancel is to make way for.
	cancelGrace = 10 * time.Millisecond
	// cancelWait is how long a Cancel node waits within its tick, before it returns RUNNING after all.
	cancelWait = time.Second
)

// cancelled names the client whose goals each Cancel node cancels.
var cancelled = map[string]string{
	"AssistedTeleop": "CancelAssistedTeleop", "BackUp": "CancelBackUp", "ComputeAndTrackRoute": "CancelComputeAndTrackRoute",
	"DriveOnHeading": "CancelDriveOnHeading", "FollowObject": "CancelFollowObject", "FollowPath": "CancelControl",
	"Spin": "CancelSpin", "Wait": "CancelWait",
}

func cancelSpec(lib *library, id string, client manifest.Definition) *bt.Spec {
	spec := bt.Action(id, "Cancels the goals of "+client.ID.Value+", whoever sent them. Those of this tree then count as SUCCESS.",
		canceller{lib: lib, actionType: client.Type.Value})
	spec.Port("server_name").Default = client.Server
	return spec
}

type canceller struct {
	Name    bt.In[string] `port:"server_name" doc:"The action's name."`
	Timeout bt.In[int64]  `port:"server_timeout" doc:"Nav2's limit on the wait for an answer, in ms. It can only lengthen the default."`

	lib        *library
	actionType string
	client     *action.Client
	answer     chan error
	forget     func()
}

func (c *canceller) Init(config *bt.Config) error {
	config.OnClose(func() { c.Halt(nil) })
	if c.Name.Key() != "" {
		return nil
	}
	return c.connect()
}

func (c *canceller) connect() error {
	name, err := c.Name.Get()
	if err == nil {
		c.client, err = c.lib.env.Goals.Client(name, c.actionType)
	}
	return err
}

// Server tells checkers what is called.
func (c *canceller) Server() (name, typeName string, sendsGoals bool) {
	if c.connect() == nil {
		name = c.client.Name()
	}
	return name, c.actionType, false
}

// AnswersAtOnce tells checkers that the node returns RUNNING only when something is amiss.
func (*canceller) AnswersAtOnce() bool { return true }

func (c *canceller) Tick(n *bt.Node) (bt.Status, error) {
	if n.Status() != bt.Running {
		if err := c.ask(n.Tree()); err != nil {
			return bt.Failure, err
		}
		n.Await(func() bool { return len(c.answer) > 0 }, cancelWait)
	}
	select {
	case err := <-c.answer:
		if err != nil {
			return n.Fail(err.Error())
		}
		return bt.Success, nil
	default:
		return bt.Running, nil
	}
}

func (c *canceller) ask(tree *bt.Tree) error {
	var in inputs
	var options action.GoalOptions
	if limit := clock.Seconds(float64(read(&in, &c.Timeout)) / 1000); limit > action.DefaultAckTimeout {
		options.AckTimeout = limit
	}
	if in.check(c.connect()); in.err != nil {
		return in.err
	}
	goals.Of(tree).CancelAction(c.client)
	answer := make(chan error, 1)
	c.answer = answer
	c.forget = c.client.CancelOlder(c.lib.env.Node.Now().Add(-cancelGrace), options, func(err error) {
		answer <- err
		tree.Nudge()
	})
	return nil
}

func (c *canceller) Halt(*bt.Node) {
	if c.forget != nil {
		c.forget()
	}
}
