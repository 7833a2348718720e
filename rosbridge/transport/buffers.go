package transport

import (
	"bytes"
	"math/bits"
	"sync"
)

// large is the size from which a message's bytes are worth using again. A stream of
// such messages would otherwise keep the garbage collector running.
const large = 32 << 10

// spare holds *[]byte, by the bit length of the message they held.
var spare [bits.UintSize]sync.Pool

// Copy returns a copy of a message for a callback to own, in recycled bytes if there are any that fit.
func Copy(cdr []byte) []byte {
	if len(cdr) >= large {
		if b, ok := spare[bits.Len(uint(len(cdr)))].Get().(*[]byte); ok && cap(*b) >= len(cdr) {
			return append((*b)[:0], cdr...)
		}
	}
	return bytes.Clone(cdr)
}

// Recycle gives up bytes that a callback was given. Nothing may read them afterwards.
func Recycle(cdr []byte) {
	if len(cdr) >= large {
		b := cdr // so that only a large one costs an allocation
		spare[bits.Len(uint(len(b)))].Put(&b)
	}
}
