package action

import (
	"testing"

	"github.com/stretchr/testify/require"

	"bt_executor/msgs"
)

// FuzzStatusScan holds the in-place reading of status messages to the general decoder.
func FuzzStatusScan(f *testing.F) {
	w, err := newWire(msgs.Builtin(msgs.Humble), "example_interfaces/action/Fibonacci")
	require.NoError(f, err)
	var seed statusArray
	for i := range byte(5) {
		f.Add(envelope(w.status, seed))
		seed.StatusList = append(seed.StatusList, goalStatus{goalInfo{GoalID: goalID{ID{0: i + 1, 15: 9}}}, Status(i)})
	}
	f.Add([]byte{0, 1, 0, 0, 255, 255, 255, 255})
	f.Fuzz(func(t *testing.T, cdr []byte) {
		var scanned []goalStatus
		for id, status := range newestStatusFirst(cdr) {
			scanned = append(scanned, goalStatus{goalInfo{GoalID: goalID{id}}, status})
		}
		var decoded statusArray
		if w.status.Unmarshal(cdr, &decoded) != nil {
			return
		}
		require.Len(t, scanned, len(decoded.StatusList))
		for i, want := range decoded.StatusList {
			got := scanned[len(scanned)-1-i]
			require.Equal(t, want.GoalInfo.GoalID, got.GoalInfo.GoalID)
			require.Equal(t, want.Status, got.Status)
		}
	})
}
