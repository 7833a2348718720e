// Command transport times each transport, beside rclcpp where it is installed.
// It rebuilds itself with a transport's build tag and runs that as "probe".
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"bt_executor/bt/clock"
	"bt_executor/rosbridge/connect"
	"bt_executor/rosbridge/memory"
	"bt_executor/rosbridge/transport"
	"bt_executor/test/rostest"
)

type row struct {
	name      string
	ours, cpp figures
}

func main() {
	log.SetFlags(0)
	open := func(id transport.Identity) (transport.Transport, error) {
		return connect.Open(id, os.Getenv("ROS_DISTRO"))
	}
	switch strings.Join(os.Args[1:], " ") {
	case "serve":
		serve(open)
		time.Sleep(time.Hour)
	case "probe":
		fmt.Printf("result %s\n", must(json.Marshal(probe(open))))
	default:
		report(measureAll(os.Args[1:]))
	}
}

// measureAll measures the targets that are named, or else all.
func measureAll(only []string) []row {
	network := memory.NewNetwork(clock.System{})
	join := func(id transport.Identity) (transport.Transport, error) { return network.Join(id), nil }
	serve(join)
	rows := []row{{name: "memory", ours: probe(join)}}

	if len(rostest.ROS()) == 0 {
		fmt.Print("ROS 2 is not installed, so rcl and rclcpp are not measured.\n\n")
	}
	for _, target := range append([]rostest.Target{rostest.Bare}, rostest.ROS()...) {
		if len(only) > 0 && !slices.Contains(only, target.String()) {
			continue
		}
		if err := rostest.Run(func(t rostest.T) { rows = append(rows, measure(t, target)) }); err != nil {
			fmt.Printf("%s is not measured: %v\n\n", target, err)
		}
	}
	return rows
}

func measure(t rostest.T, target rostest.Target) row {
	w := rostest.New(t, target)
	self := w.GoBuild("./test/bench/transport")
	name := "rcl, " + target.String()
	if target == rostest.Bare {
		name = "cyclone"
	}
	if !w.Has("rclcpp") {
		w.Start(self, "serve")
		return row{name: name, ours: result(w.Start(self, "probe"))}
	}
	peer := w.Compile(rostest.Repo(t, "test/bench/transport/testdata/peer.cpp"), "rclcpp", "example_interfaces", "std_msgs")
	w.Start(peer, "serve")
	return row{name: name, cpp: result(w.Start(peer, "call", strconv.Itoa(rounds))), ours: result(w.Start(self, "probe"))}
}

func result(p *rostest.Process) (f figures) {
	_, text, _ := strings.Cut(p.Succeed(), "result ")
	check(json.NewDecoder(strings.NewReader(text)).Decode(&f))
	return f
}

func report(rows []row) {
	fmt.Print("Round trips in ms. The server is rclcpp's in the rows that have its figures, and otherwise on the same transport.\n\n")
	fmt.Printf("| Transport | Call p50 | rclcpp's | Call p99 | rclcpp's | Topic, 100 B | Topic, 1 MB | %d calls at once |\n", burst)
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, r := range rows {
		fmt.Printf("| %s | %s | %s | %s | %s | %s | %s | %s |\n", r.name, ms(r.ours.CallP50), ms(r.cpp.CallP50),
			ms(r.ours.CallP99), ms(r.cpp.CallP99), ms(r.ours.SmallEcho), ms(r.ours.LargeEcho), ms(r.ours.Burst))
	}
	fmt.Printf("\nA node, and then the %d endpoints of %d actions. Times in ms.\n\n", 5*actions, actions)
	fmt.Printf("| Transport | Open | RSS | Growth over %d calls | Add endpoints | RSS | Threads | Idle CPU | Close |\n", soak)
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, r := range rows {
		f := r.ours
		fmt.Printf("| %s | %s | %.0f MB | %.1f MB | %s | %.0f MB | %d | %.2f%% | %s |\n",
			r.name, ms(f.Open), f.OpenMB, f.GrowthMB, ms(f.AddEndpoints), f.FleetMB, f.Threads, f.IdleCPU*100, ms(f.Close))
	}
}

func ms(d time.Duration) string {
	switch {
	case d == 0:
		return "–"
	case d < time.Millisecond:
		return fmt.Sprintf("%.3f", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.1f", d.Seconds()*1000)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
