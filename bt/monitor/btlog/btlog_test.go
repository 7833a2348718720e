package btlog_test

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/btlog"
	"bt_executor/bt/monitor/history"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const mission = `<root BTCPP_format="4" main_tree_to_execute="Main">
<BehaviorTree ID="Main"><Sequence>
  <Action ID="pkg/Odd" name="a &lt;b&gt; &quot;ü&quot;"/>
  <Script code="a := 1;&#10;b := 2"/>
  <SubTree ID="Inner" name="inner" x="{a}"/>
</Sequence></BehaviorTree>
<BehaviorTree ID="Inner"><Timeout msec="50"><Sleep msec="1000"/></Timeout></BehaviorTree>
</root>`

// disk holds so many bytes, and then is full.
type disk struct {
	bytes.Buffer
	room int
}

func (d *disk) Close() error { return nil }

func (d *disk) Write(data []byte) (int, error) {
	n, _ := d.Buffer.Write(data[:min(len(data), d.room-d.Len())])
	if n < len(data) {
		return n, syscall.ENOSPC
	}
	return n, nil
}

func record(t testing.TB, open func() (btlog.Files, error)) (tree *bt.Tree, reports []error) {
	h := bttest.New(t, mission, bttest.Leaf("pkg/Odd", "S"))
	recorder := btlog.Record(h.Tree, open, func(err error) { reports = append(reports, err) })
	require.Equal(t, bt.Failure, h.Run(time.Minute))
	recorder.End(monitor.Ending{Status: "FAILURE", UID: h.Tree.Failure().UID(), Reason: "as noted"})
	<-recorder.Done()
	return h.Tree, reports
}

func recordInMemory(t testing.TB, room int) (log, notes []byte, reports []error) {
	logDisk, notesDisk := &disk{room: room}, &disk{room: 1 << 20}
	_, reports = record(t, func() (btlog.Files, error) { return btlog.Files{Log: logDisk, Notes: notesDisk}, nil })
	return logDisk.Bytes(), notesDisk.Bytes(), reports
}

func read(log, notes []byte) (*btlog.Log, error) {
	return btlog.Read(bytes.NewReader(log), bytes.NewReader(notes), history.Everything)
}

func TestRoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.btlog")
	_, stale, _ := recordInMemory(t, 1<<20)
	stale = stale[:len(stale)-9]
	require.NoError(t, os.WriteFile(path+btlog.NotesSuffix, stale, 0o600))
	tree, reports := record(t, func() (btlog.Files, error) { return btlog.Create(path) })
	require.Empty(t, reports)

	log, err := btlog.ReadFile(path, history.Everything)
	require.NoError(t, err)
	assert.Empty(t, log.Damage)
	assert.Equal(t, monitor.OutlineOf(tree), log.Outline)
	assert.Equal(t, "FSSFFH", log.States(log.Length()))
	assert.Equal(t, "timed out after 50ms", log.Reason(5, log.Length()))
	assert.Equal(t, "as noted", log.Result().Reason)
	assert.WithinDuration(t, time.Now(), log.Start, time.Hour)

	notes, _ := os.ReadFile(path + btlog.NotesSuffix)
	assert.True(t, bytes.HasPrefix(notes, stale), "the notes of another log are kept")
	_, err = btlog.Create(path)
	assert.ErrorIs(t, err, fs.ErrExist)
}

func TestLogCutAnywhereOpensUpToItsLastWholeRecord(t *testing.T) {
	data, notes, _ := recordInMemory(t, 1<<20)
	whole, err := read(data, notes)
	require.NoError(t, err)
	first := len(data) - whole.Transitions()*btlog.RecordSize
	for _, cut := range []int{0, 5, 19, 23, 100, first - 1} {
		_, err := read(data[:cut], notes)
		assert.Regexp(t, "cut short|empty", err, cut)
	}
	for cut := first; cut < len(data); cut++ {
		log, err := read(data[:cut], notes)
		require.NoError(t, err)
		assert.Equal(t, (cut-first)/btlog.RecordSize, log.Transitions())
		assert.Equal(t, (cut-first)%btlog.RecordSize != 0, log.Damage != "")
		assert.Nil(t, log.Ending, "the notes are ahead of the log")
	}

	zeroed, err := read(slices.Concat(data[:first+2*btlog.RecordSize], make([]byte, 4096)), slices.Concat(notes[:20], make([]byte, 4096)))
	require.NoError(t, err)
	assert.Equal(t, "RS....", zeroed.States(zeroed.Length()))
	assert.Contains(t, zeroed.Damage, "record 3")
}

func TestOtherFilesAreRefused(t *testing.T) {
	data, _, _ := recordInMemory(t, 1<<20)
	for want, change := range map[string][2]string{
		"not a .btlog":    {"BTCPP4", "BTCPP3"},
		"version 2":       {"Logger2\x01", "Logger2\x02"},
		"the limit is":    {"\x00<root", "\x7f<root"},
		"no _uid of its":  {`_uid="2"`, `_uid="1"`},
		"it has no nodes": {"root", "roof"},
	} {
		_, err := read(bytes.ReplaceAll(data, []byte(change[0]), []byte(change[1])), nil)
		assert.ErrorContains(t, err, want)
	}
}

func TestFullDiskIsReportedOnceAndLeavesAReadableLog(t *testing.T) {
	whole, _, _ := recordInMemory(t, 1<<20)
	data, notes, reports := recordInMemory(t, len(whole)-40)
	require.Len(t, reports, 1)
	assert.ErrorIs(t, reports[0], syscall.ENOSPC)
	log, err := read(data, notes)
	require.NoError(t, err)
	assert.Positive(t, log.Transitions())
}

func TestSlowDiskLeavesAGapThatIsReported(t *testing.T) {
	h := bttest.New(t, `<Repeat num_cycles="600000"><AlwaysSuccess/></Repeat>`)
	log, notes, answers := &disk{room: 1 << 30}, &disk{room: 1 << 20}, make(chan bool)
	var reports []error
	recorder := btlog.Record(h.Tree, func() (btlog.Files, error) {
		<-answers
		return btlog.Files{Log: log, Notes: notes}, nil
	}, func(err error) { reports = append(reports, err) })
	for h.Tick() == bt.Running {
	}
	recorder.End(monitor.Ending{Status: "SUCCESS"})
	close(answers)
	<-recorder.Done()
	require.Len(t, reports, 1)
	assert.ErrorContains(t, reports[0], "has gaps")
	got, err := btlog.Read(log, notes, 0)
	require.NoError(t, err)
	assert.Positive(t, got.Lost)
	assert.Equal(t, "SUCCESS", got.Result().Status)
}

func TestLogsInAFolderNeverClash(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "logs")
	for _, want := range []string{"19700101T000001.000Z__a_b.btlog", "19700101T000001.000Z__a_b_2.btlog"} {
		files, err := btlog.CreateIn(dir, "../a b", time.Unix(1, 0))
		require.NoError(t, err)
		assert.Equal(t, filepath.Join(dir, want), files.Name)
		require.NoError(t, files.Log.Close())
		require.NoError(t, files.Notes.Close())
	}
}

func FuzzRead(f *testing.F) {
	data, notes, _ := recordInMemory(f, 1<<20)
	f.Add(data, notes)
	small := `<root><BehaviorTree><A _uid="1"><SubTree ID="B" _uid="2"/></A></BehaviorTree><BehaviorTree><C _uid="3"/></BehaviorTree></root>`
	head := append([]byte("BTCPP4-FileLogger2\x01"), byte(len(small)), 0, 0, 0)
	records := btlog.AppendRecord(btlog.AppendRecord(nil, monitor.Transition{UID: 1, Status: bt.Running}), monitor.Transition{UID: 3, Status: bt.Failure})
	f.Add(slices.Concat(head, []byte(small), []byte{1, 0, 0, 0, 0, 0, 0, 0}, records),
		[]byte(`{"start":1}`+"\n"+`{"record":1,"reason":"x"}`+"\n"+`{"record":2,"ending":{"uid":3}}`))
	f.Fuzz(func(t *testing.T, data, notes []byte) {
		if log, err := read(data, notes); err == nil {
			require.NoError(t, log.WriteSummary(io.Discard))
			require.Len(t, log.States(log.Length()), len(log.Outline.Nodes))
			require.Len(t, log.Timeline(1, history.Window{To: 1 + log.Length()/2, Columns: 7}, log.Length()), 7)
		}
	})
}
