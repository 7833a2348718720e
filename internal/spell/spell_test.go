package spell

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNearest(t *testing.T) {
	names := []string{"Sequence", "Sleep", "x", "y", "goal", "goals"}
	for typed, want := range map[string]string{
		"Sequnce": "Sequence", "SEQUENCE": "Sequence", "gaol": "goal", "X": "x", "z": "", "Parallel": "", "": "",
	} {
		assert.Equal(t, want, Nearest(typed, names), typed)
	}
	assert.Equal(t, `; did you mean "Sleep"?`, Suffix("Slep", names))
	assert.Empty(t, Suffix("Parallel", names))
}
