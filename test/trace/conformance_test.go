package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type recordedCase struct {
	testCase
	Expect outcome `json:"expect"`
	Fault  string  `json:"fault"`
}

func decodeCases(t *testing.T, lines []byte) (cases []recordedCase) {
	t.Helper()
	for line := range bytes.Lines(lines) {
		var c recordedCase
		require.NoError(t, json.Unmarshal(line, &c))
		cases = append(cases, c)
	}
	return cases
}

// canonical returns an outcome without its message, with every number in one form.
func canonical(t *testing.T, o outcome) string {
	t.Helper()
	o.Message = ""
	text, err := json.Marshal(o)
	require.NoError(t, err)
	var plain any
	require.NoError(t, json.Unmarshal(text, &plain))
	text, err = json.Marshal(plain)
	require.NoError(t, err)
	return string(text)
}

// checkFiles passes the files through the driver, and returns how many cases they hold.
func checkFiles(t *testing.T, pattern string) (count int) {
	files, err := filepath.Glob(pattern)
	require.NoError(t, err)
	for _, file := range files {
		input, err := os.ReadFile(file)
		require.NoError(t, err)
		var output bytes.Buffer
		require.NoError(t, trace(bytes.NewReader(input), &output, true))
		want, got := decodeCases(t, input), decodeCases(t, output.Bytes())
		require.Len(t, got, len(want))
		for i, c := range want {
			assert.Equal(t, c.testCase, got[i].testCase)
			assert.Equal(t, canonical(t, c.Expect), canonical(t, got[i].Expect), "%s\n%s\n%s", c.ID, c.XML, got[i].Expect.Message)
		}
		count += len(want)
	}
	return count
}

func TestConformance(t *testing.T) {
	assert.Equal(t, 2000, checkFiles(t, "testdata/*.jsonl"))
}

// The cases are those that BehaviorTree.CPP 4.10 gets wrong, with the right answers.
func TestDefectsOfTheReference(t *testing.T) {
	assert.Equal(t, 22, checkFiles(t, "testdata/defects/*.jsonl"))
}
