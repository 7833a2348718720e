package msgs_test

import (
	"fmt"
	"log"
	"time"

	"bt_executor/msgs"
)

func Example() {
	spin, err := msgs.Builtin(msgs.Jazzy).Action("nav2_msgs/action/Spin")
	if err != nil {
		log.Fatal(err)
	}
	goal, err := spin.Goal.From("{target_yaw: 3.14, time_allowance: 2.5}")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(goal)

	var fields struct{ TimeAllowance time.Duration }
	if err := spin.Goal.Unmarshal(goal.Encode(), &fields); err != nil {
		log.Fatal(err)
	}
	fmt.Println(fields.TimeAllowance)

	_, err = goal.Set("target_yaw", "1,5")
	fmt.Println(err)
	// Output:
	// {target_yaw: 3.14, time_allowance: {sec: 2, nanosec: 500000000}}
	// 2.5s
	// field target_yaw: want float32, got "1,5"; write decimals with a point, not a comma
}
