package watch

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt/monitor/btlog"
	"bt_executor/test/rostest"
)

func TestMissionsOfARealNodeAreViewedAndRecorded(t *testing.T) {
	rostest.Each(t, rostest.ROS(), func(t *testing.T, w *rostest.World) {
		dir := t.TempDir()
		node := w.Executor("--view=0", "--ros-args", "-p", "behavior_trees:="+treeFile(t, `<ScriptCondition code="n == 1"/>`))
		send := func(payload string) {
			w.ROS2("action", "send_goal", "/bt_executor/execute_tree", "bt_executor/action/ExecuteTree", "{target_tree: Main, payload: '"+payload+"'}")
		}
		send("n: 1")
		w.ROS2Until("successful", "param", "set", "/bt_executor", "record_dir", dir)
		send("n: 2")

		client := http.Client{Transport: &http.Transport{DialContext: w.DialContext, DisableKeepAlives: true}}
		response, err := client.Get(viewURL.FindString(node.Output()) + "api/runs")
		require.NoError(t, err)
		defer response.Body.Close()
		var overview struct{ Runs []struct{ Tree string } }
		require.NoError(t, json.NewDecoder(response.Body).Decode(&overview))
		assert.Len(t, overview.Runs, 2)

		node.Signal(syscall.SIGTERM)
		require.Equal(t, 0, node.Wait())
		logs, _ := filepath.Glob(filepath.Join(dir, "*"+btlog.Extension))
		require.Len(t, logs, 1, "only the mission after the parameter was set")
		log, err := btlog.ReadFile(logs[0], 0)
		require.NoError(t, err)
		assert.Equal(t, "FAILURE", log.Result().Status)
	})
}
