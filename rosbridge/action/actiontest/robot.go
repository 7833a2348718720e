// Package actiontest is an action server that does what a test tells it to.
package actiontest

import (
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/memory"
	"bt_executor/rosbridge/nodetest"
	"bt_executor/rosbridge/transport"
)

// Fibonacci is the action type that a [Robot] serves by default.
const Fibonacci = "example_interfaces/action/Fibonacci"

// Behavior is how a [Robot] treats goals. The zero value accepts each goal,
// runs it until the test ends it, and stops it at once when asked.
type Behavior struct {
	Type         string
	Reject       bool
	RefuseCancel bool
	StopTime     time.Duration // from an accepted cancel to the goal's end
	Retention    time.Duration
	// Execute, if set, is called with each accepted goal.
	Execute func(*action.ServerGoal)
}

// Robot is a node with one action server. Like those of rclcpp and rclpy, its
// services queue ten requests and drop the oldest beyond that.
type Robot struct {
	// Link kills the robot or cuts it off.
	Link *memory.Transport

	mu    sync.Mutex
	goals []*action.ServerGoal
}

// NewRobot serves the action called name. A second call with one name is a respawn.
func NewRobot(t testing.TB, g *nodetest.Graph, name string, b Behavior) *Robot {
	t.Helper()
	r := &Robot{}
	node, err := rosbridge.NewNode(rosbridge.Config{
		Name: "robot", Types: g.Types, Steady: g.Clock,
		Open: func(id transport.Identity) (transport.Transport, error) {
			r.Link = g.Network.Join(id)
			return shallow{r.Link}, nil
		},
	})
	require.NoError(t, err)
	if b.Type == "" {
		b.Type = Fibonacci
	}
	_, err = action.NewServer(node, action.ServerConfig{
		Name: name, Type: b.Type, Retention: b.Retention,
		Accept:       func(*msgs.Message) bool { return !b.Reject },
		AcceptCancel: func(*action.ServerGoal) bool { return !b.RefuseCancel },
		Cancel: func(goal *action.ServerGoal) {
			g.Clock.AfterFunc(b.StopTime, func() { goal.Canceled(nil) })
		},
		Execute: func(goal *action.ServerGoal) {
			r.mu.Lock()
			r.goals = append(r.goals, goal)
			r.mu.Unlock()
			if b.Execute != nil {
				b.Execute(goal)
			}
		},
	})
	require.NoError(t, err)
	return r
}

// Goals returns every goal that the robot has accepted, oldest first.
func (r *Robot) Goals() []*action.ServerGoal {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.goals)
}

// Moving counts the goals that have not ended.
func (r *Robot) Moving() int {
	return len(slices.DeleteFunc(r.Goals(), func(g *action.ServerGoal) bool { return g.Status().Terminal() }))
}

type shallow struct{ transport.Transport }

func (s shallow) Serve(e transport.Endpoint, handle func([]byte, func([]byte) error)) (io.Closer, error) {
	e.QoS.Depth = 10
	return s.Transport.Serve(e, handle)
}

// Part is one kind of packet in the action protocol.
type Part struct {
	kind   memory.Kind
	suffix string
}

// The parts of the protocol.
var (
	GoalRequest   = Part{memory.Request, "/_action/send_goal"}
	Ack           = Part{memory.Response, "/_action/send_goal"}
	CancelRequest = Part{memory.Request, "/_action/cancel_goal"}
	CancelReply   = Part{memory.Response, "/_action/cancel_goal"}
	ResultRequest = Part{memory.Request, "/_action/get_result"}
	Result        = Part{memory.Response, "/_action/get_result"}
	Status        = Part{memory.Message, "/_action/status"}
	Feedback      = Part{memory.Message, "/_action/feedback"}
)

// Of returns the part for one action only, given by its absolute name.
func (p Part) Of(action string) Part { return Part{p.kind, action + p.suffix} }

// Is reports whether packet is this part.
func (p Part) Is(packet memory.Packet) bool {
	return packet.Kind == p.kind && strings.HasSuffix(packet.Name, p.suffix)
}

// Fates says what befalls each part; the rest are delivered. No two may overlap.
type Fates map[Part]memory.Fate

// Decide is an argument for [memory.Network.SetFaults].
func (f Fates) Decide(packet memory.Packet) memory.Fate {
	for part, fate := range f {
		if part.Is(packet) {
			return fate
		}
	}
	return memory.Fate{}
}
