package goals_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/btxml"
	"bt_executor/bt/clock"
	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
	at "bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/goals"
	"bt_executor/rosbridge/nodetest"
)

// move sends a Fibonacci goal, and replaces it whenever its order changes.
type move struct {
	*goals.Slot
	Robot bt.In[string]  `port:"robot" default:"a"`
	Order bt.In[int]     `port:"order" default:"0"`
	Fault bt.In[bool]    `port:"fault" default:"false"`
	Ended bt.Out[string] `port:"ended"`

	owner  *action.Owner
	client *action.Client
	sent   int
}

func (m *move) Init(c *bt.Config) error {
	m.Slot = goals.NewSlot(c.Node())
	robot, err := m.Robot.Get()
	if err == nil {
		m.client, err = m.owner.Client(robot, at.Fibonacci)
	}
	return err
}

func goalOf(c *action.Client, order int) *msgs.Message {
	goal, _ := c.Type().Goal.From(struct{ Order int }{order})
	return goal
}

func (m *move) Tick(n *bt.Node) (bt.Status, error) {
	order, err := m.Order.Get()
	if n.Status() != bt.Running {
		m.Start(m.client, goalOf(m.client, order), action.GoalOptions{})
	} else if order != m.sent {
		m.Replace(goalOf(m.client, order))
	}
	m.sent = order
	if fault, _ := m.Fault.Get(); fault {
		panic("broken node")
	}
	status, outcome := m.Poll()
	if outcome != nil {
		err = errors.Join(err, m.Ended.Set(outcome.Kind.String()))
	}
	if status == bt.Failure && err == nil {
		return n.Fail(outcome.Reason)
	}
	return status, err
}

func build(t testing.TB, registry *bt.Registry, c clock.Clock, body string) *bt.Tree {
	doc, problems := btxml.Parse("tree.xml", []byte(`<root BTCPP_format="4"><BehaviorTree ID="Main">`+body+`</BehaviorTree></root>`), btxml.Options{})
	require.NoError(t, problems.Err())
	tree, problems := bt.Build(doc, "", bt.Options{Registry: registry, Clock: c})
	require.NoError(t, problems.Err())
	return tree
}

// rig ticks one tree at a time on a fake clock.
type rig struct {
	*nodetest.Graph
	t      testing.TB
	owner  *action.Owner
	tree   *bt.Tree
	status bt.Status
	err    error
}

func newRig(t testing.TB) *rig {
	r := &rig{Graph: nodetest.New(t), t: t}
	r.owner = action.NewOwner(r.Node("executor"), action.Options{})
	return r
}

func (r *rig) robot(name string, b at.Behavior) *at.Robot { return at.NewRobot(r.t, r.Graph, name, b) }

func (r *rig) faults(f at.Fates) { r.Network.SetFaults(f.Decide) }

func (r *rig) load(body string) {
	registry := bt.NewRegistry()
	require.NoError(r.t, registry.Register(bt.Action("Move", "", move{owner: r.owner})))
	r.tree, r.status = build(r.t, registry, r.Clock, body), bt.Running
}

// start loads a tree and gives it its first tick.
func (r *rig) start(body string) {
	r.load(body)
	r.tick()
}

// tick ticks until the tree rests, without letting time pass.
func (r *rig) tick() {
	r.tree.Wake()
	r.run(0)
}

// run lets d pass, and ticks only when the tree is woken: no test relies on polling.
func (r *rig) run(d time.Duration) {
	manual := r.Clock.(*clock.Manual)
	for end := manual.Now().Add(d); ; {
		for r.status == bt.Running && r.tree.Woken() {
			r.status, r.err = r.tree.Tick()
		}
		left := end.Sub(manual.Now())
		next, pending := manual.Next()
		if !pending || next > left {
			manual.Advance(left)
			return
		}
		manual.Advance(next)
	}
}

func (r *rig) set(key string, value any) {
	require.NoError(r.t, r.tree.Blackboard().Set(key, value))
}

func (r *rig) halt() {
	require.NoError(r.t, r.tree.Halt())
	r.status = bt.Idle
}

// stop ends the run as an executor does, and returns what is reported.
func (r *rig) stop() []action.Unconfirmed {
	r.halt()
	var unconfirmed []action.Unconfirmed
	calls := 0
	goals.Of(r.tree).Stop(func(u []action.Unconfirmed) { unconfirmed, calls = u, calls+1 })
	r.run(action.DefaultStopTimeout)
	require.Equal(r.t, 1, calls)
	return unconfirmed
}

func (r *rig) failure() string {
	require.Equal(r.t, bt.Failure, r.status)
	return r.tree.Failure().Reason()
}

func orders(robot *at.Robot) []int64 {
	var all []int64
	for _, g := range robot.Goals() {
		all = append(all, orderOf(g.Goal()))
	}
	return all
}
