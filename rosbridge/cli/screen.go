package cli

import (
	"io"
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/term"
)

// screen is a terminal with a few live lines below what has been written to it.
// The cursor rests at the first of them, so that each write can start by
// erasing them all, even if the write before it was dropped.
type screen struct {
	fd      int
	colours bool

	mu   sync.Mutex
	out  io.Writer
	live string // draws the live lines and returns the cursor
}

// terminal returns the descriptor of out if it is a terminal that can move its cursor.
func terminal(out io.Writer) (fd int, ok bool) {
	file, ok := out.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

func newScreen(fd int, out io.Writer) *screen {
	return &screen{fd: fd, out: out, colours: os.Getenv("NO_COLOR") == ""}
}

const (
	eraseBelow = "\r\x1b[J"
	wrapOff    = "\x1b[?7l"
	wrapOn     = "\x1b[?7h"
)

// Write adds whole lines above the live ones.
func (s *screen) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.live == "" {
		return s.out.Write(text)
	}
	_, err := io.WriteString(s.out, eraseBelow+string(text)+s.live)
	return len(text), err
}

// show adds whole lines and replaces the live ones, which are cut at the screen's edge.
func (s *screen) show(text string, live []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.live = ""
	if len(live) > 0 {
		s.live = wrapOff + strings.Join(live, "\n") + wrapOn + "\n\x1b[" + strconv.Itoa(len(live)) + "A"
	}
	_, _ = io.WriteString(s.out, eraseBelow+text+s.live) // out queues, and reports failure itself
}

// room returns how many live lines fit, and how wide they may be.
func (s *screen) room() (rows, columns int) {
	const mostRows = 16
	width, height, err := term.GetSize(s.fd)
	if err != nil || height == 0 {
		return mostRows, 80
	}
	return max(1, min(mostRows, height-2)), width
}

type colour string

const (
	faint  colour = "2"
	red    colour = "1;31"
	green  colour = "1;32"
	yellow colour = "1;33"
	cyan   colour = "36"
)

func (s *screen) paint(c colour, text string) string {
	if !s.colours || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}
