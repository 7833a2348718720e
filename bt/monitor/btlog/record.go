package btlog

import (
	"fmt"
	"io"

	"bt_executor/bt"
	"bt_executor/bt/monitor"
)

// Recorder writes one run of a tree, on a goroutine of its own.
type Recorder struct {
	tap    *monitor.Tap
	report func(error)
	done   chan struct{}

	files          Files
	failed, lagged bool
	count          int      // of records
	reasons        []string // the last that was noted, by UID
	records, lines []byte
}

// Record starts to record a tree into the files that open gives. Call it on the
// goroutine that ticks the tree, which never waits for the disk: open and report
// are called on another. An error ends the recording, and nothing else.
func Record(tree *bt.Tree, open func() (Files, error), report func(error)) *Recorder {
	r := &Recorder{tap: monitor.NewTap(tree), report: report, done: make(chan struct{})}
	go r.run(tree, open)
	return r
}

// End ends the recording, and returns at once. Any goroutine may call it.
func (r *Recorder) End(ending monitor.Ending) { r.tap.End(ending) }

// Done is closed once the files are complete, or the recording has failed.
func (r *Recorder) Done() <-chan struct{} { return r.done }

func (r *Recorder) run(tree *bt.Tree, open func() (Files, error)) {
	defer close(r.done)
	err := Fits(tree)
	if err == nil {
		r.files, err = open()
	}
	if err != nil {
		r.check(err)
		return
	}
	r.begin(tree)
	ending := r.tap.Follow(r.add)
	r.lines = appendNote(r.lines, note{Record: r.count, Ending: &ending})
	r.flush()
	r.check(r.files.Log.Close())
	if r.files.Notes != nil {
		r.check(r.files.Notes.Close())
	}
}

func (r *Recorder) begin(tree *bt.Tree) {
	first := note{Start: r.tap.Start().UnixMicro()}
	for _, n := range tree.Nodes() {
		first.Places = append(first.Places, n.Pos().String())
	}
	r.reasons = make([]string, len(tree.Nodes())+1)
	r.lines = appendNote([]byte("\n"), first) // earlier notes may end in half a line
	r.records = header(TreeXML(tree), r.tap.Start())
	r.flush()
}

func (r *Recorder) add(batch monitor.Batch) {
	if batch.Lost > 0 {
		r.lines = appendNote(r.lines, note{Record: r.count, Lost: batch.Lost})
		if !r.lagged && !r.failed {
			r.report(fmt.Errorf("the disk cannot keep up, so %s has gaps", r.files.Name))
		}
		r.lagged = true
	}
	for i := range batch.Transitions {
		change := &batch.Transitions[i]
		if change.Status == bt.Failure && change.Reason != r.reasons[change.UID] {
			r.reasons[change.UID] = change.Reason
			r.lines = appendNote(r.lines, note{Record: r.count, Reason: &change.Reason})
		}
		r.records = AppendRecord(r.records, *change)
		r.count++
	}
	r.flush()
}

// flush writes the notes first, so that no record is without its reason.
func (r *Recorder) flush() {
	r.write(r.files.Notes, r.lines)
	r.write(r.files.Log, r.records)
	r.lines, r.records = r.lines[:0], r.records[:0]
}

func (r *Recorder) write(file io.Writer, data []byte) {
	if file != nil && len(data) > 0 && !r.failed {
		_, err := file.Write(data)
		r.check(err)
	}
}

func (r *Recorder) check(err error) {
	if err != nil && !r.failed {
		r.failed = true
		r.tap.End(monitor.Ending{})
		r.report(fmt.Errorf("recording has stopped: %w", err))
	}
}
