// Package transports tests the real transports: against their contract, and against ROS 2's own nodes.
package transports

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bt_executor/test/rostest"
)

func TestNative(t *testing.T) {
	require.Contains(t, rostest.New(t, rostest.Bare).GoTest("./rosbridge/native", "-test.v"), "--- PASS")
}

func TestCycloneContract(t *testing.T) {
	w := rostest.New(t, rostest.Bare)
	require.Contains(t, w.GoTest("./rosbridge/cyclone", "-test.v"), "--- PASS: TestContract")
}

func TestRCLContract(t *testing.T) {
	rostest.Each(t, rostest.ROS(), func(t *testing.T, w *rostest.World) {
		require.Contains(t, w.GoTest("./rosbridge/rcl", "-test.v"), "--- PASS: TestContract")
	})
}
