package transport

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestACopyIsExactWhetherOrNotItsBytesAreRecycled(t *testing.T) {
	var previous *byte
	reused := 0
	for i := range 200 { // a pool may drop what it is given
		message := bytes.Repeat([]byte{byte(i)}, large+i%3*10_000)
		got := Copy(message)
		assert.True(t, bytes.Equal(message, got))
		if &got[0] == previous {
			reused++
		}
		previous = &got[0]
		Recycle(got)
	}
	assert.Positive(t, reused)
}
