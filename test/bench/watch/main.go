// Watch times a tick that is recorded and viewed, beside BehaviorTree.CPP with its
// file logger if that is installed; then replay, and the view in Chromium.
package main

import (
	"fmt"

	"bt_executor/test/rostest"
)

func main() {
	for _, part := range []func(rostest.T){ticks, replay, view} {
		if err := rostest.Run(part); err != nil {
			fmt.Printf("Not measured: %v\n", err)
		}
	}
}

func must(t rostest.T, err error) {
	if err != nil {
		t.Fatalf("%v", err)
	}
}
