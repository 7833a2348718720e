package action_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/memory"
	"bt_executor/rosbridge/nodetest"
)

var lost = memory.Fate{Lost: true}

func late(d time.Duration) memory.Fate { return memory.Fate{Delay: d} }

// rig is an executor's goal owner on a graph with a fake clock.
type rig struct {
	*nodetest.Graph
	t     *testing.T
	owner *action.Owner
}

func newRig(t *testing.T) *rig {
	r := &rig{Graph: nodetest.New(t), t: t}
	r.owner = r.newOwner("executor", action.Options{})
	return r
}

func (r *rig) newOwner(name string, options action.Options) *action.Owner {
	o := action.NewOwner(r.Node(name), options)
	r.t.Cleanup(func() { _ = o.Close() })
	return o
}

func (r *rig) robot(b actiontest.Behavior) *actiontest.Robot {
	return actiontest.NewRobot(r.t, r.Graph, "move", b)
}

func (r *rig) faults(f actiontest.Fates) { r.Network.SetFaults(f.Decide) }

// count counts the packets of one part from now on, with the given faults.
func (r *rig) count(part actiontest.Part, f actiontest.Fates) *int {
	n := new(int)
	r.Network.SetFaults(func(p memory.Packet) memory.Fate {
		if part.Is(p) {
			*n++
		}
		return f.Decide(p)
	})
	return n
}

func (r *rig) client(o *action.Owner) *action.Client {
	c, err := o.Client("move", actiontest.Fibonacci)
	require.NoError(r.t, err)
	return c
}

// sendFrom sends a goal and delivers nothing yet.
func (r *rig) sendFrom(o *action.Owner) *action.Goal {
	c := r.client(o)
	message, err := c.Type().Goal.From("{order: 7}")
	require.NoError(r.t, err)
	g := c.NewGoal(message, action.GoalOptions{})
	g.Send()
	return g
}

// send sends a goal and delivers what is due.
func (r *rig) send() *action.Goal {
	g := r.sendFrom(r.owner)
	r.Advance(0)
	return g
}

// drain returns what o's drain reports, and how long it took.
func (r *rig) drain(o *action.Owner) (unconfirmed []action.Unconfirmed, took time.Duration) {
	start, calls := r.Clock.Now(), 0
	o.Drain(func(u []action.Unconfirmed) {
		unconfirmed, took = u, r.Clock.Now().Sub(start)
		calls++
	})
	r.Advance(action.DefaultStopTimeout)
	require.Equal(r.t, 1, calls)
	return unconfirmed, took
}

func (r *rig) outcome(g *action.Goal, want action.Kind) *action.Outcome {
	r.t.Helper()
	o := g.Outcome()
	require.NotNil(r.t, o, "the goal is still %v", g.State())
	require.Equal(r.t, want.String(), o.Kind.String(), o.Reason)
	return o
}

func succeedAtOnce(g *action.ServerGoal) { g.Succeed("{sequence: [1, 2]}") }
