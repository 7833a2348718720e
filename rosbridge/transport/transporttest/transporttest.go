// Package transporttest is the contract suite that every transport passes.
package transporttest

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/transport"
)

// Open connects one more node to the graph under test. Its callbacks must come
// by themselves, in real time.
type Open func(transport.Identity) (transport.Transport, error)

// Run checks the contract of package transport.
func Run(t *testing.T, open Open) {
	for _, c := range slices.Concat(topicCases, serviceCases, graphCases) {
		t.Run(c.name, func(t *testing.T) {
			f := &fixture{T: t, open: open, namespace: fmt.Sprintf("/contract%d", fixtures.Add(1))}
			f.a, f.b = f.node("a"), f.node("b")
			c.run(f)
		})
	}
}

type contractCase struct {
	name string
	run  func(*fixture)
}

const (
	stringType = "std_msgs/msg/String"
	addType    = "example_interfaces/srv/AddTwoInts"

	// patience only bounds a failing test.
	patience = 30 * time.Second
	// burst is far beyond the depth of 10 that ROS defaults to.
	burst = 1000
)

var fixtures atomic.Int32

// fixture is two nodes in a namespace that no other case uses.
type fixture struct {
	*testing.T
	open      Open
	namespace string
	a, b      transport.Transport
}

func (f *fixture) node(name string) transport.Transport {
	node, err := f.open(transport.Identity{Name: name, Namespace: f.namespace})
	require.NoError(f, err)
	f.Cleanup(func() { require.NoError(f, node.Close()) })
	return node
}

func (f *fixture) endpoint(name, typ string) transport.Endpoint {
	return transport.Endpoint{Name: f.namespace + "/" + name, Type: typ}
}

func (f *fixture) eventually(what string, holds func() bool) {
	f.Helper()
	require.Eventually(f, holds, patience, time.Millisecond, what)
}

// inbox collects what callbacks receive.
type inbox[T any] struct {
	mu    sync.Mutex
	items []T
}

func (in *inbox[T]) add(item T) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.items = append(in.items, item)
}

func (in *inbox[T]) all() []T {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.items)
}

// await returns everything received, once that is at least n items.
func (in *inbox[T]) await(f *fixture, n int) []T {
	f.Helper()
	f.eventually(fmt.Sprintf("%d arrivals", n), func() bool { return len(in.all()) >= n })
	return in.all()
}

func header() []byte { return []byte{0, 1, 0, 0} }

func encodeString(s string) []byte {
	cdr := binary.LittleEndian.AppendUint32(header(), uint32(len(s)+1))
	return append(append(cdr, s...), 0)
}

func decodeString(cdr []byte) string {
	return string(cdr[8 : 8+binary.LittleEndian.Uint32(cdr[4:])-1])
}

func encodeInts(values ...int) []byte {
	cdr := header()
	for _, v := range values {
		cdr = binary.LittleEndian.AppendUint64(cdr, uint64(v))
	}
	return cdr
}

func decodeInt(cdr []byte, index int) int {
	return int(binary.LittleEndian.Uint64(cdr[4+8*index:]))
}
