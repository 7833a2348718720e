package cli

import (
	"errors"
	"fmt"
	"runtime/debug"
	"syscall"

	"bt_executor/bt/model"
	"bt_executor/internal/printable"
)

// exitCode is the error of a command that has already said why it ends.
// Any other error is printed, and exits with exitUsage.
type exitCode int

const (
	exitFailure exitCode = 1 // the tree ended in FAILURE
	exitUsage   exitCode = 2 // bad usage or a bad file
	exitError   exitCode = 3 // an error, or a stop that was never confirmed
)

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

func exitSignal(sig syscall.Signal) exitCode { return exitCode(128 + sig) }

// survive turns a panic into exitError. The command's deferred calls have stopped its goals by then.
func (a *app) survive(command func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			fmt.Fprintf(a.stderr, "panic: %v\n%s", value, debug.Stack())
			err = exitError
		}
	}()
	return command()
}

// finish reports a command's error and returns the process's exit code.
func (a *app) finish(err error) int {
	var code exitCode
	if err != nil && !errors.As(err, &code) {
		code = exitUsage
		prefix := "bt_executor: "
		if errors.As(err, new(model.Problems)) {
			prefix = "" // each line starts with its place
		}
		fmt.Fprintln(a.stderr, prefix+printable.Lines(err.Error()))
	}
	if a.flush != nil {
		a.flush()
	}
	return int(code)
}
