package roslog

import (
	"bytes"
	"fmt"
	"io"
)

// Writer writes to a terminal or pipe without ever blocking its caller. While
// the reader is stuck, the oldest writes are dropped and then counted in a line
// of their own. It is safe for concurrent use.
type Writer struct{ queue queue[[]byte] }

// NewWriter returns a Writer to out. It calls failed, if given, for each write that out refuses.
func NewWriter(out io.Writer, failed func(error)) *Writer {
	w := &Writer{}
	w.queue.consume = func(text []byte, dropped int) {
		if dropped > 0 {
			text = fmt.Appendf(nil, "(%d lines were dropped: the output was not being read)\n%s", dropped, text)
		}
		if _, err := out.Write(text); err != nil && failed != nil {
			failed(err)
		}
	}
	return w
}

func (w *Writer) Write(text []byte) (int, error) {
	w.queue.push(bytes.Clone(text))
	return len(text), nil
}

// Flush waits for what was written to leave, unless the reader is stuck.
func (w *Writer) Flush() { w.queue.flush() }
