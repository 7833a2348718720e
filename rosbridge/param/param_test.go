package param_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/param"
)

func given(pairs ...string) *param.Store {
	var overrides []param.Override
	for i := 0; i < len(pairs); i += 2 {
		overrides = append(overrides, param.Override{Name: pairs[i], Value: param.Parse(pairs[i+1]), Text: pairs[i+1], Source: "here"})
	}
	return param.NewStore(overrides)
}

func TestParse(t *testing.T) {
	for text, want := range map[string]any{
		"true": true, "Off": false, "y": true, `"true"`: "true", "!!str 5": "5",
		"5": int64(5), "-0x10": int64(-16), "1_000": "1_000", "5.0": 5.0, "1e3": 1000.0, "-.inf": math.Inf(-1),
		"0,5": "0,5", "": "", "a b": "a b", "{x: 1}": "{x: 1}", "[unclosed": "[unclosed", "[[1]]": "[[1]]",
		"[1, 2]": []int64{1, 2}, "[1, 2.5]": []float64{1, 2.5}, "[yes, no]": []bool{true, false},
		"[a, 1]": []string{"a", "1"}, "[]": []string{},
	} {
		assert.Equal(t, want, param.Parse(text).Any(), text)
	}
}

func TestDeclareConvertsWhereNothingIsLost(t *testing.T) {
	s := given("rate", "50", "count", "3.0", "frame", "007", "folders", "trees", "gains", "[]", "rate", `"60"`)
	assert.Equal(t, 60.0, param.Declare(s, param.Spec[float64]{Name: "rate"}).Get())
	assert.Equal(t, int64(3), param.Declare(s, param.Spec[int64]{Name: "count"}).Get())
	assert.Equal(t, "007", param.Declare(s, param.Spec[string]{Name: "frame"}).Get())
	assert.Equal(t, []string{"trees"}, param.Declare(s, param.Spec[[]string]{Name: "folders"}).Get())
	assert.Empty(t, param.Declare(s, param.Spec[[]float64]{Name: "gains", Default: []float64{1}}).Get())
	assert.NoError(t, s.Err())
}

func TestDeclareReportsEveryBadValue(t *testing.T) {
	s := given("rate", "0,5", "count", "2.5", "speed", ".nan", "policy", "Queue")
	assert.Equal(t, 100.0, param.Declare(s, param.Spec[float64]{Name: "rate", Default: 100}).Get())
	param.Declare(s, param.Spec[int64]{Name: "count"})
	param.Declare(s, param.Spec[float64]{Name: "speed", Max: 2})
	param.Declare(s, param.Spec[string]{Name: "policy", Choices: []string{"reject", "queue"}})
	param.Declare(s, param.Spec[bool]{Name: "rate"})
	assert.EqualError(t, s.Err(), `here: parameter rate: expected a number, got "0,5"; write a decimal point, not a comma
here: parameter count: expected an integer, got 2.5
here: parameter speed: NaN is not between 0 and 2
here: parameter policy: "Queue" is not one of ["reject" "queue"]; did you mean "queue"?
parameter rate is declared both as a number and as true or false`)
}

func TestSetIsAllOrNothing(t *testing.T) {
	s := given()
	rate := param.Declare(s, param.Spec[float64]{Name: "rate", Default: 1, Min: 1, Max: 10})
	param.Declare(s, param.Spec[string]{Name: "tree", ReadOnly: true})
	var changes []param.Change
	s.Watch(func(c param.Change) { changes = append(changes, c) })
	five := param.Named{Name: "rate", Value: param.Of(int64(5))}

	assert.ErrorContains(t, s.Set(five, param.Named{Name: "tree", Value: param.Of("x")}), "read-only")
	assert.ErrorContains(t, s.Set(five, param.Named{Name: "rte"}), `did you mean "rate"?`)
	assert.ErrorContains(t, s.Set(param.Named{Name: "rate", Value: param.Of(11.0)}), "not between 1 and 10")
	assert.Equal(t, 1.0, rate.Get())
	assert.Empty(t, changes)

	require.NoError(t, s.Set(five))
	assert.Equal(t, 5.0, rate.Get())
	assert.Equal(t, []param.Change{{Set: []param.Named{{Name: "rate", Value: param.Of(5.0)}}}}, changes)
}

func TestGetNeedsNoDeclaration(t *testing.T) {
	s := given("tolerance", "1", "frame", "map")
	tolerance, err := param.Get(s, "tolerance", 0.25)
	require.NoError(t, err)
	assert.Equal(t, 1.0, tolerance)
	absent, err := param.Get(s, "absent", 0.25)
	require.NoError(t, err)
	assert.Equal(t, 0.25, absent)
	_, err = param.Get(s, "frame", 0.25)
	assert.EqualError(t, err, `here: parameter frame: expected a number, got "map"`)
	assert.Empty(t, s.Unknown())
}

func TestUnknownSparesWhatIsMeantForOtherNodes(t *testing.T) {
	s := param.NewStore([]param.Override{
		{Name: "tick_frequncy", Source: "a", Shared: true},
		{Name: "laser_range", Source: "b", Shared: true},
		{Name: "colour", Source: "c"},
	})
	param.Declare(s, param.Spec[float64]{Name: "tick_frequency"})
	assert.Equal(t, []string{
		`c: unknown parameter "colour" is ignored`,
		`a: unknown parameter "tick_frequncy" is ignored; did you mean "tick_frequency"?`,
	}, s.Unknown())
}
