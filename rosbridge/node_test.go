package rosbridge_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/nodetest"
	"bt_executor/rosbridge/param"
	"bt_executor/rosbridge/transport"
)

func TestTopicsAreRemappedAndTyped(t *testing.T) {
	g := nodetest.New(t)
	talker := g.Node("talker", "-r", "__ns:=/r1", "-r", "chatter:=news")
	type text struct{ Data string }
	publisher, err := rosbridge.NewPublisher[text](talker, "chatter", "std_msgs/String", transport.QoS{})
	require.NoError(t, err)
	var heard []string
	_, err = rosbridge.Subscribe(g.Node("listener"), "/r1/news", "std_msgs/msg/String", transport.QoS{},
		func(m *msgs.Message) { heard = append(heard, m.String()) })
	require.NoError(t, err)

	for range 2 {
		require.NoError(t, publisher.Publisher.Publish([]byte{0, 1}))
	}
	require.NoError(t, publisher.Publish(text{"hello"}))
	g.Advance(0)
	require.Len(t, heard, 1)
	assert.Contains(t, heard[0], "hello")
	assert.Equal(t, 1, g.Logs.FilterMessageSnippet("malformed messages on /r1/news").Len())
}

func TestUnknownTypesAndBadNamesAreRefused(t *testing.T) {
	node := nodetest.New(t).Node("n")
	_, err := rosbridge.NewPublisher[any](node, "a", "std_msgs/msg/Strng", transport.QoS{})
	assert.ErrorIs(t, err, msgs.ErrUnknownType)
	_, err = rosbridge.NewClient[any, any](node, "a b", "std_srvs/srv/Empty")
	assert.ErrorContains(t, err, "not a ROS name")
}

func TestUseSimTime(t *testing.T) {
	g := nodetest.New(t)
	node, fired := g.Node("n", "-p", "use_sim_time:=true"), false
	clock, err := rosbridge.NewPublisher[string](g.Node("gazebo"), "/clock", "rosgraph_msgs/msg/Clock", transport.QoS{})
	require.NoError(t, err)
	reach := func(seconds string) {
		require.NoError(t, clock.Publish("{clock: {sec: "+seconds+"}}"))
		g.Advance(time.Hour)
	}
	node.TreeClock().AfterFunc(5*time.Second, func() { fired = true })

	reach("0")
	assert.Zero(t, node.Now().UnixNano())
	assert.Equal(t, 1, g.Logs.FilterMessageSnippet("nothing has come on /clock").Len())
	for _, seconds := range []string{"1000", "1004", "20"} {
		reach(seconds)
		assert.False(t, fired, seconds)
	}
	assert.Equal(t, int64(20), node.Now().Unix())
	assert.Equal(t, 1, g.Logs.FilterMessageSnippet("jumped back").Len())
	reach("21")
	assert.True(t, fired)
}

func TestParameterServices(t *testing.T) {
	g := nodetest.New(t)
	node := g.Node("n", "-p", "limits.rate:=5")
	require.NoError(t, node.ServeParameters())
	rate := param.Declare(node.Params(), param.Spec[float64]{Name: "limits.rate", Doc: "How often.", Min: 1, Max: 10})
	type event struct{ ChangedParameters []param.Named }
	var events []event
	_, err := rosbridge.Subscribe(g.Node("watcher"), "/parameter_events", "rcl_interfaces/msg/ParameterEvent", transport.QoS{},
		func(e event) { events = append(events, e) })
	require.NoError(t, err)

	const tooFast, seven = "{name: limits.rate, value: {type: 3, double_value: 11}}", "{name: limits.rate, value: {type: 2, integer_value: 7}}"
	for _, c := range []struct {
		service, typeName, request, field string
		want                              any
	}{
		{"list_parameters", "ListParameters", "", "result.names[1]", "use_sim_time"},
		{"list_parameters", "ListParameters", "{depth: 1}", "result.names[0]", "use_sim_time"},
		{"list_parameters", "ListParameters", "{prefixes: [limits], depth: 1}", "result.prefixes[0]", "limits"},
		{"get_parameter_types", "GetParameterTypes", "{names: [absent, limits.rate]}", "types[1]", uint64(param.Double)},
		{"describe_parameters", "DescribeParameters", "{names: [limits.rate]}", "descriptors[0].floating_point_range[0].to_value", 10.0},
		{"set_parameters_atomically", "SetParametersAtomically", "{parameters: [" + seven + "," + tooFast + "]}", "result.successful", false},
		{"get_parameters", "GetParameters", "{names: [limits.rate]}", "values[0].double_value", 5.0},
		{"set_parameters", "SetParameters", "{parameters: [" + seven + "," + tooFast + "]}", "results[1].reason", "parameter limits.rate: 11 is not between 1 and 10"},
	} {
		got, err := g.Call("/n/"+c.service, "rcl_interfaces/srv/"+c.typeName, c.request).Get(c.field)
		require.NoError(t, err, c.service)
		assert.Equal(t, c.want, got, c.service)
	}
	assert.Equal(t, 7.0, rate.Get())
	require.Len(t, events, 1)
	assert.Equal(t, 7.0, events[0].ChangedParameters[0].Value.DoubleValue)
}
