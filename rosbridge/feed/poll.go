package feed

import (
	"time"

	"bt_executor/rosbridge/transport"
)

const (
	// streaming is how many messages a poll must find waiting to call the topic fast.
	streaming = 3
	// pollWait is how long a fast topic waits for the next poll: a usual tick, and slack.
	pollWait = 10*time.Millisecond + slack
)

// Poll brings [Feed.Latest] up to date, for a caller that asks on every tick. It then
// leaves a fast topic in the middleware until the next poll, so that its batches wake
// no thread, unless the feed is watched or keeps time.
func (f *Feed) Poll() {
	if f.catchUp() >= streaming && !f.timed.Load() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.sole != nil && len(f.watchers) == 0 {
			f.sole.Postpone(pollWait)
		}
	}
}

// KeepTime says that the age of samples matters. A sample is stamped when it is
// taken, so from now on none is left waiting for a poll.
func (f *Feed) KeepTime() { f.timed.Store(true) }

// catchUp returns how many samples it brought.
func (f *Feed) catchUp() uint64 {
	before := f.count.Load()
	if sole := f.soleSubscription(); sole != nil {
		sole.CatchUp()
	}
	return f.count.Load() - before
}

func (f *Feed) soleSubscription() transport.Subscription {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.sole
}
