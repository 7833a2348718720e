//go:build ros2

package connect

import (
	"bt_executor/rosbridge/rcl"
	"bt_executor/rosbridge/transport"
)

// Name is the transport in this binary.
const Name = "rcl"

func open(id transport.Identity, _ string) (transport.Transport, error) { return rcl.Open(id) }
