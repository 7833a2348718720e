package faults

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOurServerAnswersTheClientsOfROS(t *testing.T) {
	onEverySite(t, func(t *testing.T, s site) {
		var output string
		serve := func() { site{s.World, t, "go"}.robot(0, 0, "served") }
		switch s.make {
		case "rclpy":
			serve()
			output = s.Python("testdata/client.py").Succeed()
			assert.Contains(t, s.ROS2("action", "send_goal", "/served", "example_interfaces/action/Fibonacci", "{order: 3}"), "SUCCEEDED")
		case "rclcpp":
			client := s.compile("client")
			serve()
			output = s.Start(client).Succeed()
		default:
			t.Skip("this site has no ROS 2")
		}
		assert.Contains(t, output, "7: status 4, 1 numbers\n-1: rejected\n-2: status 6, 0 numbers\n0: status 5, 1 numbers\n")
	})
}
