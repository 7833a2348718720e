// Engine times the ticking and loading of trees, beside BehaviorTree.CPP if
// btcpp-bench is installed, and then the run loop.
package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"bt_executor/test/workload"
)

const (
	rounds = 5
	// BehaviorTree.CPP starts a thread for each Timeout, and a thousand of them stall the machine.
	maxPeerTimeouts = 100
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "engine:", err)
		os.Exit(1)
	}
}

func run() error {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	peer, err := exec.LookPath("btcpp-bench")
	if err != nil {
		fmt.Print("btcpp-bench is not installed, so there is no comparison with BehaviorTree.CPP.\n\n")
	}
	var large []workload.Tree
	for _, tree := range append(workload.Standard(), workload.Shapes()...) {
		large = append(large, tree.Times(10))
	}
	fmt.Printf("CPU time, best of %d rounds. Both engines must give the same status and make the same leaf calls.\n", rounds)
	for _, group := range []struct {
		title string
		trees []workload.Tree
	}{{"Standard trees", workload.Standard()}, {"Other shapes", workload.Shapes()}, {"Ten times the size", large}} {
		fmt.Printf("\n### %s\n\n", group.title)
		if err := table(group.trees, filepath.Join(dir, "tree.xml"), peer); err != nil {
			return err
		}
	}
	return runLoop()
}

func table(trees []workload.Tree, path, peer string) error {
	fmt.Println("| Tree | Nodes | Tick, µs | BehaviorTree.CPP | Faster by | Allocations | Load, ms | BehaviorTree.CPP | Faster by |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
	logSum, compared := 0.0, 0.0
	for _, tree := range trees {
		if err := os.WriteFile(path, []byte(tree.XML), 0o600); err != nil {
			return err
		}
		ours, err := workload.Measure(path, rounds)
		if err != nil {
			return fmt.Errorf("%s: %w", tree.Name, err)
		}
		tick, load := "– | –", "– | –"
		if peer != "" && strings.Count(tree.XML, "<Timeout") <= maxPeerTimeouts {
			compared++
			theirs, err := measurePeer(peer, path, ours)
			if err != nil {
				return fmt.Errorf("%s: %w", tree.Name, err)
			}
			tick = fmt.Sprintf("%.1f | %.1f×", theirs.TickNanos/1e3, theirs.TickNanos/ours.TickNanos)
			load = fmt.Sprintf("%.2f | %.1f×", theirs.LoadMicro/1e3, theirs.LoadMicro/ours.LoadMicro)
			logSum += math.Log(theirs.TickNanos / ours.TickNanos)
		}
		fmt.Printf("| %s | %d | %.2f | %s | %g | %.2f | %s |\n", tree.Name, ours.Nodes, ours.TickNanos/1e3, tick, ours.Allocs, ours.LoadMicro/1e3, load)
	}
	if peer != "" {
		fmt.Printf("\nA tick is %.1f× faster in geometric mean.\n", math.Exp(logSum/compared))
	}
	return nil
}

func measurePeer(peer, path string, ours workload.Result) (theirs workload.Result, err error) {
	output, err := exec.Command(peer, path, fmt.Sprint(rounds)).Output()
	if err == nil {
		err = json.Unmarshal(output, &theirs)
	}
	if err == nil && (theirs.Status != ours.Status || theirs.LeafCalls != ours.LeafCalls || theirs.Nodes != ours.Nodes) {
		err = fmt.Errorf("the engines did different work: %+v and %+v", ours, theirs)
	}
	return theirs, err
}
