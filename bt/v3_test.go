package bt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/btxml"
	"bt_executor/bt/model"
)

// v3Step returns the letters of its port in turn, and logs them and its halts.
type v3Step struct {
	Returns bt.In[string] `port:"r"`
	Count   bt.Out[int32] `port:"count"`

	log   *string
	calls int32
}

func (s *v3Step) Halt(*bt.Node) { *s.log += "h" }

func (s *v3Step) Tick(*bt.Node) (bt.Status, error) {
	returns, _ := s.Returns.Get()
	letter := returns[int(s.calls)%len(returns)]
	*s.log += string(letter)
	s.calls++
	return map[byte]bt.Status{'S': bt.Success, 'F': bt.Failure, 'R': bt.Running}[letter], s.Count.Set(s.calls)
}

func buildV3(t *testing.T, format, body string, log *string, own ...*bt.Spec) (*bt.Tree, model.Problems) {
	t.Helper()
	registry := bt.NewRegistry()
	require.NoError(t, registry.Register(append(own, bt.Action("A", "", v3Step{log: log}))...))
	doc, problems := btxml.Parse("main.xml", []byte(`<root BTCPP_format="`+format+`" main_tree_to_execute="M"><BehaviorTree ID="M">`+body+
		`</BehaviorTree><BehaviorTree ID="T"><SetBlackboard output_key="_inner" value="1"/></BehaviorTree></root>`), btxml.Options{})
	require.Empty(t, problems)
	return bt.Build(doc, "", bt.Options{Registry: registry})
}

func TestV3Meanings(t *testing.T) {
	const isOne = `value_B="1"><A r="S"/></BlackboardCheckInt></Sequence>`
	// Each case gives the leaves' letters and the tree's result, for two ticks.
	for body, want := range map[string]string{
		`<Repeat num_cycles="3"><A r="S"/></Repeat>`:                                                                                             "SSS=S SSS=S ",
		`<RetryUntilSuccessful num_attempts="-1"><A r="FFS"/></RetryUntilSuccessful>`:                                                            "FFS=S FFS=S ",
		`<SequenceStar><A r="S"/><A r="FS"/></SequenceStar>`:                                                                                     "SF=F S=S ",
		`<Repeat num_cycles="2"><Parallel success_threshold="1"><SequenceStar><A r="S"/><A r="R"/></SequenceStar><A r="S"/></Parallel></Repeat>`: "SRShSRSh=S SRShSRSh=S ",
		`<Parallel success_threshold="2"><A r="RS"/><A r="RF"/><A r="S"/></Parallel>`:                                                            "RRS=R SF=F ",
		`<Parallel success_count="2"><A r="RS"/><A r="RF"/><A r="S"/></Parallel>`:                                                                "RRS=R Sh=S ",
		`<Parallel threshold="1"><A r="F"/><A r="SF"/></Parallel>`:                                                                               "FS=S FF=F ",
		`<Switch2 variable="1" case_1="1.0" case_2="1"><A r="F"/><A r="S"/><A r="F"/></Switch2>`:                                                 "S=S S=S ",
		`<Sequence><A r="S" count="n"/><BlackboardCheckInt value_A="{n}" ` + isOne:                                                               "SS=S S=F ",
		`<Sequence><SetBlackboard output_key="{n}" value="1"/><BlackboardCheckInt value_A="${n}" ` + isOne:                                       "S=S S=S ",
		`<Sequence><SubTree ID="T" __shared_blackboard="true"/><BlackboardCheckInt value_A="{_inner}" ` + isOne:                                  "S=S S=S ",
		`<Sequence><SubTree ID="T"/><BlackboardCheckInt value_A="{_inner}" return_on_mismatch="RUNNING" ` + isOne:                                "=R =R ",
	} {
		var log string
		tree, problems := buildV3(t, "3", body, &log)
		require.Empty(t, problems, body)
		for range 2 {
			status, err := tree.Tick()
			require.NoError(t, err)
			log += "=" + status.String()[:1] + " "
		}
		assert.Equal(t, want, log, body)
	}
}

func TestV3EndlessLoopsLetTheTickEnd(t *testing.T) {
	var log string
	tree, _ := buildV3(t, "3", `<Repeat num_cycles="-1"><Repeat num_cycles="900"><A r="S"/></Repeat></Repeat>`, &log)
	status, err := tree.Tick()
	require.NoError(t, err)
	assert.Equal(t, bt.Running, status)
	assert.Len(t, log, 1001)
}

func TestV3OldNames(t *testing.T) {
	for _, body := range []string{
		`<FallbackStar><A r="F"/><A r="S"/></FallbackStar>`,
		`<RetryUntilSuccesful num_attempts="2"><A r="FS"/></RetryUntilSuccesful>`,
		`<ParallelNode threshold="1"><A r="F"/><A r="S"/></ParallelNode>`,
	} {
		var log string
		tree, problems := buildV3(t, "3", body, &log)
		require.Len(t, problems, 1)
		assert.Equal(t, "old-name", problems[0].Code)
		status, _ := tree.Tick()
		assert.Equal(t, bt.Success, status)
		assert.Equal(t, "FS", log)

		_, problems = buildV3(t, "4", body, &log)
		assert.ErrorContains(t, problems.Err(), "that is a version 3 node")
	}
}

func TestOwnNodeWinsOverV3(t *testing.T) {
	var log string
	tree, problems := buildV3(t, "3", `<Repeat r="F"/>`, &log, bt.Action("Repeat", "", v3Step{log: &log}))
	require.Empty(t, problems)
	status, _ := tree.Tick()
	assert.Equal(t, bt.Failure, status)
}
