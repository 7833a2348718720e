package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	handOvers = 200
	giveUp    = 12 * time.Second // on a client that is stuck
)

// ordinary is a server with rclcpp's defaults that says nothing until it is stopped.
func ordinary(actions, stopMS int) serverOptions {
	return serverOptions{actions: actions, stopMS: stopMS, retention: 15 * time.Minute, announceEvery: math.MaxInt32}
}

// play runs a tree to its end and returns the server's events, and whether the tree succeeded.
func (b *bench) play(c client, o serverOptions, body string) ([]event, bool) {
	server := b.server(o)
	run := c.start(body)
	select {
	case <-run.Exited():
	case <-time.After(giveUp):
		run.Kill()
	}
	return events(server), run.Wait() == 0
}

func repeat(times int, body string) string {
	return fmt.Sprintf(`<Repeat num_cycles="%d">%s</Repeat>`, times, body)
}

func parallel(successes int, children string) string {
	return fmt.Sprintf(`<Parallel success_count="%d" failure_count="1">%s</Parallel>`, successes, children)
}

func percentile(samples []time.Duration, p int) string {
	slices.Sort(samples)
	return fmt.Sprintf("%.2f ms", samples[len(samples)*p/100].Seconds()*1000)
}

// gaps returns the time from each goal's end to the nth event called name after it.
func gaps(all []event, name string, nth int) []time.Duration {
	var (
		samples []time.Duration
		end     time.Duration
		seen    = nth
	)
	for _, e := range all {
		switch e.name {
		case "end":
			end, seen = e.at, 0
		case name:
			if seen++; seen == nth {
				samples = append(samples, e.at-end)
			}
		}
	}
	return samples
}

func count(all []event, name string) int {
	return len(slices.DeleteFunc(slices.Clone(all), func(e event) bool { return e.name != name }))
}

func (b *bench) handOver(c client) string {
	all, ok := b.play(c, ordinary(1, 0), repeat(handOvers, c.goal(0, randomLength)))
	if !ok {
		return "fails"
	}
	samples := gaps(all, "goal", 1)
	return fmt.Sprintf("%s (%s)", percentile(samples, 50), percentile(samples, 99))
}

// lastCancel times a Parallel whose first child ends while the others run.
func (b *bench) lastCancel(c client, siblings, stopMS, rounds int) string {
	length := randomLength
	if siblings > 1 {
		length = 300_000 // long enough for all to start
	}
	all, ok := b.play(c, ordinary(1+siblings, stopMS), repeat(rounds, parallel(1, c.goal(0, length)+c.goals(siblings, 1, siblings, endless))))
	samples := gaps(all, "cancel", siblings)
	if !ok || len(samples) == 0 {
		return "fails"
	}
	return percentile(samples, 50)
}

// atOnce starts goals of a second each in one tick.
func (b *bench) atOnce(c client, goals, actions int) string {
	all, ok := b.play(c, ordinary(actions, 0), parallel(goals, c.goals(goals, 0, actions, 1_000_000)))
	arrived := slices.DeleteFunc(slices.Clone(all), func(e event) bool { return e.name != "goal" })
	if !ok {
		return fmt.Sprintf("fails or hangs; %d arrive", len(arrived))
	}
	spread := arrived[len(arrived)-1].at - arrived[0].at
	return fmt.Sprintf("%d succeed; all arrive within %v", count(all, "end"), spread.Round(time.Millisecond))
}

func (b *bench) running(c client, goals int) string {
	return b.usage(c, ordinary(goals, 0), parallel(goals, c.goals(goals, 0, goals, endless)))
}

// guarded runs one goal in a ReactiveSequence, while the server publishes at 10 Hz.
func (b *bench) guarded(c client, guard string) string {
	o := ordinary(1, 0)
	o.safeHz = 10
	return b.usage(c, o, "<ReactiveSequence>"+guard+c.goal(0, endless)+"</ReactiveSequence>")
}

// usage measures a tree once it has a goal running on each action.
func (b *bench) usage(c client, o serverOptions, body string) string {
	const settle, window = time.Second, 3 * time.Second
	o.announceEvery = o.actions
	server := b.server(o)
	defer server.Kill()
	run := c.start(body)
	defer run.Kill()
	for !strings.Contains(server.Output(), "received") {
		select {
		case <-run.Exited():
			return "fails"
		case <-time.After(50 * time.Millisecond):
		}
	}
	time.Sleep(settle)
	before := run.Usage()
	time.Sleep(window)
	after := run.Usage()
	return fmt.Sprintf("%.2f%% of a core, %d MB", 100*float64(after.CPU-before.CPU)/float64(window), after.Megabytes)
}

// soak sends goals ten at a time, of which one in ten is cancelled.
func (b *bench) soak() {
	const total, step = 100_000, 10_000
	c := b.executor()
	server := b.server(serverOptions{actions: 10, retention: 100 * time.Millisecond, announceEvery: step})
	run := c.start(repeat(-1, parallel(9, c.goals(9, 0, 9, 1)+c.goal(9, 1_000_000))))
	start := time.Now()
	fmt.Println("| Goals sent | After | Memory | Threads |\n|---|---|---|---|")
	for sent := step; sent <= total; sent += step {
		server.Await(fmt.Sprintf("received %d\n", sent))
		u := run.Usage()
		fmt.Printf("| %d | %v | %d MB | %d |\n", sent, time.Since(start).Round(time.Second), u.Megabytes, u.Threads)
	}
	run.Signal(syscall.SIGABRT) // a Go program then lists its goroutines
	run.Wait()
	fmt.Printf("\nGoroutines at the end, the runtime's included: %d\n", strings.Count(run.Output(), "\ngoroutine "))
}
