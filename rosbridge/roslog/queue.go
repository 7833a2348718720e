package roslog

import (
	"sync"
	"time"
)

const (
	// queueLimit is how many items wait for a stuck consumer before the oldest are dropped.
	queueLimit = 4096
	// patience is how long a flush waits for a consumer that makes no progress.
	patience = 500 * time.Millisecond
)

// queue hands items to a consumer that may block, without ever blocking the
// producer. It has a goroutine only while there is something to hand over.
type queue[T any] struct {
	consume func(item T, droppedBefore int)

	mu       sync.Mutex
	items    []T
	dropped  int
	consumed int
	drained  chan struct{} // nil while idle
}

func (q *queue[T]) push(item T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.items) == queueLimit {
		q.items = q.items[1:]
		q.dropped++
	}
	q.items = append(q.items, item)
	if q.drained == nil {
		q.drained = make(chan struct{})
		go q.drain()
	}
}

func (q *queue[T]) drain() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.items) > 0 {
		item, dropped := q.items[0], q.dropped
		q.items, q.dropped = q.items[1:], 0
		q.mu.Unlock()
		q.consume(item, dropped)
		q.mu.Lock()
		q.consumed++
	}
	close(q.drained)
	q.items, q.drained = nil, nil
}

// flush waits until the queue is empty, the consumer is stuck, or as many items
// have left as the queue can hold.
func (q *queue[T]) flush() {
	drained, first := q.progress()
	for last := first; drained != nil && last-first <= queueLimit; {
		select {
		case <-drained:
			return
		case <-time.After(patience):
		}
		var consumed int
		if drained, consumed = q.progress(); consumed == last {
			return
		}
		last = consumed
	}
}

func (q *queue[T]) progress() (drained <-chan struct{}, consumed int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.drained, q.consumed
}
