// Command cdr times package msgs beside rclcpp's serializer, on the same bytes,
// and prints a Markdown table.
package main

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"
	"time"

	"bt_executor/msgs"
	"bt_executor/test/rostest"
)

// measure returns the median nanoseconds of nine batches of at least 20 ms.
func measure(run func()) float64 {
	batch := func(n int) time.Duration {
		start := time.Now()
		for range n {
			run()
		}
		return time.Since(start)
	}
	run()
	n := 1
	for batch(n) < 20*time.Millisecond {
		n *= 2
	}
	times := make([]float64, 9)
	for i := range times {
		times[i] = float64(batch(n)) / float64(n)
	}
	slices.Sort(times)
	return times[len(times)/2]
}

// measurePeer returns the nanoseconds that rclcpp takes for each job.
func measurePeer(target rostest.Target, jobs []job) (times []float64, err error) {
	err = rostest.Run(func(t rostest.T) {
		w := rostest.New(t, target)
		driver := w.Compile(rostest.Repo(t, "test", "bench", "cdr", "testdata", "serializer.cpp"),
			"rclcpp", "action_msgs", "geometry_msgs", "nav_msgs", "nav2_msgs", "sensor_msgs")
		var args []string
		for i, j := range jobs {
			args = append(args, j.peerJob, j.input.Type().Name(), w.File(fmt.Sprint(i, ".cdr"), string(j.input.Encode())))
		}
		output := w.Start(driver, args...).Succeed()
		for line := range strings.Lines(output) {
			var ns float64
			if _, err := fmt.Sscanf(line, "ns %g", &ns); err == nil {
				times = append(times, ns)
			}
		}
		if len(times) != len(jobs) {
			t.Fatalf("unexpected output: %s", output)
		}
	})
	return times, err
}

func show(ns float64) string {
	switch {
	case ns < 1e3:
		return fmt.Sprintf("%.0f ns", ns)
	case ns < 1e6:
		return fmt.Sprintf("%.1f µs", ns/1e3)
	}
	return fmt.Sprintf("%.2f ms", ns/1e6)
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	targets, distro := rostest.ROS(), msgs.Jazzy
	if len(targets) > 0 {
		distro = must(msgs.ParseDistro(targets[0].Distro))
	} else {
		fmt.Print("ROS 2 is not installed, so rclcpp is not measured.\n\n")
	}
	jobs := allJobs(msgs.Builtin(distro))

	header, rows := []string{"Job", "bt_executor", "Allocations"}, make([][]string, len(jobs))
	ours := make([]float64, len(jobs))
	for i, j := range jobs {
		ours[i] = measure(j.run)
		rows[i] = []string{j.name, show(ours[i]), fmt.Sprint(testing.AllocsPerRun(5, j.run))}
	}
	for _, target := range targets {
		if target.Distro != distro.String() {
			continue
		}
		times, err := measurePeer(target, jobs)
		if err != nil {
			fmt.Printf("rclcpp is not measured on %s: %v\n\n", target, err)
			continue
		}
		header = append(header, "rclcpp, "+target.String())
		for i, ns := range times {
			rows[i] = append(rows[i], fmt.Sprintf("%s (%.1f×)", show(ns), ns/ours[i]))
		}
	}
	for _, row := range slices.Concat([][]string{header, slices.Repeat([]string{"---"}, len(header))}, rows) {
		fmt.Println("|", strings.Join(row, " | "), "|")
	}
	fmt.Println("\nMedian of nine batches. Both sides allocate their output each time. In brackets: rclcpp's time over ours.")
}
