package action_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	at "bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/transport"
)

// These tests call the server as any ROS client would.

func uuidOf(n int) string { return fmt.Sprintf("{uuid: [%d%s]}", n, strings.Repeat(", 0", 15)) }

func (r *rig) field(m *msgs.Message, path string) string {
	value, err := m.Get(path)
	require.NoError(r.t, err)
	return fmt.Sprint(value)
}

func (r *rig) rawGoal(n int) string {
	return r.field(r.Call("/move/_action/send_goal", at.Fibonacci+"_SendGoal", "{goal_id: "+uuidOf(n)+"}"), "accepted")
}

func (r *rig) rawResult(n int) string {
	return r.Call("/move/_action/get_result", at.Fibonacci+"_GetResult", "{goal_id: "+uuidOf(n)+"}").String()
}

// rawCancel returns the return code and the first UUID byte of each goal being cancelled.
func (r *rig) rawCancel(n int, sec int64) (code int, canceling []byte) {
	var response struct {
		ReturnCode     int
		GoalsCanceling []struct{ GoalID struct{ UUID [16]byte } }
	}
	request := fmt.Sprintf("{goal_info: {goal_id: %s, stamp: {sec: %d}}}", uuidOf(n), sec)
	require.NoError(r.t, r.Call("/move/_action/cancel_goal", "action_msgs/srv/CancelGoal", request).To(&response))
	for _, g := range response.GoalsCanceling {
		canceling = append(canceling, g.GoalID.UUID[0])
	}
	return response.ReturnCode, canceling
}

func TestServerFollowsTheCancelRulesOfROS(t *testing.T) {
	r := newRig(t)
	r.robot(at.Behavior{StopTime: time.Hour})
	start := r.Clock.Now().Unix()
	for n := 1; n <= 6; n++ {
		r.rawGoal(n)
		r.Advance(time.Second)
	}
	for _, step := range []struct {
		id, code  int
		sec       int64
		canceling []byte
	}{
		{id: 9, code: 2},
		{id: 3, canceling: []byte{3}},
		{id: 3, code: 3},
		{sec: start, canceling: []byte{1}},
		{id: 5, sec: start + 1, canceling: []byte{2, 5}},
		{canceling: []byte{4, 6}},
	} {
		code, canceling := r.rawCancel(step.id, step.sec)
		assert.Equal(t, step.code, code, "%+v", step)
		assert.Equal(t, step.canceling, canceling, "%+v", step)
	}
}

func TestServerMayRefuseACancel(t *testing.T) {
	r := newRig(t)
	r.robot(at.Behavior{RefuseCancel: true})
	r.rawGoal(1)
	code, canceling := r.rawCancel(1, 0)
	assert.Equal(t, 1, code)
	assert.Empty(t, canceling)
}

func TestServerRunsARepeatedGoalOnceAndKeepsItsFirstResultForAWhile(t *testing.T) {
	r := newRig(t)
	robot := r.robot(at.Behavior{})
	assert.Equal(t, "true", r.rawGoal(1))
	assert.Equal(t, "true", r.rawGoal(1))
	require.Len(t, robot.Goals(), 1)
	robot.Goals()[0].Abort("{sequence: [5]}")
	robot.Goals()[0].Succeed(nil)
	r.Advance(action.DefaultRetention - 1)
	assert.Equal(t, "{status: 6, result: {sequence: [5]}}", r.rawResult(1))
	r.Advance(1)
	assert.Equal(t, "{status: 0, result: {sequence: []}}", r.rawResult(1))
}

func TestServerRepeatsTheStatusForAClientThatAsksForTheResult(t *testing.T) {
	r := newRig(t)
	r.robot(at.Behavior{})
	r.rawGoal(1)
	r.Advance(0)
	heard, client := 0, r.Node("client")
	_, err := rosbridge.Subscribe(client, "/move/_action/status", "action_msgs/msg/GoalStatusArray", transport.QoS{Depth: 1}, func(struct{}) { heard++ })
	require.NoError(t, err)
	results, err := rosbridge.NewClient[string, struct{}](client, "/move/_action/get_result", at.Fibonacci+"_GetResult")
	require.NoError(t, err)
	r.Advance(0)
	require.Zero(t, heard)
	_, err = results.Call("{goal_id: "+uuidOf(1)+"}", func(struct{}, error) {})
	require.NoError(t, err)
	r.Advance(0)
	assert.Equal(t, 1, heard)
}

func TestServerLatchesAStatusListThatStaysShort(t *testing.T) {
	r := newRig(t)
	robot := r.robot(at.Behavior{})
	for range 200 {
		r.send()
	}
	for _, g := range robot.Goals()[1:] {
		g.Succeed(nil)
	}
	type statuses struct {
		StatusList []struct{ Status action.Status }
	}
	var last statuses
	_, err := rosbridge.Subscribe(r.Node("late"), "/move/_action/status", "action_msgs/msg/GoalStatusArray",
		transport.QoS{TransientLocal: true}, func(s statuses) { last = s })
	require.NoError(t, err)
	r.Advance(0)
	require.Len(t, last.StatusList, 33)
	assert.Equal(t, action.StatusSucceeded, last.StatusList[0].Status)
	assert.Equal(t, action.StatusExecuting, last.StatusList[32].Status)
}

func TestServerEndsAGoalDespiteABadResultAndAbortsTheRestOnClose(t *testing.T) {
	r := newRig(t)
	var served []*action.ServerGoal
	server, err := action.NewServer(r.Node("robot"), action.ServerConfig{
		Name: "move", Type: at.Fibonacci, Execute: func(g *action.ServerGoal) { served = append(served, g) },
	})
	require.NoError(t, err)
	first, second := r.send(), r.send()
	served[0].Succeed("{sequins: 3}")
	require.NoError(t, server.Close())
	r.Advance(0)
	assert.Equal(t, "{sequence: []}", r.outcome(first, action.Succeeded).Result.String())
	assert.Equal(t, 1, r.Logs.FilterMessage("action server error").Len())
	r.outcome(second, action.Aborted)
}

func TestServerKeepsLargeResultsOnlyUpToASize(t *testing.T) {
	r := newRig(t)
	large, err := r.client(r.owner).Type().Result.From(map[string]any{"sequence": make([]int32, 1<<20)})
	require.NoError(t, err)
	r.robot(at.Behavior{Execute: func(g *action.ServerGoal) { g.Succeed(large) }})
	for n := 1; n <= 20; n++ {
		r.rawGoal(n)
	}
	assert.True(t, strings.HasPrefix(r.rawResult(1), "{status: 0,"), "80 MiB of results are kept")
	assert.True(t, strings.HasPrefix(r.rawResult(10), "{status: 4,"))
}
