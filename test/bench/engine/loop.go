package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
	"bt_executor/bt/btxml"
	"bt_executor/test/workload"
)

// runLoop times the loop at its default period.
func runLoop() error {
	idle, errIdle := cpuShare(`<Timeout msec="3600000"><Forever/></Timeout>`)
	restless, errRestless := cpuShare(`<Repeat num_cycles="-1"><Succeed/></Repeat>`)
	delays, errWake := wakeDelays()
	if err := errors.Join(errIdle, errRestless, errWake); err != nil {
		return err
	}
	fmt.Print("\n### The run loop at 100 Hz\n\n| | |\n|---|--:|\n")
	fmt.Printf("| CPU with one action running | %.2f%% |\n", idle)
	fmt.Printf("| CPU of a tree that never rests | %.0f%% |\n", restless)
	fmt.Printf("| Event to tick, median | %d µs |\n", delays[len(delays)/2].Microseconds())
	fmt.Printf("| Event to tick, 99th percentile | %d µs |\n", delays[len(delays)*99/100].Microseconds())
	return nil
}

// whileRunning runs a tree for as long as f takes on another goroutine.
func whileRunning(xml string, f func(*bt.Tree)) error {
	doc, problems := btxml.Parse("loop.xml", []byte(bttest.Document(xml)), btxml.Options{})
	tree, more := bt.Build(doc, "", bt.Options{Registry: workload.Registry(new(int64))})
	if err := append(problems, more...).Err(); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		f(tree)
	}()
	if _, err := tree.Run(ctx, bt.RunOptions{}); !errors.Is(err, context.Canceled) {
		return fmt.Errorf("the tree ended early: %w", err)
	}
	return tree.Close()
}

func cpuShare(xml string) (percent float64, err error) {
	const span = 2 * time.Second
	err = whileRunning(xml, func(*bt.Tree) {
		start := workload.CPUTime()
		time.Sleep(span)
		percent = 100 * float64(workload.CPUTime()-start) / float64(span)
	})
	return percent, err
}

func wakeDelays() (delays []time.Duration, err error) {
	err = whileRunning(`<Forever/>`, func(tree *bt.Tree) {
		ticked := make(chan time.Time, 1)
		for range 1000 {
			time.Sleep(time.Millisecond)
			sent := time.Now()
			tree.Post(func() { ticked <- time.Now() })
			delays = append(delays, (<-ticked).Sub(sent))
		}
	})
	slices.Sort(delays)
	return delays, err
}
