package nodes

import (
	"sync"
	"sync/atomic"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/clock"
	"bt_executor/msgs"
	"bt_executor/rosbridge/feed"
	"bt_executor/rosbridge/ports"
)

const (
	forever time.Duration = 1<<63 - 1
	// maxBacklog bounds the messages that a waiting node has yet to test.
	maxBacklog = 1024
	// patience is how long a node waits before it says that its topic seems not to exist.
	patience = 5 * time.Second
)

// listener is what the nodes that read a topic have in common.
type listener struct {
	verdict
	env     *Env
	topic   *endpoint[*feed.Feed]
	test    *ports.Test
	outputs ports.Outputs
	maxAge  *bt.In[int64]
}

func listenerSpec(env *Env, spec *bt.Spec, own []bt.Port, create func(*bt.Config, listener) bt.Behavior) *bt.Spec {
	message := outputPort("message", nil, "The message. message.a.b gives one field.")
	spec.Ports = append(append([]bt.Port{
		messageTypePort, topicPort,
		textPort("test", "A script that the message must pass, such as message.percentage > 0.2."),
		message, qosPort("By default it suits every publisher."),
	}, own...), errorPort)
	spec.OpenPorts = ports.Open(message)
	spec.New = func(c *bt.Config) (bt.Behavior, error) {
		t := bindType(c, env.Node.Types().Message)
		if t == nil {
			return nil, nil
		}
		qos := bindQoS(c)
		source, _ := c.Attr("test")
		maxAge := bt.Input[int64](c, "max_age_msec")
		open := func(name string) (*feed.Feed, error) {
			topic, err := env.Feed(name, t.Name(), qos)
			if err == nil && maxAge != nil && maxAge.Given() {
				topic.KeepTime()
			}
			return topic, err
		}
		l := listener{
			env: env, verdict: bindVerdict(c, env), maxAge: maxAge,
			topic: bindEndpoint(c, open, topicPort.Name),
			test:  ports.NewTest(c, "test", source.Value, message.Name, t),
		}
		l.outputs.BindAll(c, message.Name, t)
		return create(c, l), nil
	}
	return spec
}

func (l *listener) isYounger(s *feed.Sample, maxAge time.Duration) bool {
	return maxAge == forever || l.env.Node.TreeClock().Now().Sub(s.Received) < maxAge
}

// Details tells a viewer about the topic.
func (l *listener) Details(*bt.Node) []bt.Detail {
	topic := l.topic.current
	if topic == nil {
		return nil
	}
	details := []bt.Detail{{Name: "topic", Value: topic.Name()}}
	if m := topic.Latest().Message(); m != nil {
		details = append(details, bt.Detail{Name: "message", Value: m})
	}
	return details
}

func topicConditionSpec(env *Env) *bt.Spec {
	return listenerSpec(env, &bt.Spec{
		ID: "RosTopicCondition", Kind: bt.KindCondition,
		Doc: "Tests a topic's latest message. Just after the topic is first subscribed to, it runs until there is one.",
	}, []bt.Port{
		msecPort("max_age_msec", "Fail if the message arrived longer ago than this. Default: no limit."),
		msecPort("wait_msec", "For how long after the topic is first subscribed to, to wait for a message. Default: the parameter server_wait_timeout."),
	}, func(c *bt.Config, l listener) bt.Behavior {
		t := &topicCondition{listener: l, wait: bt.Input[int64](c, "wait_msec")}
		_, errorIsKept := c.Attr(errorPort.Name)
		t.keyless = l.topic.isFixed() && l.test.IsPure() && !l.outputs.Any() && !errorIsKept && (l.maxAge == nil || l.maxAge.Key() == "")
		c.OnClose(t.alarm.unwatch)
		return t
	})
}

type topicCondition struct {
	settling
	listener
	wait  *bt.In[int64]
	alarm alarm

	keyless bool      // it neither reads nor writes the blackboard
	judged  bool      // the last tick had a message
	expiry  time.Time // of that message, or zero if it has none to come

	// The reasons are made once for each topic, so that failing allocates nothing.
	stale, unfit string
}

func (t *topicCondition) Tick(n *bt.Node) (bt.Status, error) {
	t.judged, t.expiry = false, time.Time{}
	topic, err := t.topic.get()
	if err != nil {
		return t.unready(n, err)
	}
	if topic != t.alarm.topic {
		t.alarm.watch(topic, n.Tree(), t.env)
		t.stale = "the latest message on " + topic.Name() + " is too old"
		if t.test != nil {
			t.unfit = "the latest message on " + topic.Name() + " fails the test " + t.test.Source
		}
	}
	sample := t.alarm.look()
	if t.test.IsPure() && !t.outputs.Any() { // no part of the message reaches the blackboard
		defer sample.Release()
	}
	message := sample.Message()
	if message == nil {
		return t.unheard(n, topic)
	}
	maxAge, err := msec(t.maxAge, forever)
	if err != nil {
		return t.unready(n, err)
	}
	t.judged = true
	if !t.isYounger(sample, maxAge) {
		return t.fail(n, t.stale)
	}
	if maxAge != forever {
		t.expiry = sample.Received.Add(maxAge)
	}
	if err := t.outputs.Update(message); err != nil {
		return bt.Failure, err
	}
	if passes, err := t.test.Passes(message); err != nil {
		return bt.Failure, err
	} else if !passes {
		return t.fail(n, t.unfit)
	}
	return t.succeed()
}

// Holds is true if only a message or its ageing can change the result, and both will wake the tree.
func (t *topicCondition) Holds(*bt.Node) bool {
	return t.keyless && t.judged && t.alarm.standGuard(t.expiry)
}

func (t *topicCondition) unheard(n *bt.Node, topic *feed.Feed) (bt.Status, error) {
	wait, err := msec(t.wait, t.env.Discovery)
	if err != nil {
		return t.unready(n, err)
	}
	if topic.Age() < wait {
		return bt.Running, nil
	}
	return t.fail(n, silence(topic))
}

func silence(topic *feed.Feed) string {
	reason := "no message has arrived on " + topic.Name()
	if trouble := topic.Trouble(); trouble != "" {
		reason += ": " + trouble
	} else if !topic.Offered() {
		reason += ": it has no publisher"
	}
	return reason
}

func waitForMessageSpec(env *Env) *bt.Spec {
	return listenerSpec(env, &bt.Spec{
		ID: "RosWaitForMessage", Kind: bt.KindAction,
		Doc: "Runs until a message that passes the test arrives. A latched message counts. Put it under a Timeout to limit the wait.",
	}, []bt.Port{
		msecPort("max_age_msec", "Also take a message that arrived less than this before the node started. 0 takes only new ones, even on a latched topic."),
	}, func(_ *bt.Config, l listener) bt.Behavior { return bt.FromStateful(&waitForMessage{listener: l}) })
}

type waitForMessage struct {
	listener
	stop    func()
	doubt   clock.Timer
	doubted atomic.Bool

	mu      sync.Mutex
	backlog []*feed.Sample
}

func (w *waitForMessage) OnStart(n *bt.Node) (bt.Status, error) {
	topic, err := w.topic.get()
	if err != nil {
		return w.unready(n, err)
	}
	var usual time.Duration
	if topic.Latched() {
		usual = forever
	}
	maxAge, err := msec(w.maxAge, usual)
	if err != nil {
		return w.unready(n, err)
	}
	w.take()
	w.stop = topic.Watch(func(s *feed.Sample) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.backlog = append(w.backlog[max(0, len(w.backlog)+1-maxBacklog):], s)
		n.Tree().Wake()
	})
	w.doubt = w.env.Node.Steady().AfterFunc(patience, func() {
		if topic.Latest() == nil && !topic.Offered() && !w.doubted.Swap(true) {
			w.env.Node.Log().Warn(n.String() + " is still waiting: " + silence(topic))
		}
	})
	if held := topic.Latest(); held != nil && w.isYounger(held, maxAge) {
		return w.judge(n, held)
	}
	return bt.Running, nil
}

func (w *waitForMessage) OnRunning(n *bt.Node) (bt.Status, error) { return w.judge(n, w.take()...) }

func (w *waitForMessage) OnHalted(*bt.Node) {
	w.stop()
	w.doubt.Stop()
}

func (w *waitForMessage) take() []*feed.Sample {
	w.mu.Lock()
	defer w.mu.Unlock()
	samples := w.backlog
	w.backlog = nil
	return samples
}

func (w *waitForMessage) judge(n *bt.Node, samples ...*feed.Sample) (bt.Status, error) {
	message, err := w.firstFit(samples)
	if message == nil && err == nil {
		return bt.Running, nil
	}
	w.OnHalted(n)
	if err == nil {
		err = w.outputs.Write(message)
	}
	if err != nil {
		return bt.Failure, err
	}
	return w.succeed()
}

func (w *waitForMessage) firstFit(samples []*feed.Sample) (*msgs.Message, error) {
	for _, s := range samples {
		if message := s.Message(); message != nil {
			if passes, err := w.test.Passes(message); passes || err != nil {
				return message, err
			}
		}
	}
	return nil, nil
}
