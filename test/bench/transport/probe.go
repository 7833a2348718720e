package main

import (
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"bt_executor/msgs"
	"bt_executor/rosbridge/transport"
	"bt_executor/rosbridge/transport/transporttest"
)

const (
	rounds  = 2000
	burst   = 1000
	soak    = 20_000
	actions = 200
)

var (
	add  = transport.Endpoint{Name: "/add", Type: "example_interfaces/srv/AddTwoInts"}
	ping = transport.Endpoint{Name: "/ping", Type: "std_msgs/msg/String", QoS: transport.QoS{Depth: 10}}
	pong = transport.Endpoint{Name: "/pong", Type: ping.Type, QoS: ping.QoS}

	zeroes = append([]byte{0, 1, 0, 0}, make([]byte, 16)...) // a request of /add, and its response
)

type figures struct {
	Open, CallP50, CallP99, SmallEcho, LargeEcho, Burst, AddEndpoints, Close time.Duration
	OpenMB, GrowthMB, FleetMB, IdleCPU                                       float64
	Threads                                                                  int
}

func serve(open transporttest.Open) {
	node := must(open(transport.Identity{Name: "serve", Namespace: "/"}))
	must(node.Serve(add, func(_ []byte, reply func([]byte) error) { check(reply(zeroes)) }))
	echo := must(node.Publisher(pong))
	must(node.Subscribe(ping, func(cdr []byte) { check(echo.Publish(cdr)) }))
}

func probe(open transporttest.Open) (f figures) {
	var node transport.Transport
	f.Open = timed(func() { node = must(open(transport.Identity{Name: "probe", Namespace: "/"})) })
	f.OpenMB = residentMB()

	arrived := make(chan struct{}, burst)
	arrive := func([]byte) { arrived <- struct{}{} }
	watchdog := time.AfterFunc(time.Minute, func() { log.Fatal("a message was lost") })
	defer watchdog.Stop()
	client, out, in := must(node.Client(add)), must(node.Publisher(ping)), must(node.Subscribe(pong, arrive))
	for !must(client.Ready()) || out.Matched() == 0 || in.Matched() == 0 {
		time.Sleep(time.Millisecond)
	}
	time.Sleep(300 * time.Millisecond) // for the server's side of the match

	calls := func(n int) {
		for range n {
			must(client.Call(zeroes, arrive))
		}
		for range n {
			<-arrived
		}
	}
	f.CallP50, f.CallP99 = percentiles(rounds, func() { calls(1) })
	f.Burst = timed(func() { calls(burst) })
	before := residentMB()
	for range soak / 10 {
		calls(10)
	}
	f.GrowthMB = residentMB() - before

	text := must(msgs.Builtin(msgs.Jazzy).Message(ping.Type))
	echo := func(size, n int) time.Duration {
		cdr := must(text.Marshal(struct{ Data string }{strings.Repeat("x", size)}))
		p50, _ := percentiles(n, func() { check(out.Publish(cdr)); <-arrived })
		return p50
	}
	f.SmallEcho, f.LargeEcho = echo(100, rounds), echo(1<<20, 11)

	f.AddEndpoints = timed(func() { addActions(node) })
	f.FleetMB, f.Threads = residentMB(), len(must(os.ReadDir("/proc/self/task")))
	time.Sleep(2500 * time.Millisecond) // for discovery to end
	cpu := cpuTime()
	idle := timed(func() { time.Sleep(2 * time.Second) })
	f.IdleCPU = float64(cpuTime()-cpu) / float64(idle)
	f.Close = timed(func() { check(node.Close()) })
	return f
}

func addActions(node transport.Transport) {
	const fibonacci = "example_interfaces/action/Fibonacci"
	for i := range actions {
		at := func(name, typ string) transport.Endpoint {
			return transport.Endpoint{Name: fmt.Sprintf("/robot%d/fib/_action/%s", i, name), Type: typ}
		}
		must(node.Client(at("send_goal", fibonacci+"_SendGoal")))
		must(node.Client(at("get_result", fibonacci+"_GetResult")))
		must(node.Client(at("cancel_goal", "action_msgs/srv/CancelGoal")))
		must(node.Subscribe(at("feedback", fibonacci+"_FeedbackMessage"), func([]byte) {}))
		must(node.Subscribe(at("status", "action_msgs/msg/GoalStatusArray"), func([]byte) {}))
	}
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func percentiles(n int, work func()) (p50, p99 time.Duration) {
	times := make([]time.Duration, n)
	for i := range times {
		times[i] = timed(work)
	}
	slices.Sort(times)
	return times[n/2], times[n*99/100]
}

func residentMB() float64 {
	debug.FreeOSMemory()
	var size, pages int
	must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &size, &pages))
	return float64(pages*os.Getpagesize()) / 1e6
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
