package bttest_test

import (
	"fmt"
	"log"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"bt_executor/bt"
	"bt_executor/bt/bttest"
)

// exampleT stands in for the *testing.T of a test.
type exampleT struct{}

func (exampleT) Helper()                           {}
func (exampleT) Cleanup(func())                    {}
func (exampleT) Fatalf(format string, args ...any) { log.Panicf(format, args...) }

func Example() {
	var t exampleT
	h := bttest.New(t, `
		<ReactiveSequence>
		  <BatteryOK/>
		  <Drive goal="{dock}"/>
		</ReactiveSequence>`,
		bttest.Condition("BatteryOK", "SSF"), bttest.Leaf("Drive", "R"))

	fmt.Println(h.Run(time.Minute))
	fmt.Println(h.Calls())
	// Output:
	// FAILURE
	// [BatteryOK.tick Drive.start BatteryOK.tick Drive.running BatteryOK.tick Drive.halted]
}

func TestRunStopsAtTheExactTime(t *testing.T) {
	h := bttest.New(t, `<Parallel success_count="1"><Drive/><Repeat num_cycles="-1"><AlwaysSuccess/></Repeat></Parallel>`,
		bttest.After("Drive", 1234*time.Millisecond, bt.Success))
	assert.Equal(t, bt.Running, h.Run(time.Second))
	assert.Equal(t, bt.Success, h.Run(time.Hour))
	assert.Equal(t, 1234*time.Millisecond, h.Tree.Now())
}

func TestAMistakeEndsTheTest(t *testing.T) {
	assert.Panics(t, func() { bttest.New(exampleT{}, `<A/>`, bttest.Leaf("A", "SXS")) })
}
