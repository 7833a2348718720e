package goals_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"bt_executor/bt"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	at "bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/goals"
	"bt_executor/rosbridge/memory"
	"bt_executor/rosbridge/transport"
)

// This file is the cast of the simulation: random trees, unreliable robots, and
// a record of each goal kept by onlookers who share no logic with the client.

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func upTo(r *rand.Rand, limits ...time.Duration) time.Duration {
	return time.Duration(r.Int64N(int64(pick(r, limits...)) + 1))
}

func randomTree(r *rand.Rand, depth, robots int) string {
	if depth == 0 || r.IntN(5) == 0 {
		if r.IntN(5) == 0 {
			return pick(r, `<AlwaysSuccess/>`, `<AlwaysFailure/>`, `<Sleep msec="3"/>`, `<Sleep msec="700"/>`, `<Coin/>`)
		}
		return fmt.Sprintf(`<Trip robot="%d"/>`, r.IntN(robots))
	}
	tag, children := pick(r, `Timeout msec="2"`, `Timeout msec="400"`, `Timeout msec="8000"`, `Repeat num_cycles="2"`,
		`RetryUntilSuccessful num_attempts="3"`, `Inverter`), 1
	if r.IntN(3) > 0 {
		tag, children = pick(r, `Sequence`, `Fallback`, `ReactiveSequence`, `ReactiveFallback`, `Parallel`,
			`Parallel success_count="1"`, `ParallelAll`), 2+r.IntN(2)
	}
	var body strings.Builder
	for range children {
		body.WriteString(randomTree(r, depth-1, robots))
	}
	name, _, _ := strings.Cut(tag, " ")
	return "<" + tag + ">" + body.String() + "</" + name + ">"
}

// errand is one run of a Trip node. Its number travels as the goal's order.
type errand struct {
	node    *bt.Node
	began   time.Time
	over    bool
	records []*record
}

// record is what is known of one goal that went on the wire.
type record struct {
	errand   *errand
	letGo    time.Time // when its node ended, was halted or was paused
	robot    *robot    // that accepted it
	served   *action.ServerGoal
	stubborn bool // the robot refuses to cancel it
	reported bool // a warning has named it
}

func (g *record) moving() bool {
	return g.served != nil && !g.robot.dead && !g.served.Status().Terminal()
}

// trip is the leaf that sends goals, and now and then replaces or cancels them.
type trip struct {
	*goals.Slot
	Robot bt.In[int] `port:"robot"`

	sim    *simulation
	client *action.Client
	errand *errand
	goal   *msgs.Message
}

func (t *trip) Init(c *bt.Config) error {
	t.Slot = goals.NewSlot(c.Node())
	robot, err := t.Robot.Get()
	if err == nil {
		t.client, err = t.sim.owner.Client(robotName(robot), at.Fibonacci)
	}
	return err
}

func (t *trip) Tick(n *bt.Node) (bt.Status, error) {
	s := t.sim
	if n.Status() != bt.Running {
		t.errand, t.goal = &errand{node: n, began: s.clock.Now()}, goalOf(t.client, len(s.errands))
		s.errands = append(s.errands, t.errand)
		t.Start(t.client, t.goal, action.GoalOptions{})
	} else if s.stormy && s.random.IntN(20) == 0 {
		t.Replace(t.goal)
	}
	if s.stormy && s.random.IntN(300) == 0 {
		panic("broken node")
	}
	status, outcome := t.Poll()
	if outcome != nil {
		s.checkOutcome(t.errand, outcome)
		t.letGo(true)
	}
	return status, nil
}

func (t *trip) Halt(n *bt.Node)  { t.Slot.Halt(n); t.letGo(true) }
func (t *trip) Pause(n *bt.Node) { t.Slot.Pause(n); t.letGo(false) }

func (t *trip) letGo(over bool) {
	t.errand.over = over
	for _, g := range t.errand.records {
		if g.letGo.IsZero() {
			g.letGo = t.sim.clock.Now()
		}
	}
}

type coin struct{ sim *simulation }

func (c *coin) Tick(*bt.Node) (bt.Status, error) { return bt.StatusOf(c.sim.random.IntN(2) == 0), nil }

type robot struct {
	link      *memory.Transport
	dead      bool
	retention time.Duration
}

func robotName(i int) string { return string(rune('a' + i)) }

func (s *simulation) spawn(i int) {
	r := &robot{}
	s.robots[i] = r
	node := s.join("robot", func(link *memory.Transport) transport.Transport { r.link = link; return link })
	// Longer than any duplicate takes: ROS itself never repeats a request.
	r.retention = pick(s.random, time.Minute, time.Hour)
	_, err := action.NewServer(node, action.ServerConfig{
		Name: robotName(i), Type: at.Fibonacci,
		Retention: r.retention,
		Accept:    func(goal *msgs.Message) bool { return orderOf(goal)%11 != 10 },
		Execute: func(served *action.ServerGoal) {
			g := s.records[served.ID()]
			g.robot, g.served, g.stubborn = r, served, s.random.IntN(25) == 0
			served.Feedback(nil)
			if end := pick(s.random, served.Succeed, served.Succeed, served.Succeed, served.Abort, served.Canceled, nil); end != nil {
				s.clock.AfterFunc(upTo(s.random, 0, 20*ms, time.Second, 20*time.Second), func() { end(nil) })
			}
		},
		AcceptCancel: func(served *action.ServerGoal) bool { return !s.stormy || !s.records[served.ID()].stubborn },
		Cancel: func(served *action.ServerGoal) {
			s.clock.AfterFunc(upTo(s.random, 0, 50*ms, 50*ms, 8*time.Second), func() { served.Canceled(nil) })
		},
	})
	s.must(err)
}

func orderOf(goal *msgs.Message) int64 {
	order, _ := goal.Field("order")
	return order.(int64)
}

var humble = msgs.Builtin(msgs.Humble)

func (s *simulation) join(name string, wrap func(*memory.Transport) transport.Transport) *rosbridge.Node {
	config := rosbridge.Config{Name: name, Types: humble, Steady: s.clock, Open: func(id transport.Identity) (transport.Transport, error) {
		return wrap(s.network.Join(id)), nil
	}}
	if name != "robot" {
		config.Log = s.log
	}
	node, err := rosbridge.NewNode(config)
	s.must(err)
	return node
}

// tap is the executor's transport, watched for the goals it sends.
type tap struct {
	transport.Transport
	sim *simulation
}

func (t tap) Client(e transport.Endpoint) (transport.Client, error) {
	c, err := t.Transport.Client(e)
	if strings.HasSuffix(e.Name, "/send_goal") {
		c = tappedClient{c, t.sim}
	}
	return c, err
}

type tappedClient struct {
	transport.Client
	sim *simulation
}

func (c tappedClient) Call(request []byte, reply func([]byte)) (func(), error) {
	c.sim.goalSent(action.ID(request[4:]), int(binary.LittleEndian.Uint32(request[20:])))
	return c.Client.Call(request, reply)
}
