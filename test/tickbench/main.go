// Tickbench prints, as JSON, what it costs to load and to tick a tree:
//
//	tickbench TREE.xml [ROUNDS]
//
// The tree may use the leaves of package workload.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"

	"bt_executor/test/workload"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "tickbench:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	rounds := 7
	if len(args) == 2 {
		rounds, _ = strconv.Atoi(args[1])
	}
	if len(args) < 1 || len(args) > 2 || rounds < 1 {
		return errors.New("usage: tickbench TREE.xml [ROUNDS]")
	}
	result, err := workload.Measure(args[0], rounds)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}
