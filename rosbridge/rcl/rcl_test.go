//go:build ros2

package rcl

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/transport"
	"bt_executor/rosbridge/transport/transporttest"
	"bt_executor/test/rostest"
)

func TestContract(t *testing.T) {
	rostest.RequireConfined(t)
	transporttest.Run(t, Open)
}

func TestErrorsAreOneLine(t *testing.T) {
	rostest.RequireConfined(t)
	oneLine := func(err error, want string) {
		t.Helper()
		require.ErrorContains(t, err, want)
		assert.NotRegexp(t, `\n|\.(go|c|cpp):\d`, err.Error())
		t.Log(err)
	}
	_, err := Open(transport.Identity{Name: "no spaces", Namespace: "/"})
	oneLine(err, "node name")

	node, err := Open(transport.Identity{Name: "errors", Namespace: "/"})
	require.NoError(t, err)
	defer node.Close()
	_, err = node.Client(transport.Endpoint{Name: "/grip", Type: "absent_msgs/srv/Grip"})
	oneLine(err, "install absent_msgs")
	_, err = node.Publisher(transport.Endpoint{Name: "/chat", Type: "std_msgs/msg/Absent"})
	oneLine(err, "install std_msgs")
	_, err = node.Subscribe(transport.Endpoint{Name: "/no spaces", Type: "std_msgs/msg/String"}, func([]byte) {})
	oneLine(err, "/no spaces")
}
