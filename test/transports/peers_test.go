package transports

import (
	"io"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/test/rostest"
)

func TestAFrozenPeerBlocksNoWriter(t *testing.T) {
	rostest.Each(t, append(rostest.ROS(), rostest.Bare), func(t *testing.T, w *rostest.World) {
		t.Parallel()
		flood := w.GoBuild("./test/transports/flood")
		sink := w.Start(flood, "sink")
		cmd := w.Command(flood)
		proceed, err := cmd.StdinPipe()
		require.NoError(t, err)
		source := w.StartCommand(cmd).Await("matched")

		sink.Signal(syscall.SIGSTOP)
		_, err = io.WriteString(proceed, "\n")
		require.NoError(t, err)
		assert.Contains(t, source.Succeed(), "still matched: 1")
	})
}

func TestCycloneIsANodeToROS(t *testing.T) {
	rostest.Each(t, rostest.Standalone(), func(t *testing.T, w *rostest.World) {
		w.Require("nav2_msgs")
		w.Executor("sim", "--sim-speed", "10", "--ros-args", "-r", "__ns:=/lab", "-r", "__node:=robots").Await("simulating")

		assert.Equal(t, "/lab/robots\n", w.ROS2Until("/lab/robots", "node", "list"), "and no warning")
		w.ROS2Until("/lab/spin: nav2_msgs/action/Spin", "node", "info", "/lab/robots")
		w.ROS2Until("False", "param", "get", "/lab/robots", "use_sim_time")
		w.ROS2Until("child_frame_id", "topic", "echo", "--once", "/lab/odom")
		out := w.ROS2("action", "send_goal", "--feedback", "/lab/spin", "nav2_msgs/action/Spin", "{target_yaw: 3.0}")
		assert.Contains(t, out, "angular_distance_traveled")
		assert.Contains(t, out, "SUCCEEDED")
	})
}

func TestCycloneReadsTheTopicsOfFastDDS(t *testing.T) {
	rostest.Each(t, rostest.Standalone(), func(t *testing.T, w *rostest.World) {
		w.With("RMW_IMPLEMENTATION="+rostest.FastDDS).StartROS2("topic", "pub", "--rate", "20", "/chat", "std_msgs/msg/String", "data: hello")
		w.Executor("run", w.File("tree.xml", `<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>
			<RosWaitForMessage type="std_msgs/msg/String" topic_name="/chat" message="{heard}"/>
			<ScriptCondition code="heard.data == 'hello'"/>
		</Sequence></BehaviorTree></root>`)).Succeed()
	})
}

// These variables are set only inside a network namespace, where they decide nothing about confinement.
func TestCycloneHonoursTheDiscoveryVariables(t *testing.T) {
	rostest.Each(t, rostest.Standalone(), func(t *testing.T, w *rostest.World) {
		far := w.NewHost()
		local := "ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST"
		if w.Distro == "humble" {
			local = "ROS_LOCALHOST_ONLY=1"
		}
		node := func(w *rostest.World, name string) {
			w.Executor("sim", "--sim-robots=", "--ros-args", "-r", "__node:="+name).Await("simulating")
		}
		node(w.With(local), "private")
		node(w.With("ROS_DOMAIN_ID=3"), "other_domain")
		node(w.With("ROS_AUTOMATIC_DISCOVERY_RANGE=OFF"), "off")
		node(w.With("CYCLONEDDS_URI=<Discovery><Tag>other</Tag></Discovery>"), "other_tag")
		node(w, "public")

		w.With(local).ROS2Until("/private", "node", "list")
		assert.Equal(t, "/public\n", far.ROS2Until("/public", "node", "list"))
	})
}
