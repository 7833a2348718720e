package btlog

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"time"
)

// SyncPeriod is the longest that what was written waits to be forced onto the disk.
const SyncPeriod = time.Second

// Files is where a log is written. Notes may be nil.
type Files struct {
	Log, Notes io.WriteCloser
	Name       string
}

// Create makes a log and its notes. It never replaces a file: the error is then
// [fs.ErrExist]. A pipe or a device is written to as it is, without notes.
func Create(path string) (Files, error) {
	if info, err := os.Stat(path); err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0 {
		stream, err := os.OpenFile(path, os.O_RDWR, 0) // unlike O_WRONLY, does not wait for a reader
		return Files{Log: stream, Name: path}, err
	}
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return Files{}, err
	}
	notes, err := os.OpenFile(path+NotesSuffix, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return Files{}, errors.Join(err, log.Close(), os.Remove(path))
	}
	return Files{Log: newDurable(log), Notes: newDurable(notes), Name: path}, nil
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_-]+`)

// CreateIn makes a log in a folder, and the folder too, named for a time and a tree.
func CreateIn(dir, treeID string, at time.Time) (Files, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Files{}, err
	}
	stem := fmt.Sprintf("%s_%.48s", at.UTC().Format("20060102T150405.000Z"), unsafeInName.ReplaceAllString(treeID, "_"))
	for name, n := stem, 2; ; name, n = fmt.Sprintf("%s_%d", stem, n), n+1 {
		if files, err := Create(filepath.Join(dir, name+Extension)); !errors.Is(err, fs.ErrExist) {
			return files, err
		}
	}
}

// durable is a file that is synced soon after each write, on a goroutine of its own.
type durable struct {
	*os.File
	dirty, closing, done chan struct{}
	failure              atomic.Pointer[error]
}

func newDurable(file *os.File) *durable {
	d := &durable{File: file, dirty: make(chan struct{}, 1), closing: make(chan struct{}), done: make(chan struct{})}
	go d.keepSynced()
	return d
}

func (d *durable) keepSynced() {
	defer close(d.done)
	if dir, err := os.Open(filepath.Dir(d.Name())); err == nil {
		_ = dir.Sync() // not every file system can
		dir.Close()
	}
	for range d.dirty {
		if err := d.Sync(); err != nil {
			d.failure.Store(&err)
		}
		select {
		case <-time.After(SyncPeriod):
		case <-d.closing:
		}
	}
}

func (d *durable) Write(data []byte) (int, error) {
	if err := d.failure.Load(); err != nil {
		return 0, *err
	}
	n, err := d.File.Write(data)
	select {
	case d.dirty <- struct{}{}:
	default:
	}
	return n, err
}

func (d *durable) Close() error {
	close(d.closing)
	close(d.dirty)
	<-d.done
	err := d.File.Close()
	if failure := d.failure.Load(); failure != nil {
		return *failure
	}
	return err
}
