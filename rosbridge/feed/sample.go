package feed

import (
	"sync"
	"sync/atomic"
	"time"

	"bt_executor/msgs"
	"bt_executor/rosbridge/transport"
)

// Sample is one message as it arrived.
type Sample struct {
	// Received is on the node's tree clock.
	Received time.Time

	feed    *Feed
	via     int // the subscription
	cdr     []byte
	holders atomic.Int64 // of cdr, the feed included while this is its latest
	once    sync.Once
	message *msgs.Message
}

// Message decodes the sample when first asked. It returns nil if s is nil or malformed.
func (s *Sample) Message() *msgs.Message {
	if s == nil {
		return nil
	}
	s.once.Do(func() {
		var err error
		if s.message, err = s.feed.typ.Decode(s.cdr); err != nil {
			s.feed.report("its messages are not a valid " + s.feed.typ.Name())
		}
	})
	return s.message
}

// Release says that neither a sample from [Feed.Latest] nor its message, nor any part of
// that, will be read again. It is optional, and lets a later message use the same memory. s may be nil.
func (s *Sample) Release() {
	if s != nil && s.holders.Add(-1) == 0 {
		transport.Recycle(s.cdr)
	}
}

// hold fails if the last holder has released the sample.
func (s *Sample) hold() bool {
	for n := s.holders.Load(); n > 0; n = s.holders.Load() {
		if s.holders.CompareAndSwap(n, n+1) {
			return true
		}
	}
	return false
}
