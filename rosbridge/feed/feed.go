// Package feed keeps the latest message of a topic, whatever quality of service
// its publishers offer.
package feed

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/transport"
)

const (
	// lookAround is how long publishers get to show their QoS. Subscribing blindly
	// would make a best-effort one warn that it cannot be heard.
	lookAround = 500 * time.Millisecond
	// slack is how long the messages of a fast topic may wait to be taken together.
	slack = 5 * time.Millisecond
)

// Feed follows one topic for as long as its node lives. It is safe for concurrent use.
//
// No single subscription suits every publisher: a reliable one does not hear a
// best-effort publisher, and only a transient-local one is given a latched
// message. So unless its QoS is fixed, a feed subscribes once for each kind of
// publisher that it sees. If it sees none, it waits with a reliable subscription,
// so that one which publishes once and leaves is not missed.
type Feed struct {
	node    *rosbridge.Node
	name    string
	typ     *msgs.Type
	qos     QoS
	opened  time.Time
	latest  atomic.Pointer[Sample]
	latched atomic.Bool
	offered atomic.Bool
	timed   atomic.Bool
	count   atomic.Uint64 // of the samples

	adapting sync.Mutex
	profiles []transport.QoS // of the subscriptions

	mu        sync.Mutex
	trouble   string
	echoes    *echoes                // nil while there is one subscription
	sole      transport.Subscription // nil unless there is exactly one
	watchers  []*func(*Sample)
	followers []*func(news bool)
}

// Open subscribes to a topic, whose name is already resolved.
func Open(node *rosbridge.Node, name string, t *msgs.Type, qos QoS) (*Feed, error) {
	f := &Feed{node: node, name: name, typ: t, qos: qos, opened: node.Steady().Now()}
	if !qos.Fixed {
		node.Steady().AfterFunc(lookAround, f.standBy)
	} else if err := f.subscribe(qos.Profile()); err != nil {
		return nil, fmt.Errorf("subscribing to %s: %w", name, err)
	}
	node.Transport().WatchGraph(f.adapt)
	f.adapt()
	return f, nil
}

// Name returns the topic's resolved name.
func (f *Feed) Name() string { return f.name }

// Latest returns the newest sample, or nil. It takes no lock. The caller may keep
// the sample, or release it once.
func (f *Feed) Latest() *Sample {
	for {
		if s := f.latest.Load(); s == nil || s.hold() {
			return s
		}
	}
}

// Latched reports whether a publisher keeps its last message for late subscribers.
func (f *Feed) Latched() bool { return f.latched.Load() }

// Offered reports whether the topic has a publisher.
func (f *Feed) Offered() bool { return f.offered.Load() }

// Age returns for how long the feed has been listening, on the steady clock.
func (f *Feed) Age() time.Duration { return f.node.Steady().Now().Sub(f.opened) }

// Trouble says why messages may not be arriving, or returns "".
func (f *Feed) Trouble() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.trouble
}

// Watch calls arrived with each new sample until stop is called. arrived must
// not block or call the feed.
func (f *Feed) Watch(arrived func(*Sample)) (stop func()) {
	f.catchUp() // what was held back is not new
	stop = enrol(f, &f.watchers, arrived)
	if sole := f.soleSubscription(); sole != nil {
		sole.Postpone(0)
	}
	return stop
}

// Follow calls changed each time the latest sample does, until stop is called. news is
// false for a message that has come before by another subscription. Unlike a watcher,
// a follower lets [Feed.Poll] hold messages back. changed must not block or call the feed.
func (f *Feed) Follow(changed func(news bool)) (stop func()) { return enrol(f, &f.followers, changed) }

func enrol[T any](f *Feed, list *[]*T, callback T) (stop func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	*list = append(*list, &callback)
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		*list = slices.DeleteFunc(*list, func(c *T) bool { return c == &callback })
	}
}

func (f *Feed) subscribe(profile transport.QoS) error {
	via := len(f.profiles)
	f.profiles = append(f.profiles, profile)
	if via == 1 {
		f.mu.Lock()
		f.echoes, f.sole = newEchoes(f.Latest()), nil
		f.mu.Unlock()
	}
	if profile.Depth >= depth {
		profile.Slack = slack
	}
	endpoint := transport.Endpoint{Name: f.name, Type: f.typ.Name(), QoS: profile}
	subscription, err := f.node.Transport().Subscribe(endpoint, func(cdr []byte) {
		f.receive(&Sample{Received: f.node.TreeClock().Now(), feed: f, via: via, cdr: cdr})
	})
	if err == nil && via == 0 {
		f.mu.Lock()
		f.sole = subscription
		f.mu.Unlock()
	}
	return err
}

func (f *Feed) receive(s *Sample) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.echoes != nil && f.echoes.heard(s) {
		// It is no news, but is newer than whatever came before it by the same way.
		if f.latest.Load().via == s.via {
			f.replace(s, false)
		}
		return
	}
	f.replace(s, true)
	for _, arrived := range f.watchers {
		s.hold() // for good
		(*arrived)(s)
	}
}

func (f *Feed) replace(s *Sample, news bool) {
	s.holders.Store(1)
	f.latest.Swap(s).Release()
	f.count.Add(1)
	for _, changed := range f.followers {
		(*changed)(news)
	}
}

func (f *Feed) standBy() {
	f.adapting.Lock()
	defer f.adapting.Unlock()
	if _, closed := f.node.Transport().Publishers(f.name); closed != nil || len(f.profiles) > 0 {
		return
	}
	if err := f.subscribe(f.qos.Profile()); err != nil {
		f.report(err.Error())
	}
}

// adapt looks at the publishers, and subscribes as they need or reports them.
func (f *Feed) adapt() {
	f.adapting.Lock()
	defer f.adapting.Unlock()
	publishers, err := f.node.Transport().Publishers(f.name)
	if err != nil {
		return // the node is closing
	}
	trouble, latched := "", false
	for _, p := range publishers {
		latched = latched || p.QoS.TransientLocal
		needed := transport.QoS{BestEffort: p.QoS.BestEffort, TransientLocal: p.QoS.TransientLocal, Depth: f.qos.Profile().Depth}
		switch {
		case p.Type != f.typ.Name():
			trouble = fmt.Sprintf("a publisher has the type %s, not %s", p.Type, f.typ.Name())
		case f.qos.Fixed:
			if why := mismatch(f.profiles[0], p.QoS); why != "" {
				trouble = "incompatible QoS: " + why
			}
		case !slices.Contains(f.profiles, needed):
			if err := f.subscribe(needed); err != nil {
				trouble = err.Error()
			}
		}
	}
	f.latched.Store(latched)
	f.offered.Store(len(publishers) > 0)
	f.report(trouble)
}

func (f *Feed) report(trouble string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if trouble != "" && trouble != f.trouble {
		f.node.Log().Warn("cannot receive "+f.name, zap.String("reason", trouble))
	}
	f.trouble = trouble
}
