// Command own_nodes is all of bt_executor, with one node of its own.
package main

import (
	"context"
	"os"

	"bt_executor/bt"
	"bt_executor/rosbridge/cli"
)

type report struct {
	File string `port:"file,required" doc:"Where to write."`
	Text string `port:"text" default:"done" doc:"What to write."`
}

// save may block: it runs beside the tree, and a halt cancels its context.
func save(_ context.Context, r report) (struct{}, error) {
	return struct{}{}, os.WriteFile(r.File, []byte(r.Text), 0o644)
}

func main() {
	cli.Main(cli.Nodes(bt.AsyncAction("SaveReport", "Writes text to a file.", save)))
}
