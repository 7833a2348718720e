//go:build ros2 || cyclone

package native

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// lateResponder reaches client 0 only while matched is set, and any other always.
type lateResponder struct {
	Responder
	matched atomic.Bool
	sent    chan int64
}

func (r *lateResponder) Respond(id RequestID, _ []byte) error {
	if id.Client[0] == 0 && !r.matched.Load() {
		return ErrUnmatched
	}
	r.sent <- id.Sequence
	return nil
}

func TestRepliesWaitForAnUnmatchedClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &lateResponder{sent: make(chan int64, 10)}
		s := &service{responder: r, known: map[[16]byte]bool{}, backlog: map[[16]byte][]response{}}
		reply := func(client byte, sequence int64) {
			require.NoError(t, s.reply(RequestID{[16]byte{client}, sequence}, make([]byte, 8)))
		}
		sentWithin := func(d time.Duration) (sequences []int64) {
			time.Sleep(d)
			for len(r.sent) > 0 {
				sequences = append(sequences, <-r.sent)
			}
			return sequences
		}

		reply(0, 1)
		reply(0, 2)
		reply(1, 3)
		assert.Equal(t, []int64{3}, sentWithin(time.Second), "another client is not held up")
		r.matched.Store(true)
		assert.Equal(t, []int64{1, 2}, sentWithin(time.Second))

		r.matched.Store(false)
		reply(0, 4)
		r.matched.Store(true)
		assert.Equal(t, []int64{4}, sentWithin(time.Second), "a client that was known, and is matched anew")

		r.matched.Store(false)
		reply(0, 5)
		assert.Empty(t, sentWithin(2*matchLimit))
		r.matched.Store(true)
		assert.Empty(t, sentWithin(time.Second), "the reply was given up")
	})
}
