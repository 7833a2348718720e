//go:build ros2 || cyclone

// Package native builds a [transport.Transport] on a C middleware library. It
// holds what the rcl and cyclone transports have in common: delivery, pending
// calls, graph watchers, and the lifetime of the library's handles.
//
// The library's threads only ring a [Bell]. One goroutine takes the data and
// runs the callbacks, so an idle endpoint costs nothing and a message crosses
// threads once.
package native

import (
	"errors"
	"time"

	"bt_executor/rosbridge/transport"
)

// writerDepth is the history of a writer that was asked to keep all. A real
// keep-all writer blocks once a peer stops acknowledging; a keep-last one never does.
const writerDepth = 2048

// ErrUnmatched is returned by [Responder.Respond] while the reply could not
// reach its client, whose reader is not matched yet.
var ErrUnmatched = errors.New("the client is not matched yet")

// Driver is a node in the library. Endpoints are made and destroyed one at a
// time, and nothing is used during or after its Destroy. An endpoint that is
// given a bell rings it when data arrives. Only a Reader is asked to keep all.
type Driver interface {
	Writer(transport.Endpoint) (Writer, error)
	Reader(transport.Endpoint, *Bell) (Reader, error)
	Requester(transport.Endpoint, *Bell) (Requester, error)
	Responder(transport.Endpoint, *Bell) (Responder, error)

	// Refresh is called before the watchers are, after the graph's bell has rung.
	Refresh()
	Publishers(topic string) ([]transport.Peer, error)
	ServiceTypes(service string) ([]string, error)
	Handle
}

// Handle is something that the library allocated.
type Handle interface {
	Destroy()
}

// Writer is the library's publisher.
type Writer interface {
	Write(cdr []byte) error
	Matched() int
	// Flush waits until what was written is acknowledged.
	Flush(limit time.Duration)
	Handle
}

// Reader is the library's subscription.
type Reader interface {
	// Take returns the next message, or nil.
	Take() []byte
	Matched() int
	Handle
}

// Requester is the library's service client.
type Requester interface {
	Request(cdr []byte) (sequence int64, err error)
	// Take returns the next response, or nil.
	Take() (sequence int64, cdr []byte)
	Ready() (bool, error)
	Handle
}

// RequestID tells a reply where to go.
type RequestID struct {
	Client   [16]byte
	Sequence int64
}

// Responder is the library's service server.
type Responder interface {
	// Take returns the next request, or nil.
	Take() (RequestID, []byte)
	// Respond may wait a moment for a client that it has never answered.
	Respond(id RequestID, cdr []byte) error
	Handle
}
