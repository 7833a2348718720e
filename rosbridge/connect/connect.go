// Package connect opens the real transport that the build tags chose: rcl under
// "ros2", otherwise Cyclone DDS under "cyclone", otherwise none.
package connect

import (
	"errors"

	"bt_executor/rosbridge/transport"
)

// ErrNoTransport is what Open returns in a binary built with neither tag.
var ErrNoTransport = errors.New(`this binary was built without a ROS 2 transport, so it can only simulate (--sim). To reach a robot:
  with ROS 2:    build the package with colcon, then use "ros2 run bt_executor bt_executor"
  without ROS 2: apt install cyclonedds-dev && go build -tags cyclone ./cmd/bt_executor`)

// Open joins the ROS graph as one node. distro is the name of the peers'
// distribution, such as "humble".
func Open(id transport.Identity, distro string) (transport.Transport, error) {
	return open(id, distro)
}
