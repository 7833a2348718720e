// Package nodes is the tree nodes that reach any ROS interface with no plugin:
// actions, services, topics, parameters, transforms and the log. It also makes
// the nodes that a manifest defines.
//
// None of them needs a server at load, and none blocks a tick.
package nodes

import (
	"sync"
	"sync/atomic"
	"time"

	"bt_executor/bt"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/feed"
	"bt_executor/rosbridge/ports"
	"bt_executor/rosbridge/tf"
	"bt_executor/rosbridge/transport"
)

// Env is what the ROS nodes of all trees share. It keeps each endpoint for as
// long as the ROS node lives, so that discovery is over before a mission starts
// and a topic's last message is at hand. It is safe for concurrent use.
type Env struct {
	Node  *rosbridge.Node
	Goals *action.Owner
	// Discovery is how long a service, a topic's peer or a transform may take to be
	// found, unless a node says otherwise. Set it before a tree is built.
	Discovery time.Duration
	// Reader reads the text forms of messages, and gives their port types.
	Reader ports.Reader
	// TF returns the transforms. The first call starts listening.
	TF func() (*tf.Buffer, error)

	frame      atomic.Value // string
	services   cache[transport.Endpoint, *serviceClient]
	publishers cache[transport.Endpoint, *publisher]
	feeds      cache[feedKey, *feed.Feed]
}

type feedKey struct {
	name, typeName string
	qos            feed.QoS
}

// NewEnv returns the environment of a ROS node, whose goals owner answers for.
func NewEnv(node *rosbridge.Node, owner *action.Owner) *Env {
	e := &Env{Node: node, Goals: owner, Discovery: action.DefaultServerWait}
	e.SetFrame("map")
	e.Reader = ports.Reader{Now: node.Now, Frame: func() string { return e.frame.Load().(string) }}
	e.TF = sync.OnceValues(func() (*tf.Buffer, error) { return tf.Listen(node) })
	return e
}

// SetFrame changes the frame of poses that are written as x;y;yaw, at first "map".
func (e *Env) SetFrame(frame string) { e.frame.Store(frame) }

// Register adds this package's nodes. They give way to a user's own of the same name.
func Register(registry *bt.Registry, env *Env) {
	registry.Bundle(
		rosActionSpec(env), rosServiceSpec(env), publishSpec(env), topicConditionSpec(env), waitForMessageSpec(env),
		getParameterSpec(env), setParameterSpec(env), lookupTransformSpec(env), logSpec(env),
	)
}

// Feed returns the shared subscription to a topic. The name is resolved and remapped.
func (e *Env) Feed(topic, typeName string, qos feed.QoS) (*feed.Feed, error) {
	name, err := e.Node.ResolveTopic(topic)
	if err != nil {
		return nil, err
	}
	t, err := e.Node.Types().Message(typeName)
	if err != nil {
		return nil, err
	}
	return e.feeds.get(feedKey{name, t.Name(), qos}, func() (*feed.Feed, error) { return feed.Open(e.Node, name, t, qos) })
}

type cache[K comparable, V any] struct {
	mu    sync.Mutex
	items map[K]V
}

func (c *cache[K, V]) get(key K, open func() (V, error)) (V, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if item, ok := c.items[key]; ok {
		return item, nil
	}
	item, err := open()
	if err == nil {
		if c.items == nil {
			c.items = map[K]V{}
		}
		c.items[key] = item
	}
	return item, err
}
