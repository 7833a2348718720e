//go:build linux

// Command navigator measures `bt_executor navigator` beside Nav2's bt_navigator,
// each in turn with the same real servers, and prints a Markdown table for each
// middleware.
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"syscall"
	"time"

	"bt_executor/test/nav2stack"
	"bt_executor/test/nav2stack/probe"
	"bt_executor/test/rostest"
)

var (
	rmw    = flag.String("rmw", "", "measure on this middleware only, such as "+rostest.Cyclone)
	starts = flag.Int("starts", 9, "starts to time")
	goals  = flag.Int("goals", 11, "goals to send and cancel")
	window = flag.Duration("window", 3*time.Second, "how long to measure CPU for")
)

type figures struct {
	idle, navigating, memory       float64
	toPlan, toFollow, cancel, boot []time.Duration
	failedStarts                   int
}

func main() {
	flag.Parse()
	if len(nav2stack.Targets()) == 0 {
		fmt.Println("Not measured: ROS 2 Humble with Nav2 is not installed.")
	}
	for _, target := range nav2stack.Targets() {
		if *rmw != "" && *rmw != target.RMW {
			continue
		}
		err := rostest.Run(func(t rostest.T) {
			s := nav2stack.Start(t, rostest.New(t, target))
			report(target, measure(s, nav2stack.Stock), measure(s, nav2stack.Ours))
		})
		if err != nil {
			fmt.Fprintf(os.Stderr, "Not measured on %s: %v\n", target, err)
		}
	}
}

func measure(s *nav2stack.Stack, navigator nav2stack.Navigator) figures {
	var f figures
	stop := func(p *rostest.Process) {
		p.Signal(syscall.SIGINT)
		p.Wait()
		s.AwaitGone()
	}
	for range *starts {
		process, began := s.StartNavigator(navigator, "-p", "wait_for_service_timeout:=1000")
		if active := s.Activate(); active.IsZero() {
			f.failedStarts++
		} else {
			f.boot = append(f.boot, active.Sub(began))
		}
		stop(process)
	}

	process, _ := s.StartNavigator(navigator)
	defer stop(process)
	defer s.Manage("bt_navigator").Kill()
	for range *goals {
		s.Reset(nav2stack.At(1, 1, 1.57))
		goal := s.Send(nav2stack.At(4, 1, 0))
		s.Await("follow_path")
		// A random pause keeps the cancel from always meeting the same phase of the loop.
		time.Sleep(40*time.Millisecond + rand.N(10*time.Millisecond))
		s.Cancel(goal)
		s.Wait(goal)
		events := s.Await("cancel_follow_path")
		f.toPlan = append(f.toPlan, between(events, "goal", "compute_path_to_pose"))
		f.toFollow = append(f.toFollow, between(events, "goal", "follow_path"))
		f.cancel = append(f.cancel, between(events, "cancel", "cancel_follow_path"))
	}
	s.Reset(nav2stack.At(1, 1, 1.57))
	time.Sleep(*window) // for what the goals left to do, such as collecting garbage
	f.idle = load(process)
	goal := s.Send(nav2stack.At(4, 1, 0))
	s.Await("follow_path")
	f.navigating = load(process)
	f.memory = float64(process.Usage().Megabytes)
	s.Cancel(goal)
	s.Wait(goal)
	return f
}

// load returns the percentage of one core that a process uses over the window.
func load(p *rostest.Process) float64 {
	before, began := p.Usage().CPU, time.Now()
	time.Sleep(*window)
	return 100 * float64(p.Usage().CPU-before) / float64(time.Since(began))
}

func between(events []probe.Event, from, to string) time.Duration {
	first := func(name string) time.Time {
		return events[slices.IndexFunc(events, func(e probe.Event) bool { return e.Name == name })].At
	}
	return first(to).Sub(first(from))
}

func median(samples []time.Duration) float64  { return ranked(samples, len(samples)/2) }
func fastest(samples []time.Duration) float64 { return ranked(samples, 0) }

// ranked returns the milliseconds of the sample with that rank, or 0 if there is none.
func ranked(samples []time.Duration, rank int) float64 {
	if len(samples) == 0 {
		return 0
	}
	slices.Sort(samples)
	return samples[rank].Seconds() * 1000
}

func report(target rostest.Target, stock, ours figures) {
	fmt.Printf("\n| %s | bt_navigator | bt_executor | Ratio |\n|---|---|---|---|\n", target)
	row := func(name string, stock, ours float64) {
		fmt.Printf("| %s | %.2f | %.2f | %.2f |\n", name, stock, ours, ours/stock)
	}
	row("CPU idle, % of a core", stock.idle, ours.idle)
	row("CPU navigating, % of a core", stock.navigating, ours.navigating)
	row("Memory (RSS) navigating, MiB", stock.memory, ours.memory)
	row("Goal to ComputePathToPose, median ms", median(stock.toPlan), median(ours.toPlan))
	row("Goal to FollowPath, median ms", median(stock.toFollow), median(ours.toFollow))
	row("Cancel to the controller, median ms", median(stock.cancel), median(ours.cancel))
	row("Start to active, median ms", median(stock.boot), median(ours.boot))
	// On Fast DDS either program often waits for its peer's next announcement, up to 3 s away.
	row("Start to active, fastest ms", fastest(stock.boot), fastest(ours.boot))
	fmt.Printf("| Failed starts, of %d | %d | %d | |\n", *starts, stock.failedStarts, ours.failedStarts)
}
