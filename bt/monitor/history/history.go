// Package history keeps the transitions of one run of a tree, and tells what the
// tree was doing at any moment, where its time went and why it failed.
package history

import (
	"math"
	"slices"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/monitor"
)

// State is what a node last did. Its values are letters, so that those of a whole
// tree make a string.
type State byte

// The states.
const (
	Unvisited State = '.'
	Running   State = 'R'
	Succeeded State = 'S'
	Failed    State = 'F'
	Halted    State = 'H'
	Skipped   State = 'K'
)

// Everything is the budget of a history that forgets nothing.
const Everything = math.MaxInt

// History is one run. It is not safe for concurrent use.
type History struct {
	Outline *monitor.Outline
	Start   time.Time
	// Ending is nil while the run lasts, and if a log does not tell.
	Ending *monitor.Ending
	// Lost counts transitions that were dropped on the way here.
	Lost int

	tracks      []track // by UID
	keep        int     // events a node
	last        time.Duration
	transitions int
}

// track is the past of one node.
type track struct {
	events  []event
	reasons []reason // each holds until the next
	status  bt.Status
	tally   Tally
	// blame caused the latest failure of a child in this run, and cause the node's own.
	blame, cause int
}

// event is a time and a state. Resets are not events, so a result stays in sight.
type event int64

const eventStates = "RSFHK"

func newEvent(at time.Duration, state State) event {
	return event(at)<<3 | event(slices.Index([]byte(eventStates), byte(state)))
}

func (e event) at() time.Duration { return time.Duration(e >> 3) }
func (e event) state() State      { return State(eventStates[e&7]) }

type reason struct {
	at   time.Duration
	text string
}

// Tally sums up what a node has done.
type Tally struct {
	Successes int `json:"successes"`
	Failures  int `json:"failures"`
	Halts     int `json:"halts"`
	Skips     int `json:"skips"`
	// Running is the time spent RUNNING, and Longest the most of it in one run.
	Running time.Duration `json:"running"`
	Longest time.Duration `json:"longest"`
	// LastFailure is when the node last failed.
	LastFailure time.Duration `json:"lastFailure"`
}

func (t *Tally) ran(d time.Duration) { t.Running, t.Longest = t.Running+d, max(t.Longest, d) }

// New returns an empty history that keeps about budget events. Each node has an
// equal share and forgets its own oldest, so that a condition that is tested on
// every tick does not push out the rest. Tallies forget nothing.
func New(outline *monitor.Outline, start time.Time, budget int) *History {
	const least = 8
	nodes := len(outline.Nodes)
	return &History{Outline: outline, Start: start, tracks: make([]track, nodes+1), keep: max(least, budget/nodes)}
}

// Add appends a transition of a node of the outline.
func (h *History) Add(change monitor.Transition) {
	h.transitions++
	// Times are made to rise strictly, so that a time names one step of the run.
	h.last = max(change.At, h.last+1)
	t := &h.tracks[change.UID]
	was := t.status
	if t.status = change.Status; was == change.Status || was != bt.Running && change.Status == bt.Idle {
		return
	}
	if was == bt.Running {
		t.tally.ran(h.last - t.events[len(t.events)-1].at())
	}
	state := Running
	switch change.Status {
	case bt.Success:
		state = Succeeded
		t.tally.Successes++
	case bt.Failure:
		state = Failed
		h.fail(int(change.UID), change.Reason)
	case bt.Skipped:
		state = Skipped
		t.tally.Skips++
	case bt.Idle:
		state = Halted
		t.tally.Halts++
	}
	t.blame = 0
	t.events = append(forget(t.events, h.keep), newEvent(h.last, state))
}

func (h *History) fail(uid int, why string) {
	t := &h.tracks[uid]
	t.tally.Failures++
	t.tally.LastFailure = h.last
	if t.cause = t.blame; t.blame == 0 || why != "" {
		t.cause = uid
	}
	h.tracks[h.Outline.Node(uid).Parent].blame = t.cause
	if n := len(t.reasons); n == 0 && why != "" || n > 0 && why != t.reasons[n-1].text {
		t.reasons = append(forget(t.reasons, h.keep/8), reason{h.last, why})
	}
}

// forget drops the older half of a list that is twice as long as it should be.
func forget[T any](list []T, keep int) []T {
	if len(list)/2 < keep {
		return list
	}
	return slices.Delete(list, 0, len(list)-keep)
}

// Transitions returns how many were added.
func (h *History) Transitions() int { return h.transitions }

// Length returns the time of the ending or of the last transition.
func (h *History) Length() time.Duration {
	if h.Ending != nil {
		return max(h.last, h.Ending.At)
	}
	return h.last
}

// Tally returns a node's totals. If it is still running, it counts as doing so until now.
func (h *History) Tally(uid int, now time.Duration) Tally {
	t := &h.tracks[uid]
	tally := t.tally
	if t.status == bt.Running {
		tally.ran(max(0, now-t.events[len(t.events)-1].at()))
	}
	return tally
}

// Unfinished is the status of a run whose log stops while the tree is running.
const Unfinished = "UNFINISHED"

// Result returns the ending or, if there is none, what the transitions show of it.
// A failure is then traced through the child that failed last.
func (h *History) Result() monitor.Ending {
	if h.Ending != nil {
		return *h.Ending
	}
	ending := monitor.Ending{At: h.last, Status: Unfinished}
	switch h.Run(1, h.last).State {
	case Succeeded:
		ending.Status = bt.Success.String()
	case Skipped:
		ending.Status = bt.Skipped.String()
	case Halted:
		ending.Status = "STOPPED"
	case Failed:
		ending.Status, ending.UID = bt.Failure.String(), h.tracks[1].cause
		ending.Reason = h.Reason(ending.UID, h.last)
	}
	return ending
}
