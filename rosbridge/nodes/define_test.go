package nodes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"bt_executor/bt"
	"bt_executor/msgs"
	"bt_executor/rosbridge/action/actiontest"
)

const turn = `
.common: &common
  doc: Turns on the spot.
Turn:
  <<: *common
  action: nav2_msgs/action/Spin
  server: spin
  goal: {time_allowance: {sec: 9}}
  ports:
    angle: {field: goal.target_yaw, default: 1.5}
    took: result.total_elapsed_time
    turned: feedback.angular_distance_traveled
    future: {field: goal.disable_collision_checks, distros: [kilted, lyrical]}
    ignored: {type: bool}
  success: result.error_code == 0
`

func TestManifestNodeAsPeopleSaveIt(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(turn)
	require.NoError(t, err)
	for _, text := range []string{turn, "\uFEFF" + strings.ReplaceAll(turn, "\n", "\r\n"), utf16, "---" + turn + "---\n"} {
		r := newRig(t)
		require.NoError(t, r.manifest(text))
		assert.Equal(t, "Turns on the spot.", r.registry.Lookup("Turn").Doc)
		robot := actiontest.NewRobot(t, r.Graph, "spin", actiontest.Behavior{Type: "nav2_msgs/action/Spin"})
		h := r.load(`<Sequence><Turn took="{took}" turned="{turned}" ignored="true" server_timeout="10"/><Turn angle="{took}"/></Sequence>`)
		h.Run(soon)
		first := robot.Goals()[0]
		assert.Equal(t, "{target_yaw: 1.5, time_allowance: {sec: 9, nanosec: 0}}", first.Goal().String())
		first.Feedback("{angular_distance_traveled: 0.5}")
		first.Succeed("{total_elapsed_time: {sec: 2, nanosec: 500000000}}")
		h.Run(soon)
		assert.Equal(t, 0.5, h.Get("turned"))
		assert.Equal(t, 2.5, field(t, robot.Goals()[1].Goal(), "target_yaw"))
		robot.Goals()[1].Succeed("{error_code: 700}")
		assert.Equal(t, bt.Failure, h.Run(soon))
	}
}

func TestManifestServiceWithItsOwnErrorPort(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.manifest("Add:\n  service: example_interfaces/srv/AddTwoInts\n  unset: default\n"+
		"  ports: {a: request.a, b: {field: request.b, default: {b}}, error: response.sum}"))
	requests := r.serve("add", "example_interfaces/srv/AddTwoInts", func(*msgs.Message) string { return "{sum: 5}" })
	h := r.load(`<Add service_name="add" a="{unset}" error="{sum}"/>`)
	h.Set("b", 5)
	assert.Equal(t, bt.Success, h.Run(soon))
	assert.Equal(t, []string{"{a: 0, b: 5}"}, *requests)
	assert.Equal(t, int64(5), h.Get("sum"))
	assert.ErrorContains(t, r.problems(`<Add/>`).Err(), `its port "service_name"`)
}

func TestResendFollowsItsInputs(t *testing.T) {
	r := newRig(t)
	require.NoError(t, r.manifest("Follow: {action: nav2_msgs/action/FollowPath, server: follow, resend: true, ports: {path: goal.path}}"))
	robot := actiontest.NewRobot(t, r.Graph, "follow", actiontest.Behavior{Type: "nav2_msgs/action/FollowPath"})
	h := r.load(`<Follow path="{path}"/>`)
	for _, step := range []struct {
		path  string
		goals int
	}{{"0;0|1;0", 1}, {"0;0|1;0", 1}, {"0;0|2;0", 2}} {
		h.Set("path", step.path)
		h.Run(soon)
		assert.Len(t, robot.Goals(), step.goals)
	}
	assert.Zero(t, testing.AllocsPerRun(10, func() { _, _ = h.Tree.Tick() }))
}

func TestManifestMistakesNameTheirLine(t *testing.T) {
	const spin = "A:\n  action: nav2_msgs/action/Spin\n"
	bomb := ".0: &a0 {x: y}\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf(".%d: &a%d {<<: [%s]}\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for text, want := range map[string]string{
		"A:\n  action: nav2_msgs/action/Spn":      `:2:11: unknown type`,
		"A:\n  acton: x":                          `:2:3: A has no setting "acton"; did you mean "action"?`,
		"- A":                                     ":1:1: a manifest must be a map",
		"A:\n\taction: x":                         "not tabs",
		spin + "  ports: {a: goal.target_yw}":     `did you mean "target_yaw"?`,
		spin + "  ports: {a: gaol.target_yaw}":    `:3:14: port "a": a field begins with one of goal, result, feedback`,
		spin + "  goal: {target_yaw: left}":       ":3:9: goal",
		spin + "  request: {}":                    `takes no "request"`,
		spin + "  success: result.eror_code == 0": `did you mean "error_code"?`,
		spin + "  resend: maybe":                  `"maybe" is neither false nor true`,
		spin + spin:                               ":3:1: A is already defined",
		bomb + "A: *a11":                          "over the limit",
		"A: &a {<<: *a}":                          "over the limit",
		spin + "  ports:\n    a:\n      field: goal.target_yaw\n      default: 1,5": `:4:5: the default of "a"`,
	} {
		assert.ErrorContains(t, newRig(t).manifest(text), want)
	}
}
