package files

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/test/rostest"
)

func TestCheckLive(t *testing.T) {
	const (
		present = `<RosAction type="example_interfaces/action/Fibonacci" action_name="fibonacci"/>
<RosService type="std_srvs/srv/Trigger" service_name="trigger"/>`
		faulty = `<RosAction type="nav2_msgs/action/Spin" action_name="fibonacci"/>
<RosService type="std_srvs/srv/Trigger" service_name="absent"/>`
	)
	rostest.Each(t, rostest.All(), func(t *testing.T, w *rostest.World) {
		w.Python("testdata/servers.py").Await("ready")
		good := w.File("good.xml", treeXML("Main", "<Sequence>"+present+"</Sequence>"))
		assert.Contains(t, w.Executor("check", "--live", "--wait", "60s", good).Succeed(), "1 file: OK")

		check := w.Executor("check", "--live", w.File("bad.xml", treeXML("Main", "<Sequence>"+faulty+"</Sequence>")))
		require.Equal(t, 2, check.Wait(), check.Output())
		assert.Contains(t, check.Output(), "the action /fibonacci has type example_interfaces/action/Fibonacci, not nav2_msgs/action/Spin")
		assert.Contains(t, check.Output(), "no server offers the service /absent")
	})
}
