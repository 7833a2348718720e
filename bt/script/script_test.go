package script_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/script"
)

// The conformance cases of test/trace cover the language as BehaviorTree.CPP
// has it. These tests cover what is added, and the messages.

var enums = script.Enums{"NONE": 0}

func run(t testing.TB, source string) string {
	board := blackboard.New(nil)
	require.NoError(t, board.Set("result", map[string]any{
		"code": uint16(3), "path": []any{map[string]any{"x": 1.5}, map[string]any{"x": 2.5}}, "text": "blocked",
	}))
	program, err := script.Parse(source)
	if err != nil {
		return err.Error()
	}
	program.Uses(enums)
	v, err := program.Bind(board, enums).Eval()
	if err != nil {
		_, cause, _ := strings.Cut(err.Error(), `": `)
		return cause
	}
	return v.String()
}

var cases = map[string]string{
	"result.code != NONE":                          "1",
	"result.path[0].x + result.path[-1].x":         "4",
	"result.path.length":                           "2",
	"result.text..'!'":                             "blocked!",
	"last := result.path[1]; last.x":               "2.5",
	"p := result.path[0]; p = result.path[1]; p.x": "2.5",
	"result.cod":                                   `result.cod: there is no field "cod"; did you mean "code"?`,
	"result.path[2]":                               "result.path[2]: there is no item 2 in a list of 2",
	"result.path.length > 2 && result.path[2].x":   "0",
	"result.path.length < 3 || result.path[2].x":   "1",
	"result.path.length > 1 && result.path[2].x":   "result.path[2].x: there is no item 2 in a list of 2",
	"false && result.cod":                          `result.cod: there is no field "cod"; did you mean "code"?`,
	"result.code.x":                                `result.code.x: the int 3 has no field "x"`,
	"other.code":                                   `the key "other.code" has no value`,
	"result.code = 1":                              "cannot assign to result.code: fields are read-only (at character 15)",
	"result.path[i]":                               "unexpected '[' (at character 12)",
	"x = 1":                                        `the key "x" does not exist; create it with :=`,
	"x := 1; x = 2.5":                              `cannot write the key "x": the real 2.5 is not a whole number`,
	"'a' * 2":                                      `operator *: the string "a" is not a number`,
	"x := 'a":                                      "the string has no closing quote (at character 6)",
	`x := "a"`:                                     "strings are written in single quotes (at character 6)",
	"x := ‘a’":                                     "strings are written in straight single quotes, not ‘ (at character 6)",
	"x := 0,5":                                     "write a decimal point, not a comma (at character 7)",
	"x := .5":                                      "write a 0 before the decimal point (at character 6)",
	"{x} > 1":                                      "a script names a key without braces (at character 1)",
	"1.5m":                                         `"1.5m" is not a number (at character 1)`,
	"1e999":                                        "the number 1e999 is out of range (at character 1)",
	"0 / 0 < 1 || 0 / 0 >= 1":                      "0",
}

func TestScripts(t *testing.T) {
	for source, want := range cases {
		assert.Equal(t, want, run(t, source), source)
	}
}

func TestLimits(t *testing.T) {
	assert.Contains(t, run(t, strings.Repeat("(", 5000)), "nesting limit of 256")
	assert.Contains(t, run(t, strings.Repeat("-", 5000)+"1"), "nesting limit of 256")
	assert.Contains(t, run(t, "s := 'x'"+strings.Repeat("; s += s", 60)), "size limit of 16 MiB")
	assert.Equal(t, "30001", run(t, "1"+strings.Repeat("+1", 30_000)))
}

func TestUses(t *testing.T) {
	program, err := script.Parse("a := b.x == NONE; c += 1; 1 = 2")
	require.NoError(t, err)
	assert.Equal(t, []script.Use{
		{Name: "b.x", Read: true}, {Name: "a", Write: true, Creates: true}, {Name: "c", Read: true, Write: true},
	}, program.Uses(enums))
	assert.Len(t, program.Flaws(), 1)
}

func FuzzScript(f *testing.F) {
	for source := range cases {
		f.Add(source)
	}
	f.Add("a := ~0x1F & 3 | 4 ^ 1; b := !a ? 'x' .. a : 1 < a <= 2e3 && true; a /= -2")
	f.Fuzz(func(t *testing.T, source string) { assert.Equal(t, run(t, source), run(t, source)) })
}

func Example() {
	program, err := script.Parse("battery -= 15; battery < 20 ? 'dock' : 'patrol'")
	if err != nil {
		log.Fatal(err)
	}
	board := blackboard.New(nil)
	if err := board.Set("battery", 40); err != nil {
		log.Fatal(err)
	}
	decide := program.Bind(board, nil)
	fmt.Println(decide.Eval())
	fmt.Println(decide.Eval())
	// Output:
	// patrol <nil>
	// dock <nil>
}
