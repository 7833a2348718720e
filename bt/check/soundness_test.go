package check_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"bt_executor/bt"
	"bt_executor/bt/check"
	"bt_executor/bt/model"
)

// dice is a leaf that may return anything.
type dice struct{ *rand.Rand }

func (*dice) Halt(*bt.Node)                      {}
func (d *dice) Tick(*bt.Node) (bt.Status, error) { return bt.Running + bt.Status(d.IntN(3)), nil }

func randomTree(r *rand.Rand, depth int) string {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	condition := pick("", "", "", "", "", "", " _skipIf='flag'", " _while='flag'", " _successIf='flag'")
	if depth == 0 {
		return "<" + pick("Dice", "Dice", "AlwaysSuccess", "AlwaysFailure") + condition + "/>"
	}
	count := 1 + r.IntN(3)
	tag := pick("Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "SequenceWithMemory", "AsyncFallback", "ParallelAll",
		fmt.Sprintf("Parallel success_count='%d' failure_count='%d'", r.IntN(count+2)-1, 1+r.IntN(count)))
	switch r.IntN(6) {
	case 0:
		tag, count = pick("IfThenElse", "WhileDoElse"), 2+r.IntN(2)
	case 1, 2:
		rounds := pick("-1", "0", "2")
		tag, count = pick("Inverter", "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure", "RunOnce",
			"Repeat num_cycles='"+rounds+"'", "RetryUntilSuccessful num_attempts='"+rounds+"'"), 1
	}
	var children []string
	for range count {
		children = append(children, randomTree(r, r.IntN(depth)))
	}
	return in(tag+condition, children...)
}

// What check says can never happen must not happen when the tree runs.
func TestFindingsHoldWhenTreesRun(t *testing.T) {
	verified := 0
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 7))
		text, reg := randomTree(r, 4), bt.NewRegistry()
		require.NoError(t, reg.Register(bt.Action("Dice", "", dice{r})))
		doc := document(t, text)
		tree, problems := bt.Build(doc, "", bt.Options{Registry: reg})
		require.NoError(t, problems.Err(), text)
		byPos := map[model.Pos]*bt.Node{}
		for _, n := range tree.Nodes() {
			byPos[n.Pos()] = n
		}
		denied := map[*bt.Node]string{}
		for _, p := range check.Document(doc, check.Options{Registry: reg}).Problems {
			if n := byPos[p.Pos]; n != nil {
				denied[n] += map[string]string{
					"unreachable": "RUNNING SUCCESS FAILURE SKIPPED ", "parallel-never-succeeds": "SUCCESS ", "parallel-never-fails": "FAILURE ",
				}[p.Code]
			}
		}
		for n, statuses := range denied {
			verified++
			n.SetHooks(bt.Hooks{After: func(_ *bt.Node, result bt.Status) bt.Status {
				if _, imposed := n.Element().Attr("_successIf"); !imposed {
					require.False(t, strings.Contains(statuses, result.String()), "%v at %v gave %v in %s", n, n.Pos(), result, text)
				}
				return result
			}})
		}
		for range 60 {
			require.NoError(t, tree.Blackboard().Set("flag", r.IntN(2) == 0))
			_, err := tree.Tick()
			require.NoError(t, err, text)
		}
	}
	require.Greater(t, verified, 1000)
}
