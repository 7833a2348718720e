package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatPeopleTypeIsReadRightOrExplained(t *testing.T) {
	const (
		show = `<RosLog message="{item}"/>`
		// send shows what arrives of a key that was sent in a text field.
		send = `<Sequence><Parallel><RosWaitForMessage type="std_msgs/msg/String" topic_name="a" message="{got}"/>
<RosPublish type="std_msgs/msg/String" topic_name="a" message.data="{item}"/></Parallel><RosLog message="{got}"/></Sequence>`
	)
	publish := func(typ, attribute string) string {
		return `<RosPublish type="std_msgs/msg/` + typ + `" topic_name="a" ` + attribute + `/>`
	}
	for _, c := range []struct {
		body, args string
		code       int
		want       string
	}{
		{send, "--set|item=007", 0, `{data: "007"}`},
		{send, "--set|item=1.10", 0, `{data: "1.10"}`},
		{`<Sequence><Script code="item += 1"/>` + send + `</Sequence>`, "--set|item=007", 0, `{data: "8"}`},
		{`<SubTree ID="Send" item="007"/>`, "", 0, `{data: "007"}`},
		{show, "--set|item=[010, 10, 2024-01-02]", 0, `["010",10,"2024-01-02"]`},
		{show, "--set|Item=3", 0, `the tree does not use the key "Item"; did you mean "item"?`},
		{show, "--set|item=“bolts”", 2, "curly quotes"},
		{show, "--set|item={x: 1,5}", 2, "write decimals with a point"},
		{show, "--set|item={x:1}", 2, "space after the colon"},
		{show, "--set|item=caf\xe9", 2, "not UTF-8"},
		{show, "item=3", 2, "--set key=value"},
		{show, "-p|stop_timeout:=3", 2, "after --ros-args"},
		{show, "--ros-args|-p|goal_journal:=“”", 2, "curly quotes"},
		{show, "--manifest|" + saved(t, "m.yaml", "\n# K\xfcche\n"), 2, "m.yaml:2:1: the text is not UTF-8"},
		{`<NavigateToPose goal="1;2;90"/>`, "", 2, "it is in radians, and 90° is 1.5708"},
		{`<Sleep msec="1.000"/>`, "", 2, "could mean 1 or 1000"},
		{publish("Int32", `message.data="2.000"`), "", 2, "could mean 2 or 2000"},
		{publish("Int32", `message.data="010"`), "", 2, "could mean 10 or, in octal, 8"},
		{publish("Float64", `message.data="2.000" wait_msec="0"`), "", 0, "SUCCESS"},
		{publish("String", `message="{data: “hi”}"`), "", 2, "curly quotes"},
		{`<ScriptCondition code="1 and 0"/>`, "", 3, "and is read as a key; write &&"},
	} {
		file := missionFile(t, c.body+`</BehaviorTree><BehaviorTree ID="Send">`+send)
		args := strings.FieldsFunc(c.args, func(r rune) bool { return r == '|' })
		code, output := runLine(append([]string{"run", file, "--tree", "Main", "--sim"}, args...)...)
		assert.Equal(t, c.code, code, "%s %s\n%s", c.body, c.args, output)
		assert.Contains(t, output, c.want)
	}
}

func TestCheckOfAFolderWithNoTreesFails(t *testing.T) {
	code, output := runLine("check", t.TempDir())
	assert.Equal(t, 2, code)
	assert.Contains(t, output, "the folder has no .xml file")
}

func TestCheckKnowsTheServerThatASubtreeIsGiven(t *testing.T) {
	turn := `<SubTree ID="Turn" server="/r1/spin"/>`
	_, output := runLine("check", missionFile(t, `<Parallel>`+turn+turn+`</Parallel></BehaviorTree><BehaviorTree ID="Turn"><Spin server_name="{server}"/>`))
	assert.Contains(t, output, "the same server /r1/spin")
}
