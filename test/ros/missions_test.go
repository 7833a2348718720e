package ros

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/test/rostest"
)

func TestMissions(t *testing.T) {
	twoOfThree := func(a, b, c order) string {
		return element(`Parallel success_count="2" failure_count="2"`, goal("a", a), goal("b", b), goal("c", c))
	}
	// A server that has answered once is sent its next goal at once, however loaded the machine is.
	afterDiscovery := func(root string) string {
		return element("Sequence", goal("a", succeed), goal("b", succeed), goal("c", succeed), root)
	}
	missions := []struct {
		name, tree string
		exit       int
		says       string
		outcomes   []string // at the servers
	}{
		{"succeeded", element("Sequence", goal("a", succeed), `<ScriptCondition code="numbers[2] == 42"/>`), 0, "SUCCESS", []string{"a succeeded"}},
		{"rejected", goal("a", reject), 1, "rejected", []string{"a rejected"}},
		{"aborted", goal("a", abort), 1, "aborted", []string{"a aborted"}},
		{"fallback", element("Fallback", goal("a", reject), goal("b", succeed)), 0, "SUCCESS", []string{"a rejected", "b succeeded"}},
		{"parallel", afterDiscovery(twoOfThree(succeed, succeed, hold)), 0, "SUCCESS", []string{"c canceled"}},
		{
			"timeout", afterDiscovery(element(`Timeout msec="500"`, twoOfThree(hold, hold, hold))), 1, "FAILURE",
			[]string{"a canceled", "b canceled", "c canceled"},
		},
	}
	rostest.Each(t, rostest.All(), func(t *testing.T, w *rostest.World) {
		servers := startServers(w, "a", "b", "c")
		for _, m := range missions {
			before := servers.Output()
			run := w.Executor("run", treeFile(w, m.tree))
			require.Equal(t, m.exit, run.Wait(), m.name)
			assert.Contains(t, run.Output(), m.says, m.name)
			for _, outcome := range m.outcomes {
				servers.AwaitCount(outcome, strings.Count(before, outcome)+1)
			}
		}
		assert.Equal(t, 4, strings.Count(servers.Output(), "holding"))
		assert.Equal(t, 4, strings.Count(servers.Output(), "canceled"))
	})
}

func TestServerOnTheOtherMiddlewareIsNamed(t *testing.T) {
	rostest.Each(t, rostest.All(), func(t *testing.T, w *rostest.World) {
		other, name := rostest.FastDDS, "Fast DDS"
		if w.RMW == rostest.FastDDS {
			other, name = rostest.Cyclone, "Cyclone DDS"
		}
		servers := startServers(w.With("RMW_IMPLEMENTATION="+other), "a")
		run := w.Executor("run", treeFile(w, goal("a", hold)))
		assert.Equal(t, 1, run.Wait())
		assert.Contains(t, run.Output(), "the server uses "+name)
		assert.NotContains(t, servers.Output(), "holding")
	})
}
