package mission

import (
	"time"

	"bt_executor/bt"
	"bt_executor/bt/clock"
	"bt_executor/internal/homedir"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/param"
)

// DeclareTickPeriod declares tick_frequency. The function gives its present value as a period.
func DeclareTickPeriod(params *param.Store) func() time.Duration {
	frequency := param.Declare(params, param.Spec[float64]{
		Name: "tick_frequency", Default: 1 / bt.DefaultPeriod.Seconds(), Min: 0.1, Max: 10_000,
		Doc: "Ticks a second. Results, deadlines and stops cause a tick at once, whatever this is.",
	})
	return func() time.Duration { return clock.Seconds(1 / frequency.Get()) }
}

// DeclareGoalOptions declares the parameters that govern goals, and returns their values.
func DeclareGoalOptions(params *param.Store) action.Options {
	timeout := func(name, doc string, fallback time.Duration) time.Duration {
		return clock.Seconds(param.Declare(params, param.Spec[float64]{
			Name: name, Doc: doc, Default: fallback.Seconds(), Min: 0.01, Max: 3600, ReadOnly: true,
		}).Get())
	}
	options := action.Options{
		ServerWait:  timeout("server_wait_timeout", "Seconds that a server, a topic's peer or a transform may take to appear.", action.DefaultServerWait),
		AckTimeout:  timeout("goal_ack_timeout", "Seconds that a server may take to accept or reject a goal.", action.DefaultAckTimeout),
		StopTimeout: timeout("stop_timeout", "Seconds that a cancelled goal may take to end before its stop is reported as unconfirmed.", action.DefaultStopTimeout),
	}
	options.JournalDir = homedir.Expand(param.Declare(params, param.Spec[string]{
		Name: "goal_journal", Default: action.DefaultJournalDir(), ReadOnly: true,
		Doc: "The folder in which live goals are noted, so that a restart after a crash can cancel them. Empty keeps no journal.",
	}).Get())
	return options
}
