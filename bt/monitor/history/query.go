package history

import (
	"bytes"
	"sort"
	"time"
)

// Run is a node's latest run as of some moment.
type Run struct {
	State State
	// Began equals Ended for a node that answered at once. Ended is the moment
	// itself for one that is running.
	Began, Ended time.Duration
	// after is a time that all that the node's children did in this run follows.
	after time.Duration
}

// upTo returns how many of the events are at or before a moment.
func (t *track) upTo(at time.Duration) int {
	if n := len(t.events); n == 0 || t.events[n-1].at() <= at {
		return n
	}
	return sort.Search(len(t.events), func(i int) bool { return t.events[i].at() > at })
}

// Run returns what a node had last done at a moment.
func (h *History) Run(uid int, at time.Duration) Run {
	t := &h.tracks[uid]
	i := t.upTo(at) - 1
	if i < 0 {
		return Run{State: Unvisited}
	}
	e := t.events[i]
	run := Run{State: e.state(), Began: e.at(), Ended: e.at()}
	switch {
	case run.State == Running:
		run.Ended, run.after = at, run.Began
	case i > 0:
		if run.after = t.events[i-1].at(); t.events[i-1].state() == Running {
			run.Began = run.after
		}
	}
	return run
}

// Reason returns the reason for a node's latest failure as of a moment, or "".
func (h *History) Reason(uid int, at time.Duration) string {
	reasons := h.tracks[uid].reasons
	if i := sort.Search(len(reasons), func(i int) bool { return reasons[i].at > at }); i > 0 {
		return reasons[i-1].text
	}
	return ""
}

const toLower = 'a' - 'A'

// States returns the [State] of each node at a moment, in order of UID. A result
// left from an earlier run of the node's parent is in lower case.
func (h *History) States(at time.Duration) string {
	states := make([]byte, len(h.Outline.Nodes))
	after := make([]time.Duration, len(h.tracks))
	for i := range states {
		run, parent := h.Run(i+1, at), h.Outline.Nodes[i].Parent
		states[i], after[i+1] = byte(run.State), max(run.after, after[parent])
		if run.State != Unvisited && run.State != Running && run.Ended < after[parent] {
			states[i] += toLower
		}
	}
	return string(states)
}

// Next returns the time of the first event after a moment, or else the run's length.
func (h *History) Next(at time.Duration) time.Duration {
	next := h.Length()
	for i := range h.tracks {
		t := &h.tracks[i]
		if n := t.upTo(at); n < len(t.events) {
			next = min(next, t.events[n].at())
		}
	}
	return next
}

// Previous returns the time of the last event before a moment, or else 0.
func (h *History) Previous(at time.Duration) time.Duration {
	var previous time.Duration
	for i := range h.tracks {
		t := &h.tracks[i]
		if n := t.upTo(at - 1); n > 0 {
			previous = max(previous, t.events[n-1].at())
		}
	}
	return previous
}

// Window is a stretch of a run, cut into columns.
type Window struct {
	From, To time.Duration // From is less than To
	Columns  int
}

func (w Window) column(at time.Duration) int {
	share := float64(at-w.From) / float64(w.To-w.From)
	return int(max(0, min(share*float64(w.Columns), float64(w.Columns-1))))
}

// prominence decides between runs that share a column.
var prominence = [256]int{Skipped: 1, Succeeded: 2, Halted: 3, Running: 4, Failed: 5}

// Timeline returns a letter for each column: the [State] in which the node's run
// there ended, in lower case after the run's first column. A run that has not
// ended lasts until now.
func (h *History) Timeline(uid int, w Window, now time.Duration) string {
	row := bytes.Repeat([]byte{byte(Unvisited)}, w.Columns)
	paint := func(began, ended time.Duration, state State) {
		if ended < w.From || began > w.To {
			return
		}
		first := w.column(began)
		if prominence[state] >= prominence[row[first]&^toLower] {
			row[first] = byte(state)
		}
		for i, last := first+1, w.column(ended); i <= last; i++ {
			row[i] = byte(state) + toLower
		}
	}
	t := &h.tracks[uid]
	for i := max(0, t.upTo(w.From-1)-1); i < len(t.events) && t.events[i].at() <= w.To; i++ {
		switch e := t.events[i]; {
		case e.state() != Running:
			paint(e.at(), e.at(), e.state())
		case i+1 == len(t.events):
			paint(e.at(), now, Running)
		default:
			i++
			paint(e.at(), t.events[i].at(), t.events[i].state())
		}
	}
	return string(row)
}
