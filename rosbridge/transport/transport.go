// Package transport is the contract between a ROS node and the middleware under
// it. A transport moves CDR bytes and knows nothing of actions, parameters,
// remapping or time: those are written once, above it.
//
// Names are absolute and already remapped. Types are written in full, as
// "std_msgs/msg/String", "std_srvs/srv/Trigger" or
// "nav2_msgs/action/Spin_SendGoal". Bytes start with the 4-byte CDR header;
// on arrival their padding may differ, and more of it may follow them.
//
// Every method may be called from any goroutine, callbacks included, and none
// waits for a peer. A callback owns the bytes it is given, must not block, and
// never runs inside the call that caused it. The callbacks of one endpoint run
// one at a time, in order. A callback under way may outlast Close.
package transport

import (
	"io"
	"time"
)

// Identity is the ROS node that a transport stands for.
type Identity struct {
	Name      string
	Namespace string // absolute
	Enclave   string // security enclave; empty for the default
}

// Transport is one ROS node's connection to the graph.
type Transport interface {
	Publisher(e Endpoint) (Publisher, error)
	Subscribe(e Endpoint, receive func(cdr []byte)) (Subscription, error)
	Client(e Endpoint) (Client, error)
	// Serve answers a service. handle may call reply once, at any later time.
	Serve(e Endpoint, handle func(request []byte, reply func(response []byte) error)) (io.Closer, error)

	// Publishers lists the publishers of a topic, matched with ours or not.
	Publishers(topic string) ([]Peer, error)
	// ServiceTypes returns the types under which a service is served.
	ServiceTypes(service string) ([]string, error)
	// WatchGraph calls changed soon after endpoints appear, match or go away.
	// Calls are coalesced and may be spurious.
	WatchGraph(changed func()) (stop func())

	// Close gives what was written a bounded time to leave, then closes every endpoint.
	Close() error
}

// Endpoint names a topic or service.
type Endpoint struct {
	Name, Type string
	QoS        QoS
}

// QoS is a quality of service. Its zero value is reliable, volatile and keep-all.
// Since a writer never waits, a peer that falls thousands of messages behind
// loses the oldest of them even then.
type QoS struct {
	BestEffort     bool
	TransientLocal bool
	Depth          int // 0 keeps all
	// Slack lets a subscription take a fast topic in batches, this far apart, which
	// costs much less than waking for each message. A slower topic is not delayed.
	// Depth should hold a batch.
	Slack time.Duration
}

// Publisher writes to a topic.
type Publisher interface {
	Publish(cdr []byte) error
	// Matched is the number of subscriptions that a message would reach.
	Matched() int
	io.Closer
}

// Subscription reads a topic.
type Subscription interface {
	// Matched is the number of publishers it receives from.
	Matched() int
	// CatchUp delivers the messages that its Slack is holding back. Unlike any other
	// call it runs the callback itself, so it must not be made from that callback.
	CatchUp()
	// Postpone puts off a batch that is being gathered until d from now, for a caller
	// that expects to catch up before then. Otherwise it does nothing.
	Postpone(d time.Duration)
	io.Closer
}

// Client calls a service.
type Client interface {
	// Ready reports whether a server is matched in both directions. The error
	// says why a server that is present can never be reached.
	Ready() (bool, error)
	// Call sends one request. reply is called at most once, and never if the
	// server dies; forget drops the pending call.
	Call(request []byte, reply func(response []byte)) (forget func(), err error)
	io.Closer
}

// Peer is another endpoint on the graph.
type Peer struct {
	// GID is unique to the endpoint: a respawned node has new ones.
	GID  [16]byte
	Type string
	QoS  QoS
}
