//go:build cyclone

// Package cyclone is a transport on the Cyclone DDS library alone, for hosts
// with no ROS 2. It follows rmw_cyclonedds on the wire, so its topics reach any
// ROS 2 node, and its services and actions those that use rmw_cyclonedds.
package cyclone

/*
#cgo pkg-config: CycloneDDS
#include <stdlib.h>
#include "dds.h"
*/
import "C"

import (
	"cmp"
	"fmt"
	"os"
	"sync"
	"unsafe"

	"bt_executor/rosbridge/native"
	"bt_executor/rosbridge/transport"
)

// Open joins the domain that the environment names, as one node. distro is the
// name of the peers' distribution.
func Open(id transport.Identity, distro string) (transport.Transport, error) {
	settings, err := readSettings(os.Getenv, distro)
	if err != nil {
		return nil, err
	}
	return native.Open(func(graphBell *native.Bell) (native.Driver, error) {
		if err := joinDomain(settings); err != nil {
			return nil, err
		}
		d := &driver{domain: settings.domain, graphBell: graphBell}
		if err := d.start(id, distro); err != nil {
			d.Destroy()
			return nil, err
		}
		return d, nil
	})
}

type driver struct {
	domain      uint32
	participant C.dds_entity_t
	graphBell   *native.Bell
	announcer   *announcer
	graph
}

func (d *driver) start(id transport.Identity, distro string) (err error) {
	qos := C.dds_create_qos()
	defer C.dds_delete_qos(qos)
	setUserData(qos, "enclave", cmp.Or(id.Enclave, "/"))
	d.participant = C.dds_create_participant(C.dds_domainid_t(d.domain), qos, nil)
	if err := check("create a participant", d.participant); err != nil {
		return err
	}
	if err := d.watch(d.participant, d.graphBell); err != nil {
		return err
	}
	d.announcer, err = newAnnouncer(d, id, distro)
	return err
}

func (d *driver) Destroy() {
	if d.announcer != nil {
		d.announcer.stop()
	}
	C.dds_delete(d.participant)
	leaveDomain(d.domain)
}

// domains counts this process's nodes in each domain, which Cyclone configures only once.
var domains = struct {
	sync.Mutex
	entity map[uint32]C.dds_entity_t
	nodes  map[uint32]int
}{entity: map[uint32]C.dds_entity_t{}, nodes: map[uint32]int{}}

func joinDomain(s settings) error {
	domains.Lock()
	defer domains.Unlock()
	if domains.nodes[s.domain] == 0 {
		config := C.CString(s.config)
		defer C.free(unsafe.Pointer(config))
		entity := C.dds_create_domain(C.dds_domainid_t(s.domain), config)
		if err := check(fmt.Sprint("join domain ", s.domain), entity); err != nil {
			return fmt.Errorf("%w (check CYCLONEDDS_URI and the network interfaces)", err)
		}
		domains.entity[s.domain] = entity
	}
	domains.nodes[s.domain]++
	return nil
}

func leaveDomain(domain uint32) {
	domains.Lock()
	defer domains.Unlock()
	if domains.nodes[domain]--; domains.nodes[domain] == 0 {
		C.dds_delete(domains.entity[domain])
	}
}

// check turns a negative return code or entity into an error.
func check(action string, code C.int32_t) error {
	if code >= 0 {
		return nil
	}
	return fmt.Errorf("cannot %s: Cyclone DDS says %q", action, C.GoString(C.dds_strretcode(code)))
}

func setUserData(qos *C.dds_qos_t, key, value string) {
	data := []byte(key + "=" + value + ";")
	C.dds_qset_userdata(qos, unsafe.Pointer(&data[0]), C.size_t(len(data)))
}

func guidOf(entity C.dds_entity_t) [16]byte {
	var guid C.dds_guid_t
	C.dds_get_guid(entity, &guid)
	return guidBytes(guid)
}

func guidBytes(guid C.dds_guid_t) [16]byte { return *(*[16]byte)(unsafe.Pointer(&guid.v)) }
