//go:build ros2

package rcl

/*
#include <stdlib.h>
#include "endpoint.h"
*/
import "C"

import (
	"time"
	"unsafe"

	"bt_executor/rosbridge/native"
	"bt_executor/rosbridge/transport"
)

func profile(q transport.QoS) C.rmw_qos_profile_t {
	p := C.rmw_qos_profile_t{
		history:     C.RMW_QOS_POLICY_HISTORY_KEEP_ALL,
		depth:       C.size_t(q.Depth),
		reliability: C.RMW_QOS_POLICY_RELIABILITY_RELIABLE,
		durability:  C.RMW_QOS_POLICY_DURABILITY_VOLATILE,
	}
	if q.Depth > 0 {
		p.history = C.RMW_QOS_POLICY_HISTORY_KEEP_LAST
	}
	if q.BestEffort {
		p.reliability = C.RMW_QOS_POLICY_RELIABILITY_BEST_EFFORT
	}
	if q.TransientLocal {
		p.durability = C.RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL
	}
	return p
}

// opened loads an endpoint's type into typ and opens it. If either fails, the endpoint is destroyed.
func opened[H native.Handle, T any](h H, e transport.Endpoint, typ *T, load func(string) (T, error),
	open func(name *C.char, qos C.rmw_qos_profile_t) *C.char,
) (_ H, err error) {
	if *typ, err = load(e.Type); err == nil {
		name := C.CString(e.Name)
		defer free(name)
		err = goError(open(name, profile(e.QoS)))
	}
	if err != nil {
		h.Destroy()
	}
	return h, err
}

func bytesOf(cdr []byte) (unsafe.Pointer, C.size_t) {
	return unsafe.Pointer(&cdr[0]), C.size_t(len(cdr))
}

// took copies out what a take left in the buffer.
func (d *driver) took(t C.taken) []byte {
	if !t.ok {
		return nil
	}
	return transport.Copy(unsafe.Slice((*byte)(d.buffer.buffer), d.buffer.buffer_length))
}

type writer struct {
	d *driver
	c *C.rcl_publisher_t
}

func (d *driver) Writer(e transport.Endpoint) (native.Writer, error) {
	w, typ := writer{d, alloc[C.rcl_publisher_t]()}, new(C.message_type)
	return opened(w, e, typ, loadMessage, func(name *C.char, qos C.rmw_qos_profile_t) *C.char {
		return C.open_publisher(w.c, d.handle, name, typ, qos)
	})
}

func (w writer) Write(cdr []byte) error {
	data, size := bytesOf(cdr)
	return goError(C.send_message(w.c, data, size).error)
}

func (w writer) Matched() int              { return int(C.count_subscriptions(w.c)) }
func (w writer) Flush(limit time.Duration) { C.flush_publisher(w.c, C.int64_t(limit)) }

func (w writer) Destroy() {
	C.close_publisher(w.c, w.d.handle)
	free(w.c)
}

type reader struct {
	d *driver
	c *C.rcl_subscription_t
}

func (d *driver) Reader(e transport.Endpoint, bell *native.Bell) (native.Reader, error) {
	r, typ := reader{d, alloc[C.rcl_subscription_t]()}, new(C.message_type)
	return opened(r, e, typ, loadMessage, func(name *C.char, qos C.rmw_qos_profile_t) *C.char {
		return C.open_subscription(r.c, d.handle, name, typ, qos, cBell(bell))
	})
}

func (r reader) Take() []byte { return r.d.took(C.take_message(r.c, r.d.buffer)) }
func (r reader) Matched() int { return int(C.count_publishers(r.c)) }

func (r reader) Destroy() {
	C.close_subscription(r.c, r.d.handle)
	free(r.c)
}

type requester struct {
	d       *driver
	c       *C.rcl_client_t
	typ     *C.service_type
	service string
}

func (d *driver) Requester(e transport.Endpoint, bell *native.Bell) (native.Requester, error) {
	r := requester{d, alloc[C.rcl_client_t](), new(C.service_type), e.Name}
	return opened(r, e, r.typ, loadService, func(name *C.char, qos C.rmw_qos_profile_t) *C.char {
		return C.open_client(r.c, d.handle, name, r.typ, qos, cBell(bell))
	})
}

func (r requester) Request(cdr []byte) (int64, error) {
	data, size := bytesOf(cdr)
	sent := C.send_request(r.c, r.typ, data, size)
	return int64(sent.sequence), goError(sent.error)
}

func (r requester) Take() (int64, []byte) {
	t := C.take_response(r.c, r.typ, r.d.buffer)
	return int64(t.id.sequence_number), r.d.took(t)
}

func (r requester) Ready() (bool, error) {
	if !C.server_available(r.d.handle, r.c) {
		return false, nil
	}
	err := r.d.checkVendor(r.service)
	return err == nil, err
}

func (r requester) Destroy() {
	C.close_client(r.c, r.d.handle)
	free(r.c)
}

type responder struct {
	d   *driver
	c   *C.rcl_service_t
	typ *C.service_type
}

func (d *driver) Responder(e transport.Endpoint, bell *native.Bell) (native.Responder, error) {
	r := responder{d, alloc[C.rcl_service_t](), new(C.service_type)}
	return opened(r, e, r.typ, loadService, func(name *C.char, qos C.rmw_qos_profile_t) *C.char {
		return C.open_service(r.c, d.handle, name, r.typ, qos, cBell(bell))
	})
}

// clientOf hides that the bytes are signed in one distribution and unsigned in the next.
func clientOf(id *C.rmw_request_id_t) *[16]byte { return (*[16]byte)(unsafe.Pointer(&id.writer_guid)) }

func (r responder) Take() (native.RequestID, []byte) {
	t := C.take_request(r.c, r.typ, r.d.buffer)
	return native.RequestID{Client: *clientOf(&t.id), Sequence: int64(t.id.sequence_number)}, r.d.took(t)
}

func (r responder) Respond(id native.RequestID, cdr []byte) error {
	to := C.rmw_request_id_t{sequence_number: C.int64_t(id.Sequence)}
	*clientOf(&to) = id.Client
	data, size := bytesOf(cdr)
	sent := C.send_response(r.c, r.typ, to, data, size)
	err := goError(sent.error)
	if sent.timed_out {
		return native.ErrUnmatched
	}
	return err
}

func (r responder) Destroy() {
	C.close_service(r.c, r.d.handle)
	free(r.c)
}
