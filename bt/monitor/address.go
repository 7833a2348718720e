package monitor

import (
	"cmp"
	"fmt"
	"net"
	"strconv"
	"strings"
)

const loopback = "127.0.0.1"

// Address is where a server listens.
type Address struct {
	Host string
	Port uint16 // 0 is any free port
}

// Loopback returns the address of a port that only this machine can reach.
func Loopback(port uint16) Address { return Address{loopback, port} }

// ParseAddress reads "PORT", ":PORT" or "HOST:PORT". With no host it is loopback:
// other machines are let in only by naming an interface, or 0.0.0.0 for all.
func ParseAddress(text string) (Address, error) {
	full := strings.TrimSpace(text)
	if !strings.Contains(full, ":") {
		full = ":" + full
	}
	host, digits, errSplit := net.SplitHostPort(full)
	port, errPort := strconv.ParseUint(digits, 10, 16)
	if errSplit != nil || errPort != nil {
		return Address{}, fmt.Errorf("%q is neither a port nor HOST:PORT", text)
	}
	return Address{cmp.Or(host, loopback), uint16(port)}, nil
}

func (a Address) String() string { return net.JoinHostPort(a.Host, strconv.Itoa(int(a.Port))) }

// IsLoopback reports whether only this machine can reach the host.
func (a Address) IsLoopback() bool {
	return strings.EqualFold(a.Host, "localhost") || net.ParseIP(a.Host).IsLoopback()
}

// Listen opens the address, and returns it with the port that it got.
func (a Address) Listen() (net.Listener, Address, error) {
	listener, err := net.Listen("tcp", a.String())
	if err == nil {
		a.Port = listener.Addr().(*net.TCPAddr).AddrPort().Port()
	}
	return listener, a, err
}
