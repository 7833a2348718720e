package bt_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
)

// A fate is what a child returns on the first tick and on the second. All that
// a Parallel remembers is which children have ended, and how. The first tick
// reaches every such state, and the second takes every step from it.
type fate [2]bt.Status

var fates = []fate{
	{bt.Success}, {bt.Failure}, {bt.Running, bt.Success}, {bt.Running, bt.Failure}, {bt.Running, bt.Running},
	{bt.Skipped, bt.Skipped}, {bt.Skipped, bt.Success},
}

const fatesWithoutSkips = 5

// stage directs the children of a Parallel, and logs their calls as "0t" for a
// tick of child 0 and "0h" for a halt.
type stage struct {
	fates []fate
	tick  int
	log   []byte
}

type actor struct {
	Index bt.In[int] `port:"i"`
	*stage
}

func (a *actor) Tick(*bt.Node) (bt.Status, error) {
	i, err := a.Index.Get()
	a.log = append(a.log, '0'+byte(i), 't')
	return a.fates[i][a.tick], err
}

func (a *actor) Halt(*bt.Node) {
	i, _ := a.Index.Get()
	a.log = append(a.log, '0'+byte(i), 'h')
}

// byTheRules returns the result of each tick and the calls, up to a final halt.
func byTheRules(fates []fate, m, k int, skipsSucceed bool, log []byte) (results [2]bt.Status, _ []byte) {
	n := len(fates)
	var states [5]bt.Status
	count := func(s bt.Status) (c int) {
		for _, state := range states[:n] {
			if state == s {
				c++
			}
		}
		return c
	}
	for tick, result := 0, bt.Running; tick < 2 && result == bt.Running; tick++ {
		skipped := 0
		for i := 0; i < n && result == bt.Running; i++ {
			if !states[i].Done() {
				states[i], log = fates[i][tick], append(log, '0'+byte(i), 't')
			}
			if states[i] == bt.Skipped && skipsSucceed {
				skipped++
			}
			if s, f := count(bt.Success), count(bt.Failure); s+skipped >= m {
				result = bt.Success
			} else if f >= k || f > n-m {
				result = bt.Failure
			}
		}
		if result == bt.Running && count(bt.Skipped) == n {
			result = bt.Skipped
		} else if result == bt.Running && count(bt.Running) == 0 {
			result = bt.Failure
		}
		results[tick] = result
	}
	for i, state := range states {
		if state == bt.Running {
			log = append(log, '0'+byte(i), 'h')
		}
	}
	return results, log
}

// prove runs every fate of n children under a parent that passes the result on.
func prove(t *testing.T, parent string, n, m, k int, choices []fate) (runs int) {
	s := &stage{fates: make([]fate, n)}
	parallel := fmt.Sprintf(`<Parallel success_count="%d" failure_count="%d">`, m, k)
	for i := range n {
		parallel += fmt.Sprintf(`<Actor i="%d"/>`, i)
	}
	h := bttest.New(t, strings.Replace(parent, "*", parallel+"</Parallel>", 1), bt.Action("Actor", "", actor{stage: s}))
	var want []byte
	for ; ; runs++ {
		code := runs
		for i := range n {
			s.fates[i], code = choices[code%len(choices)], code/len(choices)
		}
		if code > 0 {
			return runs
		}
		var results, got [2]bt.Status
		results, want = byTheRules(s.fates, bt.Threshold(m, n), bt.Threshold(k, n), m < 0, want[:0])
		s.log = s.log[:0]
		var err error
		for s.tick = 0; s.tick < 2 && results[s.tick] != bt.Idle && err == nil; s.tick++ {
			got[s.tick], err = h.Tree.Tick()
		}
		ended := len(s.log)
		if err != nil || h.Tree.Halt() != nil || got != results || string(s.log) != string(want) ||
			results[1] != bt.Running && len(s.log) != ended {
			t.Fatalf("%s with M=%d K=%d over %v:\nwant %v %s\n got %v %s %v", parent, m, k, s.fates, results, want, got, s.log, err)
		}
	}
}

func TestParallelFollowsItsRulesUnderEveryParent(t *testing.T) {
	runs := 0
	for _, parent := range []string{
		`<Sequence><AlwaysSuccess/>*</Sequence>`, `<Fallback><AlwaysFailure/>*</Fallback>`,
		`<ReactiveSequence><AlwaysSuccess/>*</ReactiveSequence>`, `<ReactiveFallback><AlwaysFailure/>*</ReactiveFallback>`,
		`<SequenceWithMemory>*</SequenceWithMemory>`, `<AsyncSequence>*</AsyncSequence>`, `<AsyncFallback>*</AsyncFallback>`,
		`<Parallel><AlwaysSuccess/>*</Parallel>`, `<ParallelAll><AlwaysSuccess/>*</ParallelAll>`,
		`<IfThenElse><AlwaysSuccess/>*</IfThenElse>`, `<WhileDoElse><AlwaysSuccess/>*</WhileDoElse>`,
		`<Switch2><AlwaysFailure/><AlwaysFailure/>*</Switch2>`, `<TryCatch>*<AlwaysSuccess/></TryCatch>`,
		`<Inverter><Inverter>*</Inverter></Inverter>`, `<Timeout msec="100">*</Timeout>`, `<Precondition if="true">*</Precondition>`,
		`<Repeat num_cycles="1">*</Repeat>`, `<RetryUntilSuccessful num_attempts="1">*</RetryUntilSuccessful>`,
		`<root BTCPP_format="4" main_tree_to_execute="A"><BehaviorTree ID="A"><SubTree ID="B"/></BehaviorTree><BehaviorTree ID="B">*</BehaviorTree></root>`,
	} {
		for n := 1; n <= 5; n++ {
			for mk := range n * n {
				runs += prove(t, parent, n, 1+mk/n, 1+mk%n, fates[:fatesWithoutSkips])
			}
		}
	}
	assert.Equal(t, 19*89_355, runs)
}

func TestParallelWithNegativeThresholdsAndSkippedChildren(t *testing.T) {
	for n := 1; n <= 5; n++ {
		for m := -n; m <= n; m++ {
			for k := -n; k <= n; k++ {
				if k != 0 {
					require.Positive(t, prove(t, "*", n, m, k, fates))
				}
			}
		}
	}
}

func TestParallelIsPreemptedAndStartsAfresh(t *testing.T) {
	h := bttest.New(t, `<ReactiveSequence><Safe/><Timeout msec="500">
		<Parallel success_count="2"><A/><B/><B name="C"/></Parallel></Timeout></ReactiveSequence>`,
		bttest.Condition("Safe", "SFSS"), bttest.Leaf("A", "S"), bttest.Leaf("B", "R"))
	assert.Equal(t, bt.Running, h.Tick())
	assert.Equal(t, []bt.Detail{
		{Name: "succeeded", Value: 1}, {Name: "failed", Value: 0}, {Name: "running", Value: 2},
		{Name: "success_count", Value: 2}, {Name: "failure_count", Value: 1},
	}, h.Tree.Nodes()[3].Details())
	assert.Equal(t, bt.Failure, h.Tick())
	assert.Equal(t, []string{"Safe.tick", "A.start", "B.start", "C.start", "Safe.tick", "B.halted", "C.halted"}, h.Calls())

	assert.Equal(t, bt.Running, h.Tick())
	h.Clock.Advance(500 * time.Millisecond)
	assert.Equal(t, bt.Failure, h.Tick())
	assert.Equal(t, []string{"Safe.tick", "A.start", "B.start", "C.start", "Safe.tick", "B.halted", "C.halted"}, h.Calls())
}
