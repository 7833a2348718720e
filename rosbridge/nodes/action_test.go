package nodes_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/action/actiontest"
)

func fibonacci(attrs string) string {
	return `<RosAction type="example_interfaces/action/Fibonacci" action_name="fib" error="{why}" error_kind="{kind}" ` + attrs + `/>`
}

func TestActionStatusTable(t *testing.T) {
	for name, c := range map[string]struct {
		behavior actiontest.Behavior
		status   bt.Status
		kind     any
	}{
		"rejected":  {actiontest.Behavior{Reject: true}, bt.Failure, "rejected"},
		"executing": {actiontest.Behavior{}, bt.Running, nil},
		"succeeded": {actiontest.Behavior{Execute: func(g *action.ServerGoal) { g.Succeed(nil) }}, bt.Success, ""},
		"aborted":   {actiontest.Behavior{Execute: func(g *action.ServerGoal) { g.Abort(nil) }}, bt.Failure, "aborted"},
		"canceled":  {actiontest.Behavior{Execute: func(g *action.ServerGoal) { g.Canceled(nil) }}, bt.Failure, "canceled"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			actiontest.NewRobot(t, r.Graph, "fib", c.behavior)
			h := r.load(fibonacci(""))
			assert.Equal(t, c.status, h.Run(time.Minute))
			assert.Equal(t, c.kind, h.Get("kind"))
			if c.status == bt.Failure {
				assert.Contains(t, h.Get("why"), "/fib")
				assert.Equal(t, 1, r.Logs.FilterMessageSnippet(fmt.Sprint(h.Get("why"))).Len())
			}
		})
	}
}

func TestActionFieldsGoInAndOut(t *testing.T) {
	r := newRig(t, "-r", "fib:=/other")
	robot := actiontest.NewRobot(t, r.Graph, "/other", actiontest.Behavior{})
	h := r.load(`<Sequence><Script code="n := 2 * 3"/>` +
		fibonacci(`goal.order="{n}" goal="{order: 1}" feedback.sequence="{so_far}" result="{r}" success="result.sequence.length == n - 3"`) +
		`<ScriptCondition code="r.sequence[2] == 2"/></Sequence>`)
	require.Equal(t, bt.Running, h.Run(soon))
	goal := robot.Goals()[0]
	assert.Equal(t, "{order: 6}", goal.Goal().String(), "a field wins over the whole")

	goal.Feedback("{sequence: [1, 1]}")
	h.Run(soon)
	assert.Equal(t, "[1, 1]", fmt.Sprint(h.Get("so_far")))
	goal.Succeed("{sequence: [1, 1, 2]}")
	assert.Equal(t, bt.Success, h.Run(soon))

	h.Run(soon)
	robot.Goals()[1].Succeed("{sequence: [1]}")
	assert.Equal(t, bt.Failure, h.Run(soon))
	assert.Equal(t, "unsuccessful", h.Get("kind"))
}

func TestHaltCancelsTheGoal(t *testing.T) {
	r := newRig(t)
	robot := actiontest.NewRobot(t, r.Graph, "fib", actiontest.Behavior{})
	assert.Equal(t, bt.Failure, r.load(`<Timeout msec="500">`+fibonacci("")+`</Timeout>`).Run(time.Second))
	r.Advance(0)
	assert.Equal(t, action.StatusCanceled, robot.Goals()[0].Status())
}

func TestAnUnsetKeySendsNoGoal(t *testing.T) {
	r := newRig(t)
	robot := actiontest.NewRobot(t, r.Graph, "fib", actiontest.Behavior{})
	h := r.load(fibonacci(`goal.order="{n}"`))
	assert.Equal(t, bt.Failure, h.Run(soon))
	assert.Contains(t, h.Get("why"), `the key "n" has no value`)

	h.Set("n", 1.5)
	_, err := h.Tree.Tick()
	assert.ErrorContains(t, err, "goal.order")
	r.Advance(soon)
	assert.Empty(t, robot.Goals())
}

func TestTheServerMayComeFromTheBlackboard(t *testing.T) {
	r := newRig(t)
	done := actiontest.Behavior{Execute: func(g *action.ServerGoal) { g.Succeed(nil) }}
	a, b := actiontest.NewRobot(t, r.Graph, "a", done), actiontest.NewRobot(t, r.Graph, "b", done)
	h := r.load(`<LoopString queue="a;b;b;c" value="{name}">
		<RosAction type="example_interfaces/Fibonacci" server_name="{name}" wait_msec="200" error_kind="{kind}"/></LoopString>`)
	assert.Equal(t, bt.Failure, h.Run(time.Second))
	assert.Len(t, a.Goals(), 1)
	assert.Len(t, b.Goals(), 2)
	assert.Equal(t, "no_server", h.Get("kind"))
}

func TestStampNowIsTheTimeOfSending(t *testing.T) {
	r := newRig(t)
	robot := actiontest.NewRobot(t, r.Graph, "go", actiontest.Behavior{Type: "nav2_msgs/action/NavigateToPose"})
	h := r.load(`<RosAction type="nav2_msgs/action/NavigateToPose" action_name="go" goal="{pose: {header: {stamp: now}}}" error="{why}"/>`)
	for i := range 2 {
		r.Advance(time.Hour)
		sent := r.Clock.Now().Unix()
		h.Run(soon)
		assert.Equal(t, sent, field(t, robot.Goals()[i].Goal(), "pose.header.stamp.sec"))
		robot.Goals()[i].Abort("{error_code: 7, error_msg: no way}")
		require.Equal(t, bt.Failure, h.Run(soon))
	}
	assert.Equal(t, "/go aborted the goal: no way (error_code 7)", h.Get("why"))
}

func TestMistakesAreLoadErrors(t *testing.T) {
	for xml, want := range map[string]string{
		`<RosAction type="nav2_msgs/action/Spinn" action_name="a"/>`:                          "nav2_msgs/action/Spin\"?",
		`<RosAction type="{t}" action_name="a"/>`:                                             "needs a literal type",
		`<RosAction type="nav2_msgs/action/Spin"/>`:                                           `needs a value for its port "action_name"`,
		`<RosAction type="nav2_msgs/Spin" action_name="a b"/>`:                                `port "action_name"`,
		fibonacci(`goal.ordr="1"`):                                                            `did you mean "order"?`,
		fibonacci(`goal="{ordr: 1}"`):                                                         `did you mean "order"?`,
		fibonacci(`goal.order="1,5"`):                                                         "1,5",
		fibonacci(`result.sequense="{s}"`):                                                    `did you mean "sequence"?`,
		fibonacci(`success="result.sequense.length > 0"`):                                     `did you mean "sequence"?`,
		`<RosService type="std_srvs/srv/SetBool" service_name="s" request.data="maybe"/>`:     "maybe",
		`<RosPublish type="std_msgs/msg/String" topic_name="t" qos="relible"/>`:               `did you mean "reliable"?`,
		`<RosTopicCondition type="std_msgs/msg/Bool" topic_name="t" test="message.dta"/>`:     `did you mean "data"?`,
		`<RosPublish type="geometry_msgs/msg/PoseStamped" topic_name="t" message="1,5;2;0"/>`: "decimals take a point",
		`<RosLog message="a" level="fatal"/>`:                                                 "debug, info, warn and error",
		`<RosSetParameter parameter="a" value="1"/>`:                                          `its port "node_name"`,
	} {
		problems := newRig(t).problems(xml)
		if assert.Len(t, problems, 1, xml) {
			assert.ErrorContains(t, problems.Err(), want)
			assert.Positive(t, problems[0].Pos.Line)
		}
	}
}

func TestARunningGoalCostsNoAllocation(t *testing.T) {
	r := newRig(t)
	actiontest.NewRobot(t, r.Graph, "fib", actiontest.Behavior{})
	h := r.load(fibonacci(`feedback="{f}"`))
	require.Equal(t, bt.Running, h.Run(soon))
	assert.Zero(t, testing.AllocsPerRun(100, func() { _, _ = h.Tree.Tick() }))
}
