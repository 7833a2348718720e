package action

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"go.uber.org/zap"
	"golang.org/x/sys/unix"
)

const (
	// recordSize divides the size of a page, so that a kill never tears a record.
	recordSize    = 512
	journalSuffix = ".goals"
	// lostTime is how long a goal whose server has gone is handed from run to run.
	lostTime = 24 * time.Hour
)

// DefaultJournalDir returns bt_executor/goals in ROS_HOME, or else in ~/.ros.
func DefaultJournalDir() string {
	home, err := os.UserHomeDir()
	if err != nil {
		home = "/"
	}
	return filepath.Join(cmp.Or(os.Getenv("ROS_HOME"), filepath.Join(home, ".ros")), "bt_executor", "goals")
}

// journal is a file of fixed-size lines, one for each live goal. Its process
// holds a lock on it, which the kernel drops however the process ends: a file
// that can be locked is a dead process's. It is never synced, since the page
// cache outlives a process. A nil journal keeps nothing.
type journal struct {
	dir, prefix string
	log         *zap.Logger
	complain    sync.Once

	mu   sync.Mutex
	file *os.File // nil if it could not be made, or is closed
	path string
	size int64
	free []int64 // offsets of erased records
}

type entry struct {
	id                 ID
	action, actionType string
	lost               time.Time // when its server went away; zero if it has not
}

func (e entry) line() []byte {
	var lost int64
	if !e.lost.IsZero() {
		lost = e.lost.Unix()
	}
	return fmt.Appendf(make([]byte, 0, recordSize), "%s %d %s %s", e.id, lost, e.action, e.actionType)
}

func parseEntry(line []byte) (entry, error) {
	var (
		e    entry
		id   string
		lost int64
	)
	_, err := fmt.Sscan(string(line), &id, &lost, &e.action, &e.actionType)
	if err != nil {
		return e, err
	}
	if lost != 0 {
		e.lost = time.Unix(lost, 0)
	}
	// A zero UUID in a cancel request would mean everyone's goals.
	if e.id, err = uuid.Parse(id); err == nil && e.id == (ID{}) {
		err = errors.New("the UUID is zero")
	}
	return e, err
}

func openJournal(dir, nodeName string, log *zap.Logger) *journal {
	identity := sha256.Sum256([]byte(cmp.Or(os.Getenv("ROS_DOMAIN_ID"), "0") + nodeName))
	j := &journal{dir: dir, prefix: fmt.Sprintf("%x-", identity[:8]), log: log}
	j.report(j.create())
	return j
}

// create locks the file before it has the name that successors look for.
func (j *journal) create() error {
	if err := os.MkdirAll(j.dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(j.dir, j.prefix)
	if err != nil {
		return err
	}
	path := f.Name() + journalSuffix
	if err = tryLock(f); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		return errors.Join(err, f.Close(), os.Remove(f.Name()))
	}
	j.file, j.path = f, path
	return nil
}

func tryLock(f *os.File) error { return unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB) }

func (j *journal) report(err error) {
	if err != nil {
		j.complain.Do(func() {
			j.log.Warn("cannot keep the goal journal; if this process is killed, its successor will not cancel its goals", zap.Error(err))
		})
	}
}

// inherit hands adopt the goals of dead processes with this identity, and removes their files.
func (j *journal) inherit(adopt func(entry)) {
	files, err := os.ReadDir(j.dir)
	j.report(err)
	for _, file := range files {
		path := filepath.Join(j.dir, file.Name())
		if strings.HasPrefix(file.Name(), j.prefix) && strings.HasSuffix(path, journalSuffix) && path != j.path {
			j.inheritFile(path, adopt)
		}
	}
}

func (j *journal) inheritFile(path string, adopt func(entry)) {
	f, err := os.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	if tryLock(f) != nil {
		return // its process is alive
	}
	data, err := io.ReadAll(f)
	j.report(err)
	for line := range slices.Chunk(data, recordSize) {
		if e, err := parseEntry(line); err == nil {
			adopt(e)
		}
	}
	if err == nil && j.file != nil {
		j.report(os.Remove(path))
	}
}

// record is an entry's place in the journal. A nil record is one that was not kept.
type record struct {
	journal *journal
	offset  int64
	entry   entry
}

func (j *journal) write(e entry) *record {
	if j == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	r := &record{journal: j, offset: j.size, entry: e}
	if last := len(j.free) - 1; last >= 0 {
		r.offset, j.free = j.free[last], j.free[:last]
	} else {
		j.size += recordSize
	}
	j.put(r.offset, e.line())
	return r
}

var blankRecord = append(bytes.Repeat([]byte{' '}, recordSize-1), '\n')

func (j *journal) put(offset int64, line []byte) {
	switch {
	case j.file == nil:
	case len(line) >= recordSize:
		j.report(fmt.Errorf("an action's name and type are too long: %s", line))
	default:
		_, err := j.file.WriteAt(append(line, blankRecord[len(line):]...), offset)
		j.report(err)
	}
}

func (r *record) markLost(now time.Time) {
	if r == nil || !r.entry.lost.IsZero() {
		return
	}
	r.journal.mu.Lock()
	defer r.journal.mu.Unlock()
	r.entry.lost = now
	r.journal.put(r.offset, r.entry.line())
}

func (r *record) erase() {
	j := r.journal
	j.mu.Lock()
	defer j.mu.Unlock()
	j.put(r.offset, nil)
	j.free = append(j.free, r.offset)
}

// close removes the file, unless it lists goals for the next run to cancel.
func (j *journal) close() {
	if j == nil {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.file == nil {
		return
	}
	if int64(len(j.free))*recordSize == j.size {
		j.report(os.Remove(j.path))
	}
	j.report(j.file.Close())
	j.file = nil
}
