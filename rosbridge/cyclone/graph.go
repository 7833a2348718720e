//go:build cyclone

package cyclone

/*
#include "dds.h"
*/
import "C"

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"bt_executor/rosbridge/native"
	"bt_executor/rosbridge/transport"
)

// peer is an endpoint that DDS has discovered. Ours are among them.
type peer struct {
	transport.Peer
	place
	userData map[string]string
}

type place struct {
	topic  string
	writes bool
}

func (p peer) isFastDDS() bool { return native.VendorOf(p.GID) == native.FastDDS }

// pairsWith reports whether the other half of a client or server is among others.
func (p peer) pairsWith(others []peer, tag string) bool {
	return slices.ContainsFunc(others, func(other peer) bool { return other.userData[tag] == p.userData[tag] })
}

// graph mirrors DDS's own topics of publications and subscriptions.
type graph struct {
	publications, subscriptions C.dds_entity_t

	mu      sync.Mutex
	peers   map[handle]peer
	byPlace map[place][]handle
}

func (g *graph) watch(participant C.dds_entity_t, bell *native.Bell) error {
	g.peers, g.byPlace = map[handle]peer{}, map[place][]handle{}
	listener := newListener(bell, bell)
	defer C.dds_delete_listener(listener)
	g.publications = C.dds_create_reader(participant, C.DDS_BUILTIN_TOPIC_DCPSPUBLICATION, nil, listener)
	g.subscriptions = C.dds_create_reader(participant, C.DDS_BUILTIN_TOPIC_DCPSSUBSCRIPTION, nil, listener)
	return check("watch the graph", min(g.publications, g.subscriptions))
}

func (g *graph) Refresh() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.refresh()
}

func (g *graph) refresh() {
	for _, reader := range []C.dds_entity_t{g.publications, g.subscriptions} {
		var info C.dds_sample_info_t
		for sample := unsafe.Pointer(nil); C.dds_take(reader, &sample, &info, 1, 1) == 1; sample = nil {
			if info.instance_state != C.DDS_IST_ALIVE {
				g.remove(info.instance_handle)
			} else if info.valid_data {
				g.remove(info.instance_handle)
				g.add(info.instance_handle, describe((*C.dds_builtintopic_endpoint_t)(sample), reader == g.publications))
			}
			C.dds_return_loan(reader, &sample, 1)
		}
	}
}

func (g *graph) add(h handle, p peer) {
	g.peers[h] = p
	g.byPlace[p.place] = append(g.byPlace[p.place], h)
}

func (g *graph) remove(h handle) {
	at := g.peers[h].place
	delete(g.peers, h)
	if g.byPlace[at] = slices.DeleteFunc(g.byPlace[at], func(other handle) bool { return other == h }); len(g.byPlace[at]) == 0 {
		delete(g.byPlace, at)
	}
}

func describe(e *C.dds_builtintopic_endpoint_t, writes bool) peer {
	var (
		reliability C.dds_reliability_kind_t
		durability  C.dds_durability_kind_t
		history     C.dds_history_kind_t
		depth       C.int32_t
		data        unsafe.Pointer
		size        C.size_t
	)
	p := peer{place: place{C.GoString(e.topic_name), writes}, userData: map[string]string{}}
	p.GID, p.Type = guidBytes(e.key), rosType(C.GoString(e.type_name))
	p.QoS.BestEffort = bool(C.dds_qget_reliability(e.qos, &reliability, nil)) && reliability == C.DDS_RELIABILITY_BEST_EFFORT
	p.QoS.TransientLocal = bool(C.dds_qget_durability(e.qos, &durability)) && durability != C.DDS_DURABILITY_VOLATILE
	if C.dds_qget_history(e.qos, &history, &depth) && history == C.DDS_HISTORY_KEEP_LAST {
		p.QoS.Depth = int(depth)
	}
	if C.dds_qget_userdata(e.qos, &data, &size) {
		defer C.dds_free(data)
		for entry := range bytes.SplitSeq(C.GoBytes(data, C.int(size)), []byte(";")) {
			if key, value, ok := strings.Cut(string(entry), "="); ok {
				p.userData[key] = value
			}
		}
	}
	return p
}

// lookup describes those of the endpoints that still exist.
func (g *graph) lookup(handles ...handle) (peers []peer) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, h := range handles {
		if _, known := g.peers[h]; !known {
			g.refresh()
		}
		if p, known := g.peers[h]; known {
			peers = append(peers, p)
		}
	}
	return peers
}

func (g *graph) at(where place) (peers []transport.Peer) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.refresh()
	for _, h := range g.byPlace[where] {
		peers = append(peers, g.peers[h].Peer)
	}
	return peers
}

func (g *graph) Publishers(topic string) ([]transport.Peer, error) {
	return g.at(place{topicOf(topic), true}), nil
}

func (g *graph) ServiceTypes(service string) (types []string, err error) {
	for _, server := range g.at(place{native.RequestTopic(service), false}) {
		types = append(types, strings.TrimSuffix(server.Type, "_Request"))
	}
	slices.Sort(types)
	return slices.Compact(types), nil
}
