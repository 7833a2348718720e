//go:build ros2 || cyclone

package native

import (
	"fmt"
	"strings"
)

// HeaderSize is the length of the header that CDR bytes start with.
const HeaderSize = 4

// TypeName is a ROS type in parts: "nav2_msgs", "action", "Spin_SendGoal".
type TypeName struct {
	Package, Kind, Name string
}

// ParseType splits a type that is written in full.
func ParseType(full string) (TypeName, error) {
	parts := strings.Split(full, "/")
	if len(parts) != 3 {
		return TypeName{}, fmt.Errorf("%q is not a type of the form package/kind/Name", full)
	}
	return TypeName{parts[0], parts[1], parts[2]}, nil
}

// RequestTopic is the DDS topic of a service's requests.
func RequestTopic(service string) string { return "rq" + service + "Request" }

// Vendor is a maker of DDS, as the first two bytes of a GID name it.
type Vendor [2]byte

// These two discover each other and share topics, but identify a service's
// requests in different ways, so neither ever answers the other.
var (
	CycloneDDS = Vendor{0x01, 0x10}
	FastDDS    = Vendor{0x01, 0x0f}
)

// VendorOf returns the maker of an endpoint's DDS.
func VendorOf(gid [16]byte) Vendor { return Vendor(gid[:2]) }
