// Package navigator stands in for Nav2's bt_navigator: a lifecycle node that
// runs a behavior tree for each NavigateToPose or NavigateThroughPoses goal.
//
// One goroutine takes the goals in turn (dispatch.go). A goal's tree runs as a
// mission, and a later goal for the same tree takes that mission over (trip.go).
package navigator

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"bt_executor/bt/clock"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/lifecycle"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/nav2"
	"bt_executor/rosbridge/nodes"
	"bt_executor/rosbridge/tf"
	"bt_executor/rosbridge/transport"
)

// Name is the node name under which Nav2's lifecycle manager and parameter files know it.
const Name = "bt_navigator"

// Navigator is the node. It starts unconfigured, unless autostart_node is set.
type Navigator struct {
	env     *nodes.Env
	runner  *mission.Runner
	node    *rosbridge.Node
	log     *zap.Logger
	profile nav2.Profile
	params  parameters
	machine *lifecycle.Machine

	// These last from configure to cleanup.
	actions    []*navigation
	transforms *tf.Buffer
	odometry   *nav2.Odometry
	treeLog    *rosbridge.Publisher[treeLog]
	bond       *bond
	endpoints  []io.Closer

	mu         sync.Mutex
	dispatcher *dispatcher // nil unless active
}

// New starts a navigator on the ROS node of env. runner must know Nav2's nodes.
func New(env *nodes.Env, runner *mission.Runner) (*Navigator, error) {
	node := env.Node
	n := &Navigator{env: env, runner: runner, node: node, log: node.Log(), profile: nav2.ProfileOf(node.Types().Distro())}
	n.params = declareParameters(node.Params(), n.profile)
	err := node.Params().Err()
	if err != nil {
		return nil, err
	}
	node.WarnOfUnusedArguments()
	n.machine, err = lifecycle.Serve(node, lifecycle.Hooks{
		Configure: n.configure, Activate: n.activate, Deactivate: n.deactivate, Cleanup: n.cleanup,
	})
	if err == nil && n.params.autostart.Get() {
		err = n.machine.Start()
	}
	return n, err
}

// Close aborts any goal, waits a bounded time for the robot to stop, and ends the bond.
func (n *Navigator) Close() { n.machine.Shutdown() }

func (n *Navigator) configure() error {
	err := n.open()
	if err != nil {
		n.cleanup()
	}
	return err
}

func (n *Navigator) open() (err error) {
	if n.actions, err = n.params.navigations(); err != nil {
		return err
	}
	if n.transforms, err = n.env.TF(); err != nil {
		return err
	}
	if n.odometry, err = nav2.FollowOdometry(n.node, n.params.settings); err != nil {
		return err
	}
	n.endpoints = append(n.endpoints, n.odometry)
	n.treeLog, err = rosbridge.NewPublisher[treeLog](n.node, "behavior_tree_log", "nav2_msgs/msg/BehaviorTreeLog", transport.QoS{Depth: 10})
	if err != nil {
		return err
	}
	n.endpoints = append(n.endpoints, n.treeLog)
	if n.bond, err = newBond(n.node); err != nil {
		return err
	}
	n.endpoints = append(n.endpoints, n.bond.publisher)
	for _, nav := range n.actions {
		if err := n.serve(nav); err != nil {
			return err
		}
	}
	return nil
}

func (n *Navigator) serve(nav *navigation) error {
	var err error
	if nav.types, err = n.node.Types().Action(nav.actionType); err != nil {
		return err
	}
	cancel := func(goal *action.ServerGoal) {
		if d := n.active(); d != nil {
			d.cancel(goal)
		}
	}
	server, err := action.NewServer(n.node, action.ServerConfig{
		Name: nav.name, Type: nav.actionType, Retention: clock.Seconds(n.params.resultTimeout.Get()),
		Accept: func(goal *msgs.Message) bool {
			d := n.active()
			return d != nil && d.accepts(nav, goal)
		},
		Execute: func(goal *action.ServerGoal) {
			if d := n.active(); d == nil || !d.submit(nav, goal) {
				goal.Abort(result{ErrorMsg: errDeactivated.Error()})
			}
		},
		// The robot is told to stop before the client is told that it will.
		AcceptCancel: func(goal *action.ServerGoal) bool {
			cancel(goal)
			runtime.Gosched()
			return true
		},
		Cancel: cancel, // for a request that overtook Execute
	})
	if err != nil {
		return err
	}
	n.endpoints = append(n.endpoints, server)
	if nav.several {
		return nil
	}
	return n.relayGoalPoses(server)
}

// relayGoalPoses turns each message on goal_pose into a goal of the node's own
// action, so that it has a status and feedback and can be cancelled like any other.
func (n *Navigator) relayGoalPoses(server *action.Server) error {
	type sendGoal struct {
		GoalID struct{ UUID uuid.UUID }
		Goal   struct{ Pose *msgs.Message }
	}
	type answer struct{ Accepted bool }
	self, err := rosbridge.NewClient[sendGoal, answer](n.node, server.Name()+"/_action/send_goal", server.Type().SendGoal.Name)
	if err != nil {
		return err
	}
	n.endpoints = append(n.endpoints, self)
	poses, err := rosbridge.Subscribe(n.node, "goal_pose", "geometry_msgs/msg/PoseStamped", transport.QoS{Depth: 10}, func(pose *msgs.Message) {
		var request sendGoal
		request.GoalID.UUID, request.Goal.Pose = uuid.New(), pose
		_, err := self.Call(request, func(a answer, _ error) {
			if !a.Accepted {
				n.log.Warn("a goal from goal_pose was rejected")
			}
		})
		if err != nil {
			n.log.Error("cannot pass on a goal from goal_pose", zap.Error(err))
		}
	})
	if err == nil {
		n.endpoints = append(n.endpoints, poses)
	}
	return err
}

func (n *Navigator) active() *dispatcher {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.dispatcher
}

// activate checks the default trees. It waits for no server, nor for the clients
// of any to be opened, which the dispatcher does before its first goal.
func (n *Navigator) activate() error {
	checker := *n.runner
	checker.Options.Choose = withoutClients
	if err := n.tryDefaultTrees(&checker); err != nil {
		return err
	}
	n.mu.Lock()
	n.dispatcher = startDispatcher(n)
	n.mu.Unlock()
	n.bond.begin(clock.Seconds(n.params.heartbeatPeriod.Get()))
	return nil
}

var errDeactivated = errors.New("the navigator was deactivated")

func (n *Navigator) deactivate() {
	n.mu.Lock()
	d := n.dispatcher
	n.dispatcher = nil
	n.mu.Unlock()
	d.stop(errDeactivated)
	<-d.done
	n.bond.end()
}

func (n *Navigator) cleanup() {
	for _, endpoint := range slices.Backward(n.endpoints) {
		if err := endpoint.Close(); err != nil {
			n.log.Warn("cannot close an endpoint", zap.Error(err))
		}
	}
	n.endpoints = nil
}
