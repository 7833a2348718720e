package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"syscall"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/btlog"
	"bt_executor/internal/homedir"
	"bt_executor/rosbridge/mission"
)

const (
	// diskPatience is how long the end of the process waits for logs to be written.
	diskPatience = 3 * time.Second
	// maxRecordings bounds the logs that are open, so that a stuck disk cannot use up memory.
	maxRecordings = 256
)

// diskFaults are what is wrong with a disk, and not with what was asked of it.
var diskFaults = []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EROFS, syscall.EIO}

// RecordTo creates the log of a tree that is about to be run. A disk that is full
// or failing is logged, and is no error.
func (w *Watch) RecordTo(path string, tree *bt.Tree) error {
	if err := btlog.Fits(tree); err != nil {
		return err
	}
	files, err := btlog.Create(path)
	switch {
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s exists, and a log is never overwritten: remove it or choose another name", path)
	case err != nil && !slices.ContainsFunc(diskFaults, func(fault error) bool { return errors.Is(err, fault) }):
		return err
	}
	w.runner.Watchers = append(w.runner.Watchers, func(m *mission.Mission) mission.Hooks {
		if m.Tree() != tree {
			return mission.Hooks{}
		}
		return w.record(tree, func() (btlog.Files, error) { return files, err })
	})
	return nil
}

func (w *Watch) recordInDir(m *mission.Mission) mission.Hooks {
	dir := w.recordDir.Get()
	if dir == "" {
		return mission.Hooks{}
	}
	began := time.Now()
	return w.record(m.Tree(), func() (btlog.Files, error) {
		files, err := btlog.CreateIn(homedir.Expand(dir), m.Tree().ID(), began)
		if err == nil {
			w.log.Info("recording to " + files.Name)
		}
		return files, err
	})
}

func (w *Watch) record(tree *bt.Tree, open func() (btlog.Files, error)) mission.Hooks {
	report := func(err error) { w.log.Error(fmt.Sprintf("tree %s: %v", tree.ID(), err)) }
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.recordings, func(r *btlog.Recorder, _ bool) bool { return isDone(r) })
	if len(w.recordings) >= maxRecordings {
		report(fmt.Errorf("not recorded, since %d logs are still being written", maxRecordings))
		return mission.Hooks{}
	}
	recorder := btlog.Record(tree, open, report)
	w.recordings[recorder] = true
	return endWith(recorder.End)
}

func isDone(r *btlog.Recorder) bool {
	select {
	case <-r.Done():
		return true
	default:
		return false
	}
}

func (w *Watch) finishRecordings() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for recorder := range w.recordings {
		recorder.End(monitor.Ending{Status: string(mission.Error), Reason: "the process ended before the tree did"})
	}
	timeout := time.After(diskPatience)
	for recorder := range w.recordings {
		select {
		case <-recorder.Done():
		case <-timeout:
			w.log.Error("the disk does not answer, so a log may be incomplete")
			return
		}
	}
}
