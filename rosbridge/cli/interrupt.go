package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"

	"bt_executor/rosbridge/roslog"
)

// interruption is why the process has to stop.
type interruption struct{ signal syscall.Signal }

func (i interruption) Error() string {
	if i.signal == syscall.SIGPIPE {
		return "the output pipe was closed"
	}
	return "interrupted by " + unix.SignalName(i.signal)
}

// catchInterruptions returns a context that SIGINT, SIGTERM, SIGHUP or a closed
// output pipe cancels, with an [interruption] as its cause. From now on none of
// them kills the process, not even a second one, since `ros2 launch` repeats the
// terminal's; and writing to a.stdout or a.stderr never blocks.
func (a *app) catchInterruptions() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	followLauncher()
	// Sockets raise SIGPIPE too, so it is the failed write that counts.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	failed := func(err error) {
		if errors.Is(err, syscall.EPIPE) {
			cancel(interruption{syscall.SIGPIPE})
		}
	}
	go func() { cancel(interruption{(<-signals).(syscall.Signal)}) }()

	a.queueOutput(failed)
	return ctx
}

func (a *app) queueOutput(failed func(error)) {
	fd, outIsTerminal := terminal(a.stdout)
	_, errIsTerminal := terminal(a.stderr)
	stdout, stderr := roslog.NewWriter(a.stdout, failed), roslog.NewWriter(a.stderr, failed)
	a.stdout, a.stderr = stdout, stderr
	a.flush = func() {
		stderr.Flush()
		stdout.Flush()
	}
	if outIsTerminal {
		a.screen = newScreen(fd, stdout)
		if errIsTerminal {
			a.stderr = a.screen
		}
	}
}
