package nav2

import (
	"cmp"
	"errors"
	"strings"

	"bt_executor/bt"
	"bt_executor/bt/value"
	"bt_executor/msgs"
	"bt_executor/rosbridge/feed"
	"bt_executor/rosbridge/geom"
)

// topicSpecs are the nodes that act on a topic's latest message.
func topicSpecs(lib *library) []*bt.Spec {
	battery := batteryReader{state: latest[batteryState]{lib: lib, typeName: "sensor_msgs/msg/BatteryState"}}
	return []*bt.Spec{
		selectorSpec(lib, "ControllerSelector", "controller"),
		selectorSpec(lib, "GoalCheckerSelector", "goal_checker"),
		selectorSpec(lib, "PathHandlerSelector", "path_handler"),
		selectorSpec(lib, "PlannerSelector", "planner"),
		selectorSpec(lib, "ProgressCheckerSelector", "progress_checker"),
		selectorSpec(lib, "SmootherSelector", "smoother"),
		bt.Condition("IsBatteryLow", "Whether the battery's last report was at or below a level.", batteryLow{batteryReader: battery}),
		bt.Condition("IsBatteryCharging", "Whether the battery's last report was that it is charging.", batteryCharging{battery}),
		bt.Decorator("GoalUpdater", "Passes the goal on, or a newer one from a topic, and runs its child.", goalUpdater{
			goal:  latest[stamped]{lib: lib, typeName: poseType},
			goals: latest[stamped]{lib: lib, typeName: "nav_msgs/msg/Goals"},
		}),
	}
}

// latest follows a topic, and decodes each message that is asked for into a T once.
type latest[T any] struct {
	lib      *library
	typeName string

	topic   string
	feed    *feed.Feed
	message *msgs.Message // nil until there is one
	decoded T
}

func (t *latest[T]) follow(topic string) (err error) {
	if topic != t.topic || t.feed == nil {
		t.topic = topic
		t.feed, err = t.lib.env.Feed(topic, t.typeName, feed.QoS{})
	}
	return err
}

// followEarly subscribes at load, if the port's topic is known by then.
func (t *latest[T]) followEarly(port *bt.In[string]) error {
	if topic, err := port.Get(); err == nil {
		return t.follow(topic)
	}
	return nil
}

// read returns the topic's latest message, or the zero T.
func (t *latest[T]) read(in *inputs, topic string) *T {
	if err := t.follow(topic); err != nil {
		in.check(err)
		return &t.decoded
	}
	t.feed.Poll()
	if m := t.feed.Latest().Message(); m != t.message {
		if t.message, t.decoded = m, *new(T); m != nil {
			in.check(m.To(&t.decoded))
		}
	}
	return &t.decoded
}

func selectorSpec(lib *library, id, what string) *bt.Spec {
	words := strings.ReplaceAll(what, "_", " ")
	fallback, selected := "default_"+what, "selected_"+what
	return &bt.Spec{
		ID: id, Kind: bt.KindAction, Doc: "Gives the " + words + " last named on a topic, or else a default.",
		Ports: []bt.Port{
			{Name: fallback, Type: value.StringType, Doc: "The " + words + " to use until one is named."},
			{Name: "topic_name", Type: value.StringType, Default: what + "_selector", Doc: "A std_msgs/String topic."},
			{Name: selected, Type: value.StringType, Direction: bt.DirOut, Doc: "The " + words + " to use."},
		},
		New: func(c *bt.Config) (bt.Behavior, error) {
			s := &selector{
				fallback: bt.Input[string](c, fallback), topic: bt.Input[string](c, "topic_name"), selected: bt.Output[string](c, selected),
				named: latest[struct{ Data string }]{lib: lib, typeName: "std_msgs/msg/String"},
			}
			err := s.named.followEarly(s.topic)
			if tree := c.Tree(); err == nil && s.topic.Key() == "" {
				c.OnClose(s.named.feed.Watch(func(*feed.Sample) { tree.Wake() }))
			}
			return s, err
		},
	}
}

type selector struct {
	fallback, topic *bt.In[string]
	selected        *bt.Out[string]
	named           latest[struct{ Data string }]
}

// settled reports whether the node's choice can change only by a message, which wakes the tree.
func (s *selector) settled(n *bt.Node) bool {
	return n.Status() == bt.Success && s.topic.Key() == "" && s.fallback.Key() == ""
}

func (s *selector) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	choice := cmp.Or(s.named.read(&in, read(&in, s.topic)).Data, read(&in, s.fallback))
	if choice != "" {
		in.check(s.selected.Set(choice))
	}
	return verdict(n, &in, choice != "", "nothing has been selected, and there is no default")
}

type batteryState struct {
	Voltage, Percentage float64
	PowerSupplyStatus   uint8
}

// charging is BatteryState's POWER_SUPPLY_STATUS_CHARGING.
const charging = 1

type batteryReader struct {
	Topic bt.In[string] `port:"battery_topic" default:"/battery_status" doc:"A sensor_msgs/BatteryState topic."`

	state latest[batteryState]
}

func (b *batteryReader) Init(*bt.Config) error { return b.state.followEarly(&b.Topic) }

func (b *batteryReader) report(in *inputs) *batteryState { return b.state.read(in, read(in, &b.Topic)) }

type batteryLow struct {
	Minimum   bt.In[float64] `port:"min_battery" doc:"The level: a fraction of full charge, or volts."`
	IsVoltage bt.In[bool]    `port:"is_voltage" default:"false" doc:"Compare the voltage."`
	batteryReader
}

func (b *batteryLow) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	report := b.report(&in)
	level := report.Percentage
	if read(&in, &b.IsVoltage) {
		level = report.Voltage
	}
	return verdict(n, &in, b.state.message != nil && level <= read(&in, &b.Minimum), "the battery is not known to be low")
}

type batteryCharging struct{ batteryReader }

func (b *batteryCharging) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	return verdict(n, &in, b.report(&in).PowerSupplyStatus == charging, "the battery is not known to be charging")
}

// stamped is the part of a pose, or of nav_msgs/Goals, that decides whether it is an update.
type stamped struct {
	Header geom.Header
	Goals  *msgs.List
}

type goalUpdater struct {
	Goal         view[stamped] `port:"input_goal" doc:"The goal."`
	UpdatedGoal  bt.Out[any]   `port:"output_goal" doc:"The goal, or a newer one from the topic goal_update."`
	Goals        view[stamped] `port:"input_goals" doc:"The goals."`
	UpdatedGoals bt.Out[any]   `port:"output_goals" doc:"The goals, or newer ones from the topic goals_update."`

	goal, goals latest[stamped]
}

func (g *goalUpdater) Init(*bt.Config) error {
	settings := &g.goal.lib.settings
	err := g.goal.follow(settings.GoalUpdaterTopic)
	if g.UpdatedGoals.Given() {
		err = errors.Join(err, g.goals.follow(settings.GoalsUpdaterTopic))
	}
	return err
}

func (g *goalUpdater) Tick(n *bt.Node) (bt.Status, error) {
	var in inputs
	passOn(&in, &g.Goal, &g.goal, &g.UpdatedGoal)
	passOn(&in, &g.Goals, &g.goals, &g.UpdatedGoals)
	if in.err != nil {
		return bt.Failure, in.err
	}
	return n.Child().Tick(), nil
}

// passOn writes the newer of a port's value and a topic's to an output.
func passOn(in *inputs, port *view[stamped], topic *latest[stamped], output *bt.Out[any]) {
	if !output.Given() {
		return
	}
	given, update := port.read(in).Header.Stamp, topic.read(in, topic.topic)
	newer := update.Header.Stamp.After(given) || topic.lib.profile.updatesOnEqualStamps && update.Header.Stamp.Equal(given)
	if newer && !update.Header.Stamp.IsZero() && (update.Goals == nil || update.Goals.Len() > 0) {
		in.check(output.Set(topic.message))
	} else if port.given() {
		in.check(output.Set(port.raw))
	}
}
