//go:build cyclone

package cyclone

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"slices"

	"bt_executor/rosbridge/native"
	"bt_executor/rosbridge/transport"
)

// A request and its reply carry the same stamp after the CDR header: 8 bytes
// that identify the client, and a sequence number. The reader and writer of a
// client or server carry one ID in their user data, by which peers pair them.
const (
	clientSize = 8
	stampSize  = 16
	clientTag  = "clientid"
	serviceTag = "serviceid"
)

var errFastDDS = errors.New("the server uses Fast DDS, whose services this Cyclone DDS build cannot call: " +
	"build bt_executor with colcon, or start the server with RMW_IMPLEMENTATION=rmw_cyclonedds_cpp")

// duplex is the two topics of a service, from either end.
type duplex struct {
	graph *graph
	in    reader
	out   writer
}

func serviceTopics(e transport.Endpoint, tag string) (requests, replies topicSpec) {
	id := rand.Text()
	return topicSpec{native.RequestTopic(e.Name), e.Type + "_Request", e.QoS, tag, id},
		topicSpec{"rr" + e.Name + "Reply", e.Type + "_Response", e.QoS, tag, id}
}

func (d *driver) newDuplex(in, out topicSpec, bell *native.Bell) (x duplex, err error) {
	x.graph = &d.graph
	if x.out, err = d.newWriter(out); err != nil {
		return x, err
	}
	if x.in, err = d.newReader(in, bell); err != nil {
		x.out.Destroy()
	}
	return x, err
}

func (x duplex) Destroy() {
	x.in.Destroy()
	x.out.Destroy()
}

func (x duplex) send(client [clientSize]byte, sequence int64, cdr []byte) error {
	var stamp [stampSize]byte
	copy(stamp[:], client[:])
	binary.LittleEndian.PutUint64(stamp[clientSize:], uint64(sequence))
	return x.out.writePrefixed(stamp[:], cdr)
}

type stamped struct {
	writer   handle
	client   [clientSize]byte
	sequence int64
	cdr      []byte // without the stamp; nil if nothing was there
}

// receive returns the next sample that is wanted.
func (x duplex) receive(wanted func(stamped) bool) stamped {
	for {
		writer, cdr := x.in.takeFrom()
		if cdr == nil {
			return stamped{}
		}
		if len(cdr) < native.HeaderSize+stampSize {
			continue
		}
		stamp := cdr[native.HeaderSize:]
		s := stamped{writer, [clientSize]byte(stamp), int64(binary.LittleEndian.Uint64(stamp[clientSize:])), cdr[stampSize:]}
		copy(s.cdr, cdr[:native.HeaderSize])
		if wanted(s) {
			return s
		}
	}
}

type requester struct {
	duplex
	id       [clientSize]byte
	sequence int64
}

func (d *driver) Requester(e transport.Endpoint, bell *native.Bell) (native.Requester, error) {
	requests, replies := serviceTopics(e, clientTag)
	x, err := d.newDuplex(replies, requests, bell)
	r := &requester{duplex: x}
	rand.Read(r.id[:])
	return r, err
}

func (r *requester) Request(cdr []byte) (int64, error) {
	r.sequence++
	return r.sequence, r.send(r.id, r.sequence, cdr)
}

func (r *requester) Take() (int64, []byte) {
	s := r.receive(func(s stamped) bool { return s.client == r.id })
	return s.sequence, s.cdr
}

func (r *requester) Ready() (bool, error) {
	var unreachable error
	writers := r.graph.lookup(r.in.peers()...)
	for _, server := range r.graph.lookup(r.out.peers()...) {
		if server.isFastDDS() {
			unreachable = errFastDDS
		} else if server.pairsWith(writers, serviceTag) {
			return true, nil
		}
	}
	return false, unreachable
}

type responder struct{ duplex }

func (d *driver) Responder(e transport.Endpoint, bell *native.Bell) (native.Responder, error) {
	requests, replies := serviceTopics(e, serviceTag)
	x, err := d.newDuplex(requests, replies, bell)
	return responder{x}, err
}

// Take drops the requests of Fast DDS, which have no stamp and would be misread.
// The ID it returns names the client's writer too.
func (r responder) Take() (id native.RequestID, cdr []byte) {
	s := r.receive(func(s stamped) bool { return !slices.ContainsFunc(r.graph.lookup(s.writer), peer.isFastDDS) })
	copy(id.Client[:], s.client[:])
	binary.LittleEndian.PutUint64(id.Client[clientSize:], uint64(s.writer))
	id.Sequence = s.sequence
	return id, s.cdr
}

func (r responder) Respond(id native.RequestID, cdr []byte) error {
	writer := handle(binary.LittleEndian.Uint64(id.Client[clientSize:]))
	for _, client := range r.graph.lookup(writer) { // none if it has gone
		if !client.pairsWith(r.graph.lookup(r.out.peers()...), clientTag) {
			return native.ErrUnmatched
		}
	}
	return r.send([clientSize]byte(id.Client[:]), id.Sequence, cdr)
}
