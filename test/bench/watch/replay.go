package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/btlog"
	"bt_executor/bt/monitor/history"
	"bt_executor/rosbridge/cli"
	"bt_executor/test/rostest"
)

// plant returns a tree of about that many nodes. Each station has ten, with leaves from leaf.
func plant(nodes int, leaf func(station int) string) string {
	const stations, stationSize = 20, 10
	var xml strings.Builder
	xml.WriteString(`<root BTCPP_format="4"><BehaviorTree ID="Plant"><Parallel>`)
	for line := range nodes / (stations * stationSize) {
		fmt.Fprintf(&xml, `<Parallel name="line %d">`, line)
		for i := range stations {
			fmt.Fprintf(&xml, `<Repeat num_cycles="-1"><Sequence><Fallback><Fail/>%s</Fallback><IsTrue/><Timeout msec="5000">%[1]s</Timeout>
				<Inverter><Fail/></Inverter></Sequence></Repeat>`, leaf(line*stations+i))
		}
		xml.WriteString("</Parallel>")
	}
	return xml.String() + "</Parallel></BehaviorTree></root>"
}

func recordLog(t rostest.T, nodes, transitions int) string {
	tree, log := load(t, save(t, plant(nodes, func(int) string { return "<Succeed/>" }))), filepath.Join(t.TempDir(), "long.btlog")
	var failure error
	recorder := btlog.Record(tree, func() (btlog.Files, error) { return btlog.Create(log) }, func(err error) { failure = err })
	tree.Observe(func(*bt.Node, bt.Status, bt.Status) { transitions-- })
	for ; transitions > 0; time.Sleep(time.Millisecond) { // so that the disk keeps up
		tick(t, tree, 1+2000/nodes, func() {})
	}
	recorder.End(monitor.Ending{Status: "STOPPED"})
	<-recorder.Done()
	must(t, failure)
	return log
}

func millis(f func()) float64 {
	return best(func() cost {
		start := time.Now()
		f()
		return cost{wall: time.Since(start)}
	}).wall.Seconds() * 1e3
}

func replay(t rostest.T) {
	fmt.Print("\n### Replay, ms\n\n| Nodes | Transitions | `replay` summary | Load for the view | The tree at one moment | 30 rows of timeline |\n|--:|--:|--:|--:|--:|--:|\n")
	for _, size := range []struct{ nodes, transitions int }{{200, 1e6}, {10_000, 1e6}, {200, 1e7}} {
		file := recordLog(t, size.nodes, size.transitions)
		summary := millis(func() {
			if code := cli.Execute([]string{"replay", file}, io.Discard, os.Stderr); code != 0 {
				t.Fatalf("replay exited with %d", code)
			}
		})
		var log *btlog.Log
		loading := millis(func() {
			var err error
			log, err = btlog.ReadFile(file, history.Everything)
			must(t, err)
		})
		moment := millis(func() { log.States(log.Length() / 3) })
		rows := millis(func() {
			for uid := 1; uid <= 30; uid++ {
				log.Timeline(uid, history.Window{To: log.Length(), Columns: 1000}, log.Length())
			}
		})
		fmt.Printf("| %d | %d | %.0f | %.0f | %.2f | %.1f |\n", len(log.Outline.Nodes), log.Transitions(), summary, loading, moment, rows)
	}
}
