package bt

import (
	"context"
	"errors"
	"time"

	"bt_executor/bt/clock"
)

// DefaultPeriod is the time between the ticks of a tree that nothing wakes.
const DefaultPeriod = 10 * time.Millisecond

// A tree that keeps asking for ticks gets them in bursts, and rests in between
// for restFactor times as long, but no longer than a period. Events earn a
// longer burst than the tree's own yields, and end a rest.
const (
	yieldBurst = 2 * time.Millisecond
	wakeBurst  = 10 * time.Millisecond
	burstTicks = 20_000
	restFactor = 4
)

// RunOptions configure [Tree.Run]. The zero value is ready to use.
type RunOptions struct {
	// Period is the longest time between two ticks, in real time. The default
	// is DefaultPeriod.
	Period time.Duration
	// RestPeriod, if longer, takes the place of Period while a tick could change
	// nothing: every running node is a built-in that is not reactive, a reactive one
	// whose [Guard]s all hold, or a [Rester] that rests. Waking a thread
	// costs far more than a tick does.
	RestPeriod time.Duration
	// Timers, if set, times the waits between ticks in the place of Go's timers.
	// It must keep real time, as [clock.Quiet] does.
	Timers clock.Clock
	// AfterTick, if set, is called after each tick that ends without an error.
	// During a pause it is called only after posted functions have run.
	AfterTick func(Status)
}

// Run ticks the tree until it ends or fails with an error, every period and at
// once when it is woken. When ctx ends first, Run halts the tree on its own
// goroutine, ticks it no more, and returns Idle with the context's cause.
func (t *Tree) Run(ctx context.Context, opts RunOptions) (Status, error) {
	if opts.Period <= 0 {
		opts.Period = DefaultPeriod
	}
	pace := pacer{tree: t, period: opts.Period, restPeriod: opts.RestPeriod}
	pace.timer, pace.due = newTimer(opts.Timers, opts.Period)
	defer pace.timer.Stop()
	pace.beat = time.Now().Add(opts.Period)
	t.stop = ctx.Done()
	defer func() { t.stop = nil }()
	for ctx.Err() == nil {
		t.Woken()
		status, err := t.Tick()
		if err == nil && opts.AfterTick != nil {
			err = t.work(func() { opts.AfterTick(status) })
		}
		if err == errStopped { //nolint:errorlint // joined with other errors, it is reported with them
			break
		}
		if err != nil {
			return Failure, err
		}
		if status != Running {
			return status, t.Halt()
		}
		pace.wait()
	}
	if err := t.Halt(); err != nil {
		return Idle, errors.Join(context.Cause(ctx), err)
	}
	return Idle, context.Cause(ctx)
}

// pacer decides when the next tick is.
type pacer struct {
	tree       *Tree
	period     time.Duration
	restPeriod time.Duration
	timer      clock.Timer
	due        <-chan time.Time
	beat       time.Time // the next periodic tick
	burst      time.Time // when the ticks without a wait began
	ticks      int       // in this burst
}

func newTimer(timers clock.Clock, d time.Duration) (clock.Timer, <-chan time.Time) {
	if timers == nil {
		timer := time.NewTimer(d)
		return timer, timer.C
	}
	due := make(chan time.Time, 1)
	return timers.AfterFunc(d, func() {
		select {
		case due <- time.Time{}:
		default:
		}
	}), due
}

func (p *pacer) wait() {
	t := p.tree
	// A signal is stale unless the flag is still raised once it has been taken.
	select {
	case <-t.inbox.signal:
	default:
	}
	now, woken := time.Now(), t.inbox.woken.Load()
	if late := now.Sub(p.beat); late >= 0 {
		p.beat = p.beat.Add(late.Truncate(p.period) + p.period)
	}
	delay := p.beat.Sub(now)
	if woken || t.yielded {
		if p.ticks++; p.ticks == 1 {
			p.burst = now
		}
		busy := now.Sub(p.burst)
		if p.ticks < burstTicks && (busy < yieldBurst || woken && busy < wakeBurst) {
			return
		}
		delay = min(p.period, restFactor*max(busy, yieldBurst))
		t.inbox.woken.Store(false) // the tick after the rest answers it
	} else if p.restPeriod > p.period && t.Root().rests() {
		delay = p.restPeriod
	}
	p.ticks = 0
	if len(p.due) > 0 { // from a wait that something else ended
		<-p.due
	}
	if t.time.paused && !woken {
		p.timer.Stop()
	} else {
		p.timer.Reset(delay)
	}
	for {
		select {
		case visit := <-t.inbox.visits:
			visit()
			continue
		case <-p.due:
		case <-t.inbox.signal:
		case <-t.stop:
		}
		return
	}
}
