//go:build ros2

package rcl

/*
#include <rmw/rmw.h>
*/
import "C"

import (
	"fmt"
	"slices"
	"sync"

	"github.com/tiiuae/rclgo/pkg/rclgo"

	"bt_executor/rosbridge/native"
	"bt_executor/rosbridge/transport"
)

// graphCache holds the services of all nodes until the graph changes, since rcl lists them only by node.
type graphCache struct {
	mu       sync.Mutex
	services map[string][]string
}

func (d *driver) Refresh() {
	d.graph.mu.Lock()
	defer d.graph.mu.Unlock()
	d.graph.services = nil
}

func (d *driver) ServiceTypes(service string) (types []string, err error) {
	d.graph.mu.Lock()
	defer d.graph.mu.Unlock()
	if d.graph.services == nil {
		err = viaRclgo(d.listServices)
	}
	return slices.Compact(slices.Sorted(slices.Values(d.graph.services[service]))), err
}

func (d *driver) listServices() error {
	names, namespaces, err := d.node.GetNodeNames()
	if err != nil {
		return err
	}
	d.graph.services = map[string][]string{}
	for i, name := range names {
		_ = viaRclgo(func() error { // fails if the node has just left
			served, err := d.node.GetServiceNamesAndTypesByNode(name, namespaces[i])
			for service, types := range served {
				d.graph.services[service] = append(d.graph.services[service], types...)
			}
			return err
		})
	}
	return nil
}

func (d *driver) Publishers(topic string) ([]transport.Peer, error) {
	return peers(d.node.GetPublishersInfoByTopic, topic, true)
}

func peers(query func(string, bool) ([]rclgo.TopicEndpointInfo, error), topic string, rosName bool) (found []transport.Peer, err error) {
	err = viaRclgo(func() error {
		infos, err := query(topic, rosName)
		for _, info := range infos {
			peer := transport.Peer{GID: [16]byte(info.EndpointGID[:]), Type: info.TopicType}
			peer.QoS.BestEffort = info.QosProfile.Reliability == rclgo.ReliabilityBestEffort
			peer.QoS.TransientLocal = info.QosProfile.Durability == rclgo.DurabilityTransientLocal
			if info.QosProfile.History == rclgo.HistoryKeepLast {
				peer.QoS.Depth = info.QosProfile.Depth
			}
			found = append(found, peer)
		}
		return err
	})
	return found, err
}

type rival struct {
	vendor    native.Vendor
	name, rmw string
}

// rivals holds, for a middleware, the one whose servers it matches but cannot call.
var rivals = map[string]rival{
	"rmw_cyclonedds_cpp": {native.FastDDS, "Fast DDS", "rmw_fastrtps_cpp"},
	"rmw_fastrtps_cpp":   {native.CycloneDDS, "Cyclone DDS", "rmw_cyclonedds_cpp"},
}

// checkVendor fails if every server of a service is one that would never answer.
func (d *driver) checkVendor(service string) error {
	ours := C.GoString(C.rmw_get_implementation_identifier())
	other, known := rivals[ours]
	if !known {
		return nil
	}
	servers, _ := peers(d.node.GetSubscriptionsInfoByTopic, native.RequestTopic(service), false)
	if len(servers) == 0 || slices.ContainsFunc(servers, func(p transport.Peer) bool { return native.VendorOf(p.GID) != other.vendor }) {
		return nil
	}
	return fmt.Errorf("the server uses %s, whose services %s cannot call: give both the same RMW_IMPLEMENTATION, such as %s",
		other.name, ours, other.rmw)
}
