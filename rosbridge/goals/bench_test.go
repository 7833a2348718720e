package goals_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bt_executor/bt"
	"bt_executor/rosbridge/action"
	at "bt_executor/rosbridge/action/actiontest"
)

// instantServer ends each goal at once, and keeps nothing of it for long.
func instantServer(r *rig) {
	_, err := action.NewServer(r.Node("robot"), action.ServerConfig{
		Name: "a", Type: at.Fibonacci, Retention: time.Millisecond, Execute: func(g *action.ServerGoal) { g.Succeed(nil) },
	})
	assert.NoError(r.t, err)
}

// BenchmarkGoal is one goal from tick to tick, server and memory transport included.
func BenchmarkGoal(b *testing.B) {
	for name, journal := range map[string]string{"no journal": "", "journal": b.TempDir()} {
		b.Run(name, func(b *testing.B) {
			r := newRig(b)
			r.owner = action.NewOwner(r.Node("journalled"), action.Options{JournalDir: journal})
			instantServer(r)
			r.load(`<Move/>`)
			for b.Loop() {
				r.status = bt.Running
				r.tick()
			}
		})
	}
}

// BenchmarkHaltAndRestart halts a crowd of goals, and starts as many that wait for them.
func BenchmarkHaltAndRestart(b *testing.B) {
	for _, goals := range []int{100, 1000} {
		b.Run(fmt.Sprint(goals), func(b *testing.B) {
			r := newRig(b)
			var leaves strings.Builder
			for i := range goals {
				r.robot(fmt.Sprint("r", i), at.Behavior{StopTime: ms})
				fmt.Fprintf(&leaves, `<Move robot="r%d"/>`, i)
			}
			r.start(`<RetryUntilSuccessful num_attempts="-1"><Timeout msec="10"><Parallel>` + leaves.String() + `</Parallel></Timeout></RetryUntilSuccessful>`)
			for b.Loop() {
				r.run(10 * ms)
			}
		})
	}
}

func TestManyGoalsLeaveNothingBehind(t *testing.T) {
	r := newRig(t)
	instantServer(r)
	r.load(`<Parallel success_count="1"><Move/><Move/><Move robot="absent"/></Parallel>`)
	heapAfter := func(runs int) int64 {
		for range runs {
			r.status = bt.Running
			r.tick()
			r.run(ms)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before, goroutines := heapAfter(500), runtime.NumGoroutine()
	assert.Less(t, heapAfter(5000)-before, int64(64<<10))
	assert.Equal(t, bt.Success, r.status)
	assert.LessOrEqual(t, runtime.NumGoroutine(), goroutines)
}
