// Package nav2 is the behavior tree nodes of Nav2, as each distribution has them.
//
// The clients of actions and services are rows of clients.yaml, with hooks for
// what is more than a mapping of ports to fields. distros.go holds the
// differences between distributions.
//
// Nav2's trees rely on services, cancels and transforms being answered within
// one tick, so those nodes wait in theirs with [bt.Node.Await], which a stop ends
// at once.
package nav2

import (
	"slices"
	"sync"
	"time"

	"bt_executor/bt"
	"bt_executor/rosbridge/nodes"
	"bt_executor/rosbridge/tf"
)

// The keys, besides those of the goal, through which a navigator and its tree talk.
const (
	RecoveriesKey  = "number_recoveries"
	InitialPoseKey = "initial_pose_received"
)

// NavigatorKeys returns the keys that a navigator writes, unless it is told other names.
func NavigatorKeys() []string {
	return []string{"goal", "goals", "waypoint_statuses", RecoveriesKey, InitialPoseKey}
}

// library is what the Nav2 nodes of all trees share.
type library struct {
	env      *nodes.Env
	profile  Profile
	settings Settings

	odometry    func() (*Odometry, error)
	firstListen func() time.Time
	switchboard switchboard
}

// Register adds the nodes of the ROS node's distribution, which give way to a
// user's own of the same name. It opens no endpoint: a tree that is built does.
func Register(registry *bt.Registry, env *nodes.Env) error {
	settings, err := readSettings(env.Node.Params())
	if err != nil {
		return err
	}
	env.SetFrame(settings.GlobalFrame)
	lib := &library{env: env, profile: ProfileOf(env.Node.Types().Distro()), settings: settings}
	lib.firstListen = sync.OnceValue(env.Node.Steady().Now)
	lib.odometry = sync.OnceValues(func() (*Odometry, error) { return FollowOdometry(env.Node, settings) })
	clients, err := clientSpecs(lib)
	if err != nil {
		return err
	}
	for _, spec := range slices.Concat(
		clients, controlSpecs(), []*bt.Spec{pauseSpec(lib)}, decoratorSpecs(lib),
		conditionSpecs(), whereaboutsSpecs(lib), topicSpecs(lib), pathSpecs(lib), goalSpecs(lib),
	) {
		if lib.profile.hasNode(spec.ID) {
			registry.Bundle(lib.fit(spec))
		}
	}
	for row := range limited {
		if !lib.profile.hasNode(row) {
			registry.SetHint(row, lib.profile.hint(row))
		}
	}
	return nil
}

// fit gives a spec the ports of the distribution, and its message ports their types.
func (lib *library) fit(spec *bt.Spec) *bt.Spec {
	spec.Ports = slices.DeleteFunc(spec.Ports, func(p bt.Port) bool { return !lib.profile.hasPort(spec.ID, p.Name) })
	for i := range spec.Ports {
		port := &spec.Ports[i]
		if text, ok := lib.profile.portDefaults[port.Name]; ok {
			port.Default = text
		}
		if port.Type == nil {
			port.Type = lib.portType(port.Name)
		}
	}
	return spec
}

func (lib *library) transforms() (*tf.Buffer, error) {
	lib.firstListen()
	return lib.env.TF()
}

// discoveryLeft returns for how much longer a transform may be missing only because
// its publisher has not been discovered.
func (lib *library) discoveryLeft() time.Duration {
	return lib.env.Discovery - lib.env.Node.Steady().Now().Sub(lib.firstListen())
}
