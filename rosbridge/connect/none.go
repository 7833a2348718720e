//go:build !ros2 && !cyclone

package connect

import "bt_executor/rosbridge/transport"

// Name is the transport in this binary: "rcl", "cyclone" or "none".
const Name = "none"

func open(transport.Identity, string) (transport.Transport, error) {
	return nil, ErrNoTransport
}
