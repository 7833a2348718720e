// Robot serves Fibonacci actions for the fault tests, without ROS 2. The rclpy
// and rclcpp servers in ../testdata behave the same.
//
//	robot ACK_MS STOP_MS ACTION...
//
// It takes ACK_MS to acknowledge a goal and STOP_MS to stop one; a negative
// STOP_MS refuses cancels. A goal's order is how many milliseconds it runs: 0 is
// for ever, -1 is rejected and -2 aborts. Feedback and result repeat the order.
// It prints "ready", and then "received", "started", "canceled" or "succeeded"
// with the action's name.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/connect"
	"bt_executor/rosbridge/transport"
)

const reject, abort = -1, -2

func main() {
	if err := start(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
	fmt.Println("ready")
	time.Sleep(time.Hour)
}

func start(args []string) error {
	ack, ackErr := strconv.Atoi(args[0])
	stop, stopErr := strconv.Atoi(args[1])
	types, typesErr := msgs.Open("")
	if err := errors.Join(ackErr, stopErr, typesErr); err != nil {
		return err
	}
	node, err := rosbridge.NewNode(rosbridge.Config{Name: "robot", Types: types, Open: func(id transport.Identity) (transport.Transport, error) {
		return connect.Open(id, types.Distro().String())
	}})
	if err != nil {
		return err
	}
	for _, name := range args[2:] {
		if _, err := action.NewServer(node, server(name, milliseconds(int64(ack)), milliseconds(int64(stop)))); err != nil {
			return err
		}
	}
	return nil
}

func milliseconds(n int64) time.Duration { return time.Duration(n) * time.Millisecond }

func orderOf(goal *msgs.Message) int64 {
	order, _ := goal.Field("order")
	return order.(int64)
}

func server(name string, ack, stop time.Duration) action.ServerConfig {
	end := func(g *action.ServerGoal, after time.Duration, from action.Status, event string, how func(any)) {
		time.AfterFunc(after, func() {
			if g.Status() == from {
				fmt.Println(event, name)
				how(struct{ Sequence []int64 }{[]int64{orderOf(g.Goal())}})
			}
		})
	}
	return action.ServerConfig{
		Name: name, Type: "example_interfaces/action/Fibonacci",
		Accept: func(goal *msgs.Message) bool {
			fmt.Println("received", name)
			time.Sleep(ack) // as a loaded single-threaded server does
			return orderOf(goal) != reject
		},
		Execute: func(g *action.ServerGoal) {
			fmt.Println("started", name)
			if order := orderOf(g.Goal()); order == abort {
				g.Abort(nil)
			} else if order > 0 {
				g.Feedback(struct{ Sequence []int64 }{[]int64{order}})
				end(g, milliseconds(order), action.StatusExecuting, "succeeded", g.Succeed)
			}
		},
		AcceptCancel: func(*action.ServerGoal) bool { return stop >= 0 },
		Cancel:       func(g *action.ServerGoal) { end(g, stop, action.StatusCanceling, "canceled", g.Canceled) },
	}
}
