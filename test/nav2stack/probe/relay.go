package probe

import (
	"fmt"
	"time"

	"go.uber.org/zap"

	"bt_executor/msgs"
	"bt_executor/rosbridge"
)

// Relay is a service that the probe offers in its server's place.
type Relay struct {
	Event, Service, Type string
}

// Behind returns the name to which the real server must be remapped.
func (r Relay) Behind() string { return "/relayed/" + r.Event }

// Relayed lists the requests that the probe notes. The event of a goal is named
// after its action, and that of a cancel has "cancel_" before it.
func Relayed() []Relay {
	var relays []Relay
	for name, actionType := range map[string]string{
		"compute_path_to_pose": "ComputePathToPose", "compute_path_through_poses": "ComputePathThroughPoses",
		"follow_path": "FollowPath", "spin": "Spin", "wait": "Wait", "backup": "BackUp",
	} {
		relays = append(relays,
			Relay{name, "/" + name + "/_action/send_goal", "nav2_msgs/action/" + actionType + "_SendGoal"},
			Relay{"cancel_" + name, "/" + name + "/_action/cancel_goal", "action_msgs/srv/CancelGoal"})
	}
	for _, name := range []string{"local_costmap", "global_costmap"} {
		relays = append(relays, Relay{"clear_" + name, fmt.Sprintf("/%s/clear_entirely_%[1]s", name), "nav2_msgs/srv/ClearEntireCostmap"})
	}
	return relays
}

// Relay starts offering the services of Relayed.
func (p *Probe) Relay(None, *None) error {
	for _, r := range Relayed() {
		server, err := rosbridge.NewClient[*msgs.Message, *msgs.Message](p.node, r.Behind(), r.Type)
		if err != nil {
			return err
		}
		_, err = rosbridge.ServeDeferred(p.node, r.Service, r.Type, func(request *msgs.Message, reply func(*msgs.Message)) {
			at := time.Now()
			_, err := server.Call(request, func(response *msgs.Message, _ error) { reply(response) })
			if err != nil {
				p.node.Log().Error("cannot relay to "+r.Service, zap.Error(err))
			}
			p.note(at, r.Event, describe(request))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
