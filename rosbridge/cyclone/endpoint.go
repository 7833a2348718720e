//go:build cyclone

package cyclone

/*
#cgo noescape raw_write
#cgo nocallback raw_write
#include <stdlib.h>
#include "dds.h"
*/
import "C"

import (
	"math"
	"strings"
	"time"
	"unsafe"

	"bt_executor/rosbridge/native"
	"bt_executor/rosbridge/transport"
)

// topicSpec is a DDS topic, and how to attach to it.
type topicSpec struct {
	name       string
	rosType    string
	qos        transport.QoS
	tag, value string // the user data, which a peer on Jazzy warns about if it is empty
}

func plainTopic(e transport.Endpoint) topicSpec {
	return topicSpec{topicOf(e.Name), e.Type, e.QoS, "node", "bt_executor"}
}

func topicOf(name string) string { return "rt" + name }

func ddsType(rosType string) (string, error) {
	t, err := native.ParseType(rosType)
	return t.Package + "::" + t.Kind + "::dds_::" + t.Name + "_", err
}

func rosType(ddsType string) string {
	scope, name, ok := strings.Cut(ddsType, "::dds_::")
	if !ok {
		return ddsType
	}
	return strings.ReplaceAll(scope, "::", "/") + "/" + strings.TrimSuffix(name, "_")
}

func (s topicSpec) newQoS() *C.dds_qos_t {
	qos := C.dds_create_qos()
	setUserData(qos, s.tag, s.value)
	C.dds_qset_writer_data_lifecycle(qos, false)
	history, depth := C.dds_history_kind_t(C.DDS_HISTORY_KEEP_ALL), C.int32_t(C.DDS_LENGTH_UNLIMITED)
	if s.qos.Depth > 0 {
		history, depth = C.DDS_HISTORY_KEEP_LAST, C.int32_t(min(s.qos.Depth, math.MaxInt32))
	}
	C.dds_qset_history(qos, history, depth)
	if s.qos.BestEffort {
		C.dds_qset_reliability(qos, C.DDS_RELIABILITY_BEST_EFFORT, 0)
	} else {
		C.dds_qset_reliability(qos, C.DDS_RELIABILITY_RELIABLE, 0)
	}
	if s.qos.TransientLocal {
		C.dds_qset_durability(qos, C.DDS_DURABILITY_TRANSIENT_LOCAL)
		C.dds_qset_durability_service(qos, 0, history, depth, C.DDS_LENGTH_UNLIMITED, C.DDS_LENGTH_UNLIMITED, C.DDS_LENGTH_UNLIMITED)
	}
	return qos
}

// entity is a DDS reader or writer with its topic.
type entity struct {
	id       C.dds_entity_t
	topic    C.raw_topic
	withdraw func() // from the node's announcement
}

// newEntity makes a reader if there is a bell for its data, and otherwise a writer.
func (d *driver) newEntity(s topicSpec, onData *native.Bell) (entity, error) {
	typeName, err := ddsType(s.rosType)
	if err != nil {
		return entity{}, err
	}
	cName, cType := C.CString(s.name), C.CString(typeName)
	defer C.free(unsafe.Pointer(cName))
	defer C.free(unsafe.Pointer(cType))
	e := entity{topic: C.raw_create_topic(d.participant, cName, cType)}
	if err := check("create the topic", e.topic.entity); err != nil {
		return entity{}, err
	}

	qos, listener := s.newQoS(), newListener(onData, d.graphBell)
	defer C.dds_delete_qos(qos)
	defer C.dds_delete_listener(listener)
	if onData != nil {
		e.id = C.dds_create_reader(d.participant, e.topic.entity, qos, listener)
	} else {
		e.id = C.dds_create_writer(d.participant, e.topic.entity, qos, listener)
	}
	if err := check("create the endpoint", e.id); err != nil {
		C.dds_delete(e.topic.entity)
		return entity{}, err
	}
	return e, nil
}

func newListener(onData, onMatch *native.Bell) *C.dds_listener_t {
	var data *C.bell
	if onData != nil {
		data = (*C.bell)(onData.Pointer())
	}
	return C.ringing_listener(data, (*C.bell)(onMatch.Pointer()))
}

func (e entity) Destroy() {
	e.withdraw()
	C.dds_delete(e.id)
	C.dds_delete(e.topic.entity)
}

type writer struct{ entity }

func (d *driver) Writer(e transport.Endpoint) (native.Writer, error) {
	return d.newWriter(plainTopic(e))
}

func (d *driver) newWriter(s topicSpec) (writer, error) {
	e, err := d.newEntity(s, nil)
	if err == nil {
		e.withdraw = d.announcer.add(d.announcer.writers, guidOf(e.id))
	}
	return writer{e}, err
}

func (w writer) Write(cdr []byte) error { return w.writePrefixed(nil, cdr) }

func (w writer) writePrefixed(prefix, cdr []byte) error {
	return check("write", C.raw_write(w.id, w.topic._type,
		unsafe.Pointer(&cdr[0]), C.size_t(len(cdr)), unsafe.Pointer(unsafe.SliceData(prefix)), C.size_t(len(prefix))))
}

func (w writer) Flush(limit time.Duration) { C.dds_wait_for_acks(w.id, C.dds_duration_t(limit)) }

func (w writer) Matched() int { return len(w.peers()) }

func (w writer) peers() []handle {
	return matched(func(into *handle, n C.size_t) C.dds_return_t { return C.dds_get_matched_subscriptions(w.id, into, n) })
}

type reader struct{ entity }

func (d *driver) Reader(e transport.Endpoint, bell *native.Bell) (native.Reader, error) {
	return d.newReader(plainTopic(e), bell)
}

func (d *driver) newReader(s topicSpec, bell *native.Bell) (reader, error) {
	e, err := d.newEntity(s, bell)
	if err == nil {
		e.withdraw = d.announcer.add(d.announcer.readers, guidOf(e.id))
	}
	return reader{e}, err
}

func (r reader) Take() []byte {
	_, cdr := r.takeFrom()
	return cdr
}

func (r reader) takeFrom() (writer handle, cdr []byte) {
	taken := C.raw_take(r.id)
	if taken.sample == nil {
		return 0, nil
	}
	defer C.raw_release(taken.sample)
	return taken.writer, transport.Copy(unsafe.Slice((*byte)(taken.bytes), taken.size))
}

func (r reader) Matched() int { return len(r.peers()) }

func (r reader) peers() []handle {
	return matched(func(into *handle, n C.size_t) C.dds_return_t { return C.dds_get_matched_publications(r.id, into, n) })
}

// handle identifies an endpoint, ours or a peer's, within this process.
type handle = C.dds_instance_handle_t

func matched(list func(into *handle, n C.size_t) C.dds_return_t) []handle {
	for handles := make([]handle, 4); ; {
		n := max(0, int(list(&handles[0], C.size_t(len(handles)))))
		if n <= len(handles) {
			return handles[:n]
		}
		handles = make([]handle, n)
	}
}
