package nodes

import (
	"time"

	"bt_executor/bt"
	"bt_executor/bt/value"
	"bt_executor/msgs"
	"bt_executor/rosbridge/feed"
	"bt_executor/rosbridge/ports"
	"bt_executor/rosbridge/transport"
)

var (
	messageTypePort = textPort("type", "The message type, such as std_msgs/msg/String.")
	topicPort       = textPort("topic_name", "The topic's name.")
)

func qosPort(doc string) bt.Port {
	return bt.Port{
		Name: "qos", Type: value.CodecOf[feed.QoS]().Type,
		Doc: "Any of reliable, best_effort, volatile, transient_local, latched, sensor_data and a depth. " + doc,
	}
}

// bindQoS reads the port qos, which must be a literal.
func bindQoS(c *bt.Config) feed.QoS {
	port := bt.Input[feed.QoS](c, "qos")
	if port.Key() != "" {
		c.Errorf("qos", "bad-port", `the port "qos" needs a literal, not a key`)
	}
	qos, _ := port.Get()
	return qos
}

type publisher struct {
	transport.Publisher
	opened time.Time
}

func (e *Env) publisher(topic string, t *msgs.Type, qos transport.QoS) (*publisher, error) {
	name, err := e.Node.ResolveTopic(topic)
	if err != nil {
		return nil, err
	}
	key := transport.Endpoint{Name: name, Type: t.Name(), QoS: qos}
	return e.publishers.get(key, func() (*publisher, error) {
		p, err := e.Node.Transport().Publisher(key)
		return &publisher{p, e.Node.Steady().Now()}, err
	})
}

func publishSpec(env *Env) *bt.Spec {
	message := bt.Port{Name: "message", Doc: "The message. message.a.b sets one field."}
	return &bt.Spec{
		ID: "RosPublish", Kind: bt.KindAction,
		Doc: "Publishes one message. Just after the topic is first advertised, it runs until a subscriber is found, so that the message is not lost.",
		Ports: []bt.Port{
			messageTypePort, topicPort, message, qosPort("Default: reliable and volatile."),
			msecPort("wait_msec", "For how long after the topic is first advertised to wait for a subscriber. Default: the parameter server_wait_timeout."),
			errorPort,
		},
		OpenPorts: ports.Open(message),
		New: func(c *bt.Config) (bt.Behavior, error) {
			t := bindType(c, env.Node.Types().Message)
			if t == nil {
				return nil, nil
			}
			qos := bindQoS(c).Profile()
			p := &publish{
				env: env, verdict: bindVerdict(c, env), wait: bt.Input[int64](c, "wait_msec"),
				message: env.Reader.Builder(t.Default()),
				topic:   bindEndpoint(c, func(name string) (*publisher, error) { return env.publisher(name, t, qos) }, topicPort.Name),
			}
			p.message.BindAll(c, message.Name)
			return p, nil
		},
	}
}

type publish struct {
	settling
	verdict
	env     *Env
	topic   *endpoint[*publisher]
	message *ports.Builder
	wait    *bt.In[int64]
}

func (p *publish) Tick(n *bt.Node) (bt.Status, error) {
	topic, err := p.topic.get()
	if err != nil {
		return p.unready(n, err)
	}
	wait, err := msec(p.wait, p.env.Discovery)
	if err != nil {
		return p.unready(n, err)
	}
	if p.env.Node.Steady().Now().Sub(topic.opened) < wait && topic.Matched() == 0 {
		return bt.Running, nil
	}
	message, err := p.message.Build()
	if err != nil {
		return p.unready(n, err)
	}
	if err := topic.Publish(message.Encode()); err != nil {
		return p.fail(n, "cannot publish on "+p.topic.name+": "+err.Error())
	}
	return p.succeed()
}

// settling is embedded by a node that runs only while discovery is under way, and then has nothing to stop.
type settling struct{}

func (settling) Halt(*bt.Node) {}

// AnswersAtOnce tells checkers that the node does not keep its siblings waiting.
func (settling) AnswersAtOnce() bool { return true }
