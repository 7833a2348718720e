package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt"
)

var (
	randomCases = flag.Uint64("cases", 2000, "how many random cases to compare with BehaviorTree.CPP")
	timedEvery  = flag.Uint64("timed", 400, "make one case in this many take time")
	firstSeed   = flag.Uint64("seed", 1, "the seed of the first random case")
)

// TestAgreesWithReferenceOnRandomCases needs btcpp-trace, which is this driver
// written against BehaviorTree.CPP 4.10.
func TestAgreesWithReferenceOnRandomCases(t *testing.T) {
	reference, err := exec.LookPath("btcpp-trace")
	if err != nil {
		t.Skip("skipped: btcpp-trace is not installed")
	}
	var input bytes.Buffer
	for i := range *randomCases {
		require.NoError(t, json.NewEncoder(&input).Encode(randomCase(*firstSeed+i)))
	}
	cmd := exec.Command(reference, "-v")
	cmd.Stdin = &input
	output, err := cmd.Output()
	require.NoError(t, err)

	agreed, excused := 0, 0
	for _, c := range decodeCases(t, output) {
		got, err := c.run()
		require.NoError(t, err)
		var suspicion defectWatch
		observed, err := c.run(suspicion.observe)
		require.NoError(t, err)
		assert.Equal(t, got, observed, "%s: an observer changed the outcome", c.ID)

		switch want, have := canonical(t, c.Expect), canonical(t, got); {
		case want == have:
			agreed++
		case c.Fault != "" || suspicion.found || dependsOnDefect(c, got):
			excused++
		default:
			leaves, _ := json.Marshal(c.Leaves)
			t.Errorf("%s\n%s\n%s\n%v %q\nwant %s %s\n got %s %s", c.ID, c.XML, leaves, c.Blackboard, c.Steps, want, c.Expect.Message, have, got.Message)
		}
	}
	t.Logf("%d cases agree; %d differ as documented", agreed, excused)
	assert.Less(t, excused, agreed/25)
}

// numberPrefix matches our errors for text of which the reference reads the first digits.
var numberPrefix = regexp.MustCompile(`"-?[0-9.][^"]*" is not a number|is not a whole number|the (int|real) \S+ is not true or false`)

// dependsOnDefect recognises the defects that show in an error or in the text of a case.
func dependsOnDefect(c recordedCase, got outcome) bool {
	return strings.Contains(c.Expect.Message, "BT::Any") || // SetBlackboard of text over an untyped entry
		len(got.Steps) < len(c.Expect.Steps) && numberPrefix.MatchString(got.Message) ||
		c.Expect.Error == "load" && strings.Contains(c.XML, "<SubTree") && strings.Contains(c.Expect.Message, "initially created with type")
}

// defectWatch notices, in our own run, the situations listed in docs/migrating.md.
type defectWatch struct{ found bool }

func (w *defectWatch) observe(n *bt.Node, from, to bt.Status) {
	interrupted := from == bt.Running && to == bt.Idle
	switch id := n.Spec().ID; {
	case to == bt.Skipped && from == bt.Running && hasConditions(n): // it stays RUNNING inside
	case id == "Parallel" && to == bt.Failure && n.Reason() != "": // it is stuck
	case n.Parent() != nil && n.Parent().Spec().ID == "Precondition" && (interrupted || to == bt.Skipped): // it is not tested again
	case id == "SetBlackboard" && to == bt.Success && erases(n):
	case strings.HasPrefix(id, "Loop") && to == bt.Skipped && n.Parent() != nil && n.Parent().Spec().Kind == bt.KindDecorator: // it is never reset
	case id == "Timeout" && to == bt.Failure && n.Parent() != nil: // it halts its child before the tick
	case id == "UnsetBlackboard" && to == bt.Success && n.Blackboard().Parent() != nil: // it may uncover the parent's key
	default:
		return
	}
	w.found = true
}

func hasConditions(n *bt.Node) bool {
	for _, a := range n.Element().Attrs {
		if strings.HasPrefix(a.Name, "_") || a.Name == "catch_on_halt" {
			return true
		}
	}
	return false
}

func erases(n *bt.Node) bool {
	key, _ := n.Element().Attr("output_key")
	_, text := n.Blackboard().Get(key.Value).Any().(string)
	return text && n.Blackboard().Resolve(key.Value).Entry().Type() == nil
}
