// Package probe is the ROS node through which tests watch and drive Nav2. It is
// the robot's base, a client of the navigator, and a relay that notes each
// request on its way to Nav2's servers. Tests call it with net/rpc, because it
// runs inside their confined network and they do not.
package probe

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/transport"
)

// patience bounds each wait.
const patience = 90 * time.Second

// Event is something that the probe did or saw.
type Event struct {
	At time.Time
	// Name is that of a relayed request (see Relayed), or "goal", "cancel" or "log".
	Name string
	Text string
}

// Probe is the node. Its exported methods are the remote calls.
type Probe struct {
	node     *rosbridge.Node
	base     *base
	actions  map[bool]*action.Client // by whether it takes several poses
	goalPose *rosbridge.Publisher[geom.PoseStamped]
	manager  *manager

	mu     sync.Mutex
	events []Event
	goals  []*action.Goal
}

// None stands for an absent argument or result.
type None = bool

// New starts the probe on node.
func New(node *rosbridge.Node) (*Probe, error) {
	p := &Probe{node: node, actions: map[bool]*action.Client{}}
	owner := action.NewOwner(node, action.Options{ServerWait: patience})
	var errs [6]error
	p.base, errs[0] = newBase(node)
	p.actions[false], errs[1] = owner.Client("navigate_to_pose", "nav2_msgs/action/NavigateToPose")
	p.actions[true], errs[2] = owner.Client("navigate_through_poses", "nav2_msgs/action/NavigateThroughPoses")
	p.goalPose, errs[3] = rosbridge.NewPublisher[geom.PoseStamped](node, "goal_pose", "geometry_msgs/msg/PoseStamped", transport.QoS{Depth: 1})
	p.manager, errs[4] = newManager(node)
	_, errs[5] = rosbridge.Subscribe(node, "behavior_tree_log", "nav2_msgs/msg/BehaviorTreeLog", transport.QoS{}, p.logged)
	return p, errors.Join(errs[:]...)
}

type treeLog struct {
	EventLog []struct{ NodeName, PreviousStatus, CurrentStatus string }
}

func (p *Probe) logged(log treeLog) {
	for _, e := range log.EventLog {
		p.note(time.Now(), "log", e.NodeName+" "+e.PreviousStatus+" "+e.CurrentStatus)
	}
}

func (p *Probe) note(at time.Time, name, text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.events = append(p.events, Event{at, name, text})
}

// Reset puts the robot at a pose and forgets the events so far.
func (p *Probe) Reset(at geom.Pose, _ *None) error {
	p.base.place(at)
	time.Sleep(5 * basePeriod)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.events = nil
	return nil
}

// Goal is a goal of either action. It goes through Poses if there are several.
type Goal struct {
	Pose         geom.PoseStamped
	Poses        []geom.PoseStamped
	BehaviorTree string
}

// Send sends a goal and returns its number.
func (p *Probe) Send(g Goal, number *int) error {
	client := p.actions[len(g.Poses) > 1]
	goal, err := client.Type().Goal.From(g)
	if err = errors.Join(err, until("the navigator", client.Ready)); err != nil {
		return err
	}
	sent := client.NewGoal(goal, action.GoalOptions{})
	p.mu.Lock()
	*number, p.goals = len(p.goals), append(p.goals, sent)
	p.mu.Unlock()
	p.note(time.Now(), "goal", "")
	sent.Send()
	return nil
}

// Publish sends a goal as RViz does.
func (p *Probe) Publish(pose geom.PoseStamped, _ *None) error {
	if err := until("a reader of goal_pose", func() bool { return p.goalPose.Matched() > 0 }); err != nil {
		return err
	}
	return p.goalPose.Publish(pose)
}

func (p *Probe) goal(number int) *action.Goal {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.goals[number]
}

// Cancel asks for a goal to be cancelled.
func (p *Probe) Cancel(number int, _ *None) error {
	p.note(time.Now(), "cancel", "")
	p.goal(number).Cancel()
	return nil
}

// Ending is how a goal ended, its last feedback, and where the robot then was.
type Ending struct {
	Outcome  string
	Robot    geom.Point
	Feedback struct {
		CurrentPose            geom.PoseStamped
		NavigationTime         time.Duration
		NumberOfRecoveries     int
		NumberOfPosesRemaining int
		DistanceRemaining      float64
	}
}

// Wait waits for the end of a goal.
func (p *Probe) Wait(number int, ending *Ending) error {
	goal := p.goal(number)
	if err := until("the goal's end", func() bool { return goal.Outcome() != nil }); err != nil {
		return err
	}
	ending.Outcome, ending.Robot = goal.Outcome().Kind.String(), p.base.position()
	if feedback := goal.Feedback(); feedback != nil {
		return feedback.To(&ending.Feedback)
	}
	return nil
}

// Await waits until there is an event of that name, and returns all so far.
func (p *Probe) Await(name string, events *[]Event) error {
	return until(name, func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		*events = slices.Clone(p.events)
		return slices.ContainsFunc(*events, func(e Event) bool { return e.Name == name })
	})
}

func until(what string, done func() bool) error {
	for deadline := time.Now().Add(patience); !done(); time.Sleep(3 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("gave up waiting for %s", what)
		}
	}
	return nil
}

// describe returns a request as text that does not depend on when it was sent or
// where the robot was: a path is cut down to its last position.
func describe(request *msgs.Message) string {
	if goal, ok := request.Field("goal"); ok {
		request = goal.(*msgs.Message)
	} else if _, cancels := request.Field("goal_info"); cancels {
		return ""
	}
	if end, err := request.Get("path.poses[-1].pose.position"); err == nil {
		rest, _ := request.Set("path", "{}")
		return fmt.Sprintf("to %v with %v", end, rest)
	}
	return request.String()
}
