// Package ros tests the installed package against action servers written in
// rclpy, started in each of the ways that it is deployed.
package ros

import (
	"fmt"
	"strings"

	"bt_executor/test/rostest"
)

// order tells testdata/servers.py what to do with a goal.
type order int

const (
	succeed order = iota
	reject
	abort
	hold // until cancelled
)

func startServers(w *rostest.World, names ...string) *rostest.Process {
	return w.Python("testdata/servers.py", names...).Await("ready")
}

func goal(server string, o order) string {
	return fmt.Sprintf(`<RosAction type="example_interfaces/action/Fibonacci" action_name="%s" wait_msec="60000" goal.order="%d" result.sequence="{numbers}"/>`, server, o)
}

func element(tag string, children ...string) string {
	name, _, _ := strings.Cut(tag, " ")
	return "<" + tag + ">" + strings.Join(children, "") + "</" + name + ">"
}

func treeFile(w *rostest.World, root string) string {
	return w.File("tree.xml", element(`root BTCPP_format="4"`, element(`BehaviorTree ID="Main"`, root)))
}
