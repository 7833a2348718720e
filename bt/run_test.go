package bt_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
	"bt_executor/bt/btxml"
	"bt_executor/bt/clock"
	"bt_executor/bt/model"
)

func parse(t testing.TB, xml string) *model.Document {
	t.Helper()
	doc, problems := btxml.Parse("test.xml", []byte(bttest.Document(xml)), btxml.Options{})
	require.NoError(t, problems.Err())
	return doc
}

func build(t testing.TB, xml string, opts bt.Options, specs ...*bt.Spec) (*bt.Tree, model.Problems) {
	t.Helper()
	opts.Registry = bt.NewRegistry()
	require.NoError(t, opts.Registry.Register(specs...))
	return bt.Build(parse(t, xml), "", opts)
}

// background is a tree that runs on the time of a synctest bubble.
type background struct {
	*bt.Tree
	stop   context.CancelCauseFunc
	ticks  atomic.Int64
	done   chan struct{}
	status bt.Status
	err    error
	took   time.Duration
}

func start(t *testing.T, xml string, period time.Duration, specs ...*bt.Spec) *background {
	tree, problems := build(t, xml, bt.Options{}, specs...)
	require.NoError(t, problems.Err())
	ctx, stop := context.WithCancelCause(t.Context())
	b, began := &background{Tree: tree, stop: stop, done: make(chan struct{})}, time.Now()
	go func() {
		defer close(b.done)
		b.status, b.err = tree.Run(ctx, bt.RunOptions{Period: period, AfterTick: func(bt.Status) { b.ticks.Add(1) }})
		b.took = time.Since(began)
		assert.NoError(t, tree.Close())
	}()
	t.Cleanup(func() { <-b.done })
	synctest.Wait()
	return b
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestRunTicksEveryPeriodAndAtOnceWhenWoken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := start(t, `<Drive/>`, 0, bttest.Leaf("Drive", "R"))
		pass(1005 * time.Millisecond)
		assert.EqualValues(t, 101, b.ticks.Load())

		b.Post(func() {})
		synctest.Wait()
		assert.EqualValues(t, 102, b.ticks.Load())
		var status bt.Status
		assert.True(t, b.Visit(t.Context(), func() { status = b.Root().Status() }))
		assert.False(t, b.Visit(t.Context(), func() { panic("in a viewer") }))
		assert.Equal(t, bt.Running, status)
		pass(5 * time.Millisecond)
		assert.EqualValues(t, 103, b.ticks.Load(), "a visit is no tick, and a wake-up does not shift the beat")
	})
}

func TestRunMeetsDeadlinesWhateverThePeriod(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := start(t, `<Sequence><Sleep msec="3"/><Delay delay_msec="4"><Timeout msec="250"><Sleep msec="900"/></Timeout></Delay></Sequence>`, time.Hour)
		<-b.done
		assert.Equal(t, bt.Failure, b.status)
		assert.Equal(t, 257*time.Millisecond, b.took)
		assert.EqualValues(t, 4, b.ticks.Load())
	})
}

func TestStopIsFinal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := start(t, `<Sequence><Script code="halts := 0"/><Drive _onHalted="halts += 1"/></Sequence>`, 0, bttest.Leaf("Drive", "R"))
		reason := errors.New("operator")
		b.Post(func() { b.stop(reason) })
		<-b.done
		assert.Equal(t, bt.Idle, b.status)
		assert.Equal(t, reason, b.err)
		assert.EqualValues(t, 1, b.Ticks())
		assert.EqualValues(t, 1, b.Blackboard().Get("halts").Any())
		assert.False(t, b.Post(func() {}))
		_, err := b.Tick()
		assert.ErrorIs(t, err, bt.ErrClosed)
	})
}

func TestATreeThatNeverRestsIsThrottledAndCanBeStopped(t *testing.T) {
	restless := leafOf("Restless", func(n *bt.Node) (bt.Status, error) {
		n.Tree().Wake()
		return bt.Success, nil
	})
	for _, xml := range []string{
		`<Repeat num_cycles="-1"><AlwaysSuccess/></Repeat>`,
		`<RetryUntilSuccessful num_attempts="-1"><AlwaysFailure/></RetryUntilSuccessful>`,
		`<KeepRunningUntilFailure><Restless/></KeepRunningUntilFailure>`,
	} {
		synctest.Test(t, func(t *testing.T) {
			// Time passes in a bubble only while every goroutine rests.
			b := start(t, xml, 0, restless)
			pass(20 * time.Millisecond)
			assert.Greater(t, b.ticks.Load(), int64(1000))
			b.stop(nil)
			<-b.done
			assert.ErrorIs(t, b.err, context.Canceled)
		})
	}
}

func TestAPausedRunRestsAndKeepsItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := start(t, `<Sleep msec="100"/>`, 0)
		pass(35 * time.Millisecond)
		b.Post(func() { assert.NoError(t, b.Pause()) })
		pass(time.Minute)
		assert.EqualValues(t, 5, b.ticks.Load())
		b.Post(func() { assert.NoError(t, b.Resume()) })
		<-b.done
		assert.Equal(t, bt.Success, b.status)
		assert.Equal(t, time.Minute+100*time.Millisecond, b.took)
	})
}

func TestAwait(t *testing.T) {
	var answered atomic.Bool
	ask := leafOf("Ask", func(n *bt.Node) (bt.Status, error) { return bt.StatusOf(n.Await(answered.Load, time.Second)), nil })
	for _, c := range []struct {
		act    func(*background)
		status bt.Status
		took   time.Duration
	}{
		{func(*background) {}, bt.Failure, time.Second},
		{func(b *background) { b.stop(nil) }, bt.Idle, time.Millisecond},
		{func(b *background) { answered.Store(true); b.Wake() }, bt.Success, time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			b := start(t, `<Parallel success_count="1"><Drive _onHalted="halted := 1"/><Ask/></Parallel>`, 0, ask, bttest.Leaf("Drive", "R"))
			pass(time.Millisecond)
			c.act(b)
			<-b.done
			assert.Equal(t, c.status, b.status)
			assert.Equal(t, c.took, b.took)
			assert.Equal(t, c.status == bt.Idle, errors.Is(b.err, context.Canceled))
			assert.EqualValues(t, 1, b.Blackboard().Get("halted").Any())
		})
	}
}

type work struct {
	Takes time.Duration `port:"takes" default:"1s"`
	Then  string        `port:"then"`
}

type worked struct {
	Calls int `port:"calls"`
}

func workSpec(t *testing.T) *bt.Spec {
	var calls, active int
	return bt.AsyncAction("Work", "", func(ctx context.Context, in work) (worked, error) {
		calls++
		active++
		defer func() { active-- }()
		assert.Equal(t, 1, active, "two calls of one node overlap")
		select {
		case <-ctx.Done():
			time.Sleep(300 * time.Millisecond)
			return worked{-1}, nil
		case <-time.After(in.Takes):
		}
		switch in.Then {
		case "fail":
			return worked{}, errors.New("jammed")
		case "panic":
			panic("boom")
		}
		return worked{calls}, nil
	})
}

func TestAsyncAction(t *testing.T) {
	run := func(xml string, check func(*background)) {
		synctest.Test(t, func(t *testing.T) {
			b := start(t, xml, time.Hour, workSpec(t))
			<-b.done
			check(b)
		})
	}
	run(`<Work calls="{n}"/>`, func(b *background) {
		assert.Equal(t, []any{bt.Success, time.Second, int64(1)}, []any{b.status, b.took, b.Blackboard().Get("n").Any()})
	})
	run(`<Work then="fail"/>`, func(b *background) { assert.Equal(t, "jammed", b.Failure().Reason()) })
	run(`<Work then="panic"/>`, func(b *background) { assert.ErrorContains(t, b.err, "Work: panic: boom") })
	run(`<Work then="{unset}"/>`, func(b *background) { assert.ErrorIs(t, b.err, bt.ErrNoValue) })
	run(`<RetryUntilSuccessful num_attempts="2"><Timeout msec="500"><Work calls="{n}"/></Timeout></RetryUntilSuccessful>`, func(b *background) {
		assert.Equal(t, time.Second, b.took, "a halt does not wait")
		assert.Empty(t, b.Blackboard().Snapshot(), "a halted call writes nothing")
	})
}

func TestRunKeepsItsPeriodOnOtherTimers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tree, problems := build(t, `<Sleep msec="95"/>`, bt.Options{})
		require.NoError(t, problems.Err())
		status, err := tree.Run(context.Background(), bt.RunOptions{Timers: clock.System{}})
		require.NoError(t, err)
		assert.Equal(t, bt.Success, status)
		assert.EqualValues(t, 11, tree.Ticks(), "at the start, at nine beats and at the deadline")
	})
}
