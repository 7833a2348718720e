//go:build ros2

package connect

import (
	"errors"
	"fmt"
	"os"

	"bt_executor/rosbridge/rcl"
	"bt_executor/rosbridge/transport"
)

// Name is the transport in this binary.
const Name = "rcl"

// open insists on the sourced distribution, whose libraries would misread another's bytes.
func open(id transport.Identity, distro string) (transport.Transport, error) {
	if os.Getenv("AMENT_PREFIX_PATH") == "" {
		return nil, errors.New("this binary runs on ROS 2, which is not sourced: source the setup.bash of the workspace it was built in")
	}
	if sourced := os.Getenv("ROS_DISTRO"); sourced != "" && sourced != "rolling" && sourced != distro {
		return nil, fmt.Errorf("the distribution cannot be %s while %s is sourced", distro, sourced)
	}
	return rcl.Open(id)
}
