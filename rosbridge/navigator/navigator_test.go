package navigator_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/bt/bttest"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/action/actiontest"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/transport"
)

type beat struct {
	ID, InstanceID string
	Active         bool
}

func TestLifecycleAndBond(t *testing.T) {
	unconfigured(t, msgs.Jazzy, plainTrees(t), func(r *rig) {
		beats := record[beat](r, "bond", "bond/msg/Status")
		var instances []string
		for range 2 {
			require.True(r.t, r.change(configure))
			r.Advance(200 * time.Millisecond)
			assert.Equal(r.t, action.Rejected, r.wait(r.send(toPose, at(0, 9))).Kind)
			before := len(beats())

			require.True(r.t, r.change(activate))
			goal := r.send(toPose, at(0, 9))
			r.Advance(time.Second)
			assert.InDelta(r.t, 11, len(beats())-before, 1)
			instance := beats()[before].InstanceID
			assert.Equal(r.t, beat{"bt_navigator", instance, true}, beats()[before])

			require.True(r.t, r.change(deactivate))
			assert.Empty(r.t, r.robot.State().Goals)
			end := r.wait(goal)
			assert.Equal(r.t, action.Aborted, end.Kind)
			assert.Contains(r.t, end.ErrorMsg, "deactivated")
			r.Advance(time.Second)
			assert.Equal(r.t, beat{"bt_navigator", instance, false}, beats()[len(beats())-1])
			require.True(r.t, r.change(cleanup))
			instances = append(instances, instance)
		}
		assert.NotEqual(r.t, instances[0], instances[1])
	})
}

func TestStartsItselfWithNoBondAndNoServer(t *testing.T) {
	late := file(t, `<Spin server_name="late"/>`)
	args := append(defaults(late, late), "-p", "autostart_node:=true", "-p", "bond_heartbeat_period:=0.0")
	unconfigured(t, msgs.Jazzy, args, func(r *rig) {
		beats := record[beat](r, "bond", "bond/msg/Status")
		goal := r.send(toPose, at(0, 0))
		r.Advance(2 * time.Second)
		actiontest.NewRobot(r.t, r.Graph, "late", actiontest.Behavior{Type: "nav2_msgs/action/Spin", Execute: func(g *action.ServerGoal) { g.Succeed(nil) }})
		assert.Equal(r.t, action.Succeeded, r.wait(goal).Kind)
		assert.Empty(r.t, beats())
	})
}

func TestGoalPoseIsAGoalOfTheAction(t *testing.T) {
	active(t, msgs.Humble, plainTrees(t), func(r *rig) {
		status := record[struct {
			StatusList []struct{ Status action.Status }
		}](r, toPose+"/_action/status", "action_msgs/msg/GoalStatusArray")
		rviz, err := rosbridge.NewPublisher[geom.PoseStamped](r.Node("rviz"), "goal_pose", "geometry_msgs/msg/PoseStamped", transport.QoS{})
		require.NoError(r.t, err)
		require.NoError(r.t, rviz.Publish(at(1, 2)))
		r.Advance(5 * time.Second)
		assert.Equal(r.t, at(1, 2).Pose.Position, r.Position())
		assert.Equal(r.t, action.StatusSucceeded, status()[len(status())-1].StatusList[0].Status)
	})
}

func TestTreeLogEndsWithTheGoal(t *testing.T) {
	type change struct {
		NodeName, PreviousStatus, CurrentStatus string
		UID                                     int
	}
	active(t, msgs.Jazzy, plainTrees(t), func(r *rig) {
		logs := record[struct{ EventLog []change }](r, "behavior_tree_log", "nav2_msgs/msg/BehaviorTreeLog")
		r.wait(r.send(through, at(0, 1)))
		var changes []change
		for _, log := range logs() {
			changes = append(changes, log.EventLog...)
		}
		assert.Equal(r.t, []change{{"Wait", "IDLE", "RUNNING", 1}, {"Wait", "RUNNING", "SUCCESS", 1}, {"Wait", "SUCCESS", "IDLE", 1}}, changes)
	})
}

func TestGoalsThatCannotRunLeaveTheRunningOneAlone(t *testing.T) {
	for _, distro := range msgs.Distros() {
		other := file(t, "<AlwaysSuccess/>")
		active(t, distro, plainTrees(t), func(r *rig) {
			refused := map[bool]action.Kind{false: action.Aborted, true: action.Rejected}[distro == msgs.Lyrical]
			goal := r.send(toPose, at(0, 4))
			assert.Equal(r.t, refused, r.wait(r.send(through, at(1, 1))).Kind, "the other action")
			assert.Equal(r.t, action.Aborted, r.wait(r.sendWith(toPose, other, at(1, 1))).Kind, "another tree")
			if distro > msgs.Humble {
				lost := at(1, 1)
				lost.Header.FrameID = "moon"
				end := r.wait(r.send(toPose, lost))
				assert.Equal(r.t, refused, end.Kind, "an unknown frame")
				assert.Equal(r.t, map[msgs.Distro]int{msgs.Kilted: 9002}[distro], end.ErrorCode)
			}
			r.arrives(goal, at(0, 4))

			assert.Equal(r.t, action.Succeeded, r.wait(r.sendWith(toPose, other, at(1, 1))).Kind)
			end := r.wait(r.sendWith(toPose, "absent.xml", at(1, 1)))
			assert.Equal(r.t, action.Aborted, end.Kind)
			assert.Equal(r.t, map[bool]int{true: 9001}[distro >= msgs.Kilted], end.ErrorCode)
			r.arrives(r.send(toPose, at(0, 1)), at(0, 1))
		})
	}
}

func TestOneActionTakesOverFromTheOtherIfAllowed(t *testing.T) {
	active(t, msgs.Lyrical, append(plainTrees(t), "-p", "allow_navigator_preemption:=true"), func(r *rig) {
		first := r.send(toPose, at(0, 9))
		r.Advance(time.Second)
		second := r.send(through, at(1, 1))
		assert.Equal(r.t, action.Aborted, r.wait(first).Kind)
		assert.Equal(r.t, action.Succeeded, r.wait(second).Kind)
	})
}

func TestGoalIsMovedToTheGlobalFrame(t *testing.T) {
	active(t, msgs.Jazzy, plainTrees(t), func(r *rig) {
		r.arrives(r.send(toPose, at(0, 1)), at(0, 1))
		r.Advance(200 * time.Millisecond)
		ahead := at(3, 0)
		ahead.Header.FrameID = "base_link"
		r.arrives(r.send(toPose, ahead), at(3, 1))
	})
}

func TestABurstOfGoalsEndsEachAndRunsTheLast(t *testing.T) {
	active(t, msgs.Kilted, plainTrees(t), func(r *rig) {
		var goals []*action.Goal
		for i := range 40 {
			goals = append(goals, r.send(toPose, at(0, float64(i)/10)))
			if i%7 == 3 {
				goals[i].Cancel()
			}
			r.Advance(time.Duration(i%3) * 20 * time.Millisecond)
		}
		r.arrives(goals[39], at(0, 3.9))
		assert.False(r.t, slices.ContainsFunc(goals, func(g *action.Goal) bool { return g.Outcome() == nil }))
		assert.Empty(r.t, r.robot.State().Goals)
	})
}

func TestAStopThatIsNotConfirmedAbortsTheGoal(t *testing.T) {
	deaf := file(t, `<Spin server_name="deaf"/>`)
	active(t, msgs.Jazzy, defaults(deaf, deaf), func(r *rig) {
		actiontest.NewRobot(r.t, r.Graph, "deaf", actiontest.Behavior{Type: "nav2_msgs/action/Spin", RefuseCancel: true})
		goal := r.send(toPose, at(0, 1))
		r.Advance(time.Second)
		goal.Cancel()
		end := r.wait(goal)
		assert.Equal(r.t, action.Aborted, end.Kind)
		assert.Contains(r.t, end.ErrorMsg, "/deaf")
	})
}

func TestATreeIsReadAgainOnlyIfAsked(t *testing.T) {
	for reload, want := range map[bool]action.Kind{false: action.Succeeded, true: action.Aborted} {
		tree := file(t, "<AlwaysSuccess/>")
		active(t, msgs.Humble, append(defaults(tree, tree), "-p", fmt.Sprint("always_reload_bt_xml:=", reload)), func(r *rig) {
			require.NoError(r.t, os.WriteFile(tree, []byte(bttest.Document("<AlwaysFailure/>")), 0o644))
			assert.Equal(r.t, want, r.wait(r.send(toPose, at(0, 0))).Kind)
		})
	}
}

func TestTreesAreFoundByID(t *testing.T) {
	folder := t.TempDir()
	for id, root := range map[string]string{"Outer": `<SubTree ID="Inner"/>`, "Inner": `<GoalReached goal="{@goal}"/>`} {
		xml := fmt.Sprintf(`<root BTCPP_format="4"><BehaviorTree ID="%s">%s</BehaviorTree></root>`, id, root)
		require.NoError(t, os.WriteFile(filepath.Join(folder, id+".xml"), []byte(xml), 0o644))
	}
	args := append(defaults("Outer", filepath.Join(folder, "Outer.xml")), "-p", "bt_search_directories:=["+folder+"]")
	active(t, msgs.Lyrical, args, func(r *rig) {
		assert.Equal(r.t, action.Succeeded, r.wait(r.send(toPose, at(0, 0))).Kind)
		assert.Equal(r.t, action.Aborted, r.wait(r.sendWith(toPose, "Inner", at(0, 5))).Kind)
	})
}

func TestWhatCannotBeLoadedIsNamed(t *testing.T) {
	tree := file(t, `<Sequence><OpenGripper width="0.1"/></Sequence>`)
	unconfigured(t, msgs.Jazzy, append(defaults(tree, tree), "-p", "plugin_lib_names:=[nav2_spin_action_bt_node, my_gripper_bt_node]"), func(r *rig) {
		require.True(r.t, r.change(configure))
		assert.False(r.t, r.change(activate))
		for _, part := range []string{"tree.xml:1:", "(my_gripper_bt_node)", "manifests", "OpenGripper: {action:", "{width: goal.width}"} {
			assert.Contains(r.t, r.logs(), part)
		}
	})
	for xml, complaint := range map[string]string{`<ClearEntireCostmap/>`: "service_name", `<Spin spin_dist="far"/>`: "spin_dist"} {
		unconfigured(t, msgs.Jazzy, defaults(file(t, plain), file(t, xml)), func(r *rig) {
			assert.True(r.t, r.change(configure) && !r.change(activate))
			assert.Contains(r.t, r.logs(), complaint)
		})
	}
	unconfigured(t, msgs.Jazzy, []string{"-p", "navigators:=[cover]", "-p", "cover.plugin:=acme::Coverage"}, func(r *rig) {
		assert.False(r.t, r.change(configure))
		assert.Contains(r.t, r.logs(), "acme::Coverage")
	})
}

func TestStockParametersAreAllKnown(t *testing.T) {
	for _, distro := range msgs.Distros() {
		unconfigured(t, distro, []string{"--params-file", filepath.Join("testdata", distro.String()+".yaml")}, func(r *rig) {
			assert.True(r.t, r.change(configure))
			assert.Empty(r.t, r.logs())
		})
	}
	unconfigured(t, msgs.Jazzy, []string{"-p", "bt_loop_duraton:=5"}, func(r *rig) { assert.Contains(r.t, r.logs(), `"bt_loop_duration"`) })
}
