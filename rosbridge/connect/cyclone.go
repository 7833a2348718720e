//go:build cyclone && !ros2

package connect

import "bt_executor/rosbridge/cyclone"

// Name is the transport in this binary.
const Name = "cyclone"

var open = cyclone.Open
