package rostest

import "fmt"

// Host is another machine on a world's network. What it starts runs there.
type Host struct {
	*World
	lan  *namespace
	port string
}

// NewHost plugs a machine into the world's network, or skips the test where
// namespaces are not permitted. Make the hosts before starting any process,
// since DDS chooses its interface once.
func (w *World) NewHost() *Host {
	w.t.Helper()
	if w.ns == nil {
		w.t.Skipf("skipped: separate hosts need network namespaces, and so root")
	}
	if *w.hosts == 0 {
		must(w.t, w.ns.ip(
			"link add name lan type bridge mcast_snooping 0",
			// A port of its own keeps the bridge up when every host is cut off.
			"link add name anchor type veth peer name anchor-peer",
			"link set dev anchor master lan up",
			"link set dev anchor-peer up",
			"link set dev lan address 02:00:00:00:00:01 up",
			"address add 10.77.0.1/24 dev lan",
			"route replace 224.0.0.0/4 dev lan"))
	}
	*w.hosts++
	h := &Host{World: w.With(), lan: w.ns, port: fmt.Sprint("host", *w.hosts)}
	var err error
	h.ns, err = newNamespace(w.t)
	must(w.t, err)
	must(w.t, w.ns.ip(fmt.Sprintf("link add name %s up master lan type veth peer name eth0 netns %d", h.port, h.ns.tid)))
	must(w.t, h.ns.ip(
		fmt.Sprintf("address add 10.77.0.%d/24 dev eth0", 1+*w.hosts),
		"link set dev eth0 up",
		"route replace 224.0.0.0/4 dev eth0"))
	return h
}

// Partition silently drops all traffic to and from the host. Its link stays up.
func (h *Host) Partition() {
	h.t.Helper()
	must(h.t, h.lan.ip("link set dev "+h.port+" nomaster"))
}

// Heal ends a partition.
func (h *Host) Heal() {
	h.t.Helper()
	must(h.t, h.lan.ip("link set dev "+h.port+" master lan"))
}
