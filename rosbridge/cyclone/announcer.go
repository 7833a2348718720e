//go:build cyclone

package cyclone

import (
	"encoding/binary"
	"sync"
	"time"

	"bt_executor/rosbridge/transport"
)

// announceDelay gathers endpoints that are made together, since each announcement lists them all.
const announceDelay = 10 * time.Millisecond

type gidSet map[[16]byte]struct{}

// announcer tells ROS which endpoints make up this node, for "ros2 node list" and the like.
type announcer struct {
	id          transport.Identity
	participant [16]byte
	gidSize     int
	out         writer

	mu               sync.Mutex
	readers, writers gidSet
	due, stopped     bool
}

func newAnnouncer(d *driver, id transport.Identity, distro string) (*announcer, error) {
	spec := plainTopic(transport.Endpoint{
		Type: "rmw_dds_common/msg/ParticipantEntitiesInfo",
		QoS:  transport.QoS{TransientLocal: true, Depth: 1},
	})
	spec.name = "ros_discovery_info"
	e, err := d.newEntity(spec, nil)
	if err != nil {
		return nil, err
	}
	a := &announcer{id: id, participant: guidOf(d.participant), gidSize: 16, out: writer{e}, readers: gidSet{}, writers: gidSet{}}
	if distro == "humble" {
		a.gidSize = 24
	}
	return a, a.out.Write(a.encode())
}

func (a *announcer) add(set gidSet, gid [16]byte) (withdraw func()) {
	a.change(func() { set[gid] = struct{}{} })
	return func() { a.change(func() { delete(set, gid) }) }
}

func (a *announcer) change(edit func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	edit()
	if !a.due {
		a.due = true
		time.AfterFunc(announceDelay, a.announce)
	}
}

func (a *announcer) announce() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.due = false
	if !a.stopped {
		_ = a.out.Write(a.encode()) // only names are at stake, and the next change tries again
	}
}

func (a *announcer) stop() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.stopped = true
}

// encode writes a ParticipantEntitiesInfo with one node.
func (a *announcer) encode() []byte {
	cdr := []byte{0, 1, 0, 0}
	count := func(n int) {
		cdr = append(cdr, make([]byte, -len(cdr)&3)...)
		cdr = binary.LittleEndian.AppendUint32(cdr, uint32(n))
	}
	gid := func(g [16]byte) { cdr = append(append(cdr, g[:]...), make([]byte, a.gidSize-len(g))...) }

	gid(a.participant)
	count(1)
	for _, text := range []string{a.id.Namespace, a.id.Name} {
		count(len(text) + 1)
		cdr = append(append(cdr, text...), 0)
	}
	for _, set := range []gidSet{a.readers, a.writers} {
		count(len(set))
		for g := range set {
			gid(g)
		}
	}
	return cdr
}
