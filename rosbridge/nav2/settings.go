package nav2

import (
	"errors"
	"time"

	"bt_executor/bt/clock"
	"bt_executor/rosbridge/param"
)

// Settings are the parameters of bt_navigator that its nodes read.
type Settings struct {
	GlobalFrame, RobotBaseFrame string
	// TransformTolerance is how long to wait for a transform.
	TransformTolerance time.Duration
	OdomTopic          string
	// FilterDuration is the time over which speed is averaged.
	FilterDuration                      time.Duration
	GoalReachedTolerance                float64
	GoalUpdaterTopic, GoalsUpdaterTopic string
}

// DeclareSettings makes the settings parameters that `ros2 param` shows, and
// returns their values.
func DeclareSettings(store *param.Store) Settings {
	return settingsFrom(
		func(s param.Spec[string]) string { return param.Declare(store, s).Get() },
		func(s param.Spec[float64]) float64 { return param.Declare(store, s).Get() })
}

// readSettings takes the settings from a node that need not have declared them.
func readSettings(store *param.Store) (Settings, error) {
	var errs []error
	return settingsFrom(getter[string](store, &errs), getter[float64](store, &errs)), errors.Join(errs...)
}

func getter[T param.Native](store *param.Store, errs *[]error) func(param.Spec[T]) T {
	return func(s param.Spec[T]) T {
		x, err := param.Get(store, s.Name, s.Default)
		*errs = append(*errs, err)
		return x
	}
}

func settingsFrom(getText func(param.Spec[string]) string, getNumber func(param.Spec[float64]) float64) Settings {
	text := func(name, fallback, doc string) string {
		return getText(param.Spec[string]{Name: name, Default: fallback, Doc: doc, ReadOnly: true})
	}
	number := func(name string, fallback float64, doc string) float64 {
		return getNumber(param.Spec[float64]{Name: name, Default: fallback, Doc: doc, ReadOnly: true})
	}
	return Settings{
		GlobalFrame:          text("global_frame", "map", "The frame in which the robot navigates."),
		RobotBaseFrame:       text("robot_base_frame", "base_link", "The frame of the robot."),
		TransformTolerance:   clock.Seconds(number("transform_tolerance", 0.1, "How many seconds to wait for a transform.")),
		OdomTopic:            text("odom_topic", "odom", "Where the robot's speed is read."),
		FilterDuration:       clock.Seconds(number("filter_duration", 0.3, "The seconds over which speed is averaged.")),
		GoalReachedTolerance: number("goal_reached_tol", 0.25, "How near GoalReached needs the goal to be, in metres."),
		GoalUpdaterTopic:     text("goal_updater_topic", "goal_update", "Where GoalUpdater takes a newer goal from."),
		GoalsUpdaterTopic:    text("goals_updater_topic", "goals_update", "Where GoalUpdater takes newer goals from."),
	}
}
