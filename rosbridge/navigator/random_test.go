package navigator_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/geom"
)

func TestRandomOperatorIsNeverMisledOrLeftWithAMovingRobot(t *testing.T) {
	for seed := range uint64(40) {
		distro := msgs.Distros()[seed%uint64(len(msgs.Distros()))]
		t.Run(fmt.Sprint(distro, "/", seed), func(t *testing.T) {
			args := append(stockTrees(t, distro), "-p", fmt.Sprint("allow_navigator_preemption:=", seed%3 == 0))
			active(t, distro, args, func(r *rig) { r.operate(rand.New(rand.NewPCG(seed, 0))) })
		})
	}
}

func (r *rig) operate(random *rand.Rand) {
	open := map[*action.Goal]geom.PoseStamped{}
	var last *action.Goal
	pass := func(d time.Duration) {
		for end := time.Now().Add(d); ; r.Advance(min(50*time.Millisecond, time.Until(end))) {
			r.judge(open)
			if !time.Now().Before(end) {
				return
			}
		}
	}
	for range 12 {
		switch step := random.IntN(10); {
		case step < 6:
			to := at(float64(random.IntN(5)-2), float64(random.IntN(5)-2))
			last = r.send([]string{toPose, toPose, through}[random.IntN(3)], to)
			open[last] = to
		case step < 8 && last != nil:
			last.Cancel()
		case step == 8:
			r.robot.Block(random.IntN(4))
		default:
			require.True(r.t, r.change(deactivate) && r.change(activate))
		}
		pass(time.Duration(random.Int64N(int64([]time.Duration{1, 30 * time.Millisecond, 2 * time.Second}[random.IntN(3)]))))
	}
	r.until(func() bool {
		r.judge(open)
		return len(open) == 0
	})
	require.Empty(r.t, r.robot.State().Goals, r.logs())
}

// judge checks the robot against the goals that have just ended, and forgets those.
func (r *rig) judge(open map[*action.Goal]geom.PoseStamped) {
	r.Advance(0)
	motions := slices.DeleteFunc(r.robot.State().Goals, func(name string) bool { return name != "follow_path" && name != "spin" && name != "backup" })
	require.LessOrEqual(r.t, len(motions), 1, motions)
	for goal, to := range open {
		if outcome := goal.Outcome(); outcome != nil {
			delete(open, goal)
			if outcome.Kind == action.Succeeded && len(open) == 0 {
				require.Less(r.t, r.Position().Distance(to.Pose.Position), 0.3, r.logs())
			}
		}
	}
}
