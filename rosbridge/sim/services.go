package sim

import (
	"errors"

	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/geom"
)

const lethalCost = 254

// question holds the request fields of all the services.
type question struct {
	Path  geom.Path
	Poses []geom.PoseStamped
	Data  bool
}

// answer holds the response fields of all the services.
type answer struct {
	Success, IsValid   bool
	InvalidPoseIndices []int
	Costs              []float64
}

var services = []struct {
	name, serviceType string
	handle            func(*Robot, question, *answer) // nil only acknowledges
}{
	{"is_path_valid", "nav2_msgs/srv/IsPathValid", (*Robot).validatePath},
	{"local_costmap/clear_entirely_local_costmap", "nav2_msgs/srv/ClearEntireCostmap", (*Robot).clearLocal},
	{"local_costmap/clear_around_local_costmap", "nav2_msgs/srv/ClearCostmapAroundRobot", (*Robot).clearLocal},
	{"local_costmap/clear_except_local_costmap", "nav2_msgs/srv/ClearCostmapExceptRegion", (*Robot).clearLocal},
	{"global_costmap/clear_entirely_global_costmap", "nav2_msgs/srv/ClearEntireCostmap", nil},
	{"global_costmap/clear_around_global_costmap", "nav2_msgs/srv/ClearCostmapAroundRobot", nil},
	{"global_costmap/clear_except_global_costmap", "nav2_msgs/srv/ClearCostmapExceptRegion", nil},
	{"global_costmap/get_cost_global_costmap", "nav2_msgs/srv/GetCosts", (*Robot).costs},
	{"reinitialize_global_localization", "std_srvs/srv/Empty", nil},
	{"sim/block", "std_srvs/srv/SetBool", (*Robot).setBlocked},
}

func (r *Robot) serveServices() error {
	for _, s := range services {
		if _, err := r.sim.node.Types().Service(s.serviceType); errors.Is(err, msgs.ErrUnknownType) {
			continue // not in this distribution
		}
		err := r.sim.keep(rosbridge.Serve(r.sim.node, r.qualify(s.name), s.serviceType, func(request *msgs.Message) answer {
			r.sim.mu.Lock()
			defer r.sim.mu.Unlock()
			r.received(s.name, request)
			var q question
			a := answer{Success: request.To(&q) == nil}
			if s.handle != nil {
				s.handle(r, q, &a)
			}
			return a
		}))
		if err != nil {
			return err
		}
	}
	return nil
}

// validatePath tests the part of the path that lies ahead of the robot.
func (r *Robot) validatePath(q question, a *answer) {
	poses := q.Path.Poses
	for i := max(0, geom.Nearest(poses, r.pose.Position)); i < len(poses); i++ {
		if !r.sim.floor.free(poses[i].Pose.Position) {
			a.InvalidPoseIndices = append(a.InvalidPoseIndices, i)
		}
	}
	a.IsValid = len(poses) > 0 && len(a.InvalidPoseIndices) == 0
}

func (r *Robot) costs(q question, a *answer) {
	a.Costs = make([]float64, len(q.Poses))
	for i, p := range q.Poses {
		if !r.sim.floor.free(p.Pose.Position) {
			a.Costs[i] = lethalCost
		}
	}
}

func (r *Robot) clearLocal(question, *answer) { r.recovered() }

func (r *Robot) setBlocked(q question, _ *answer) {
	r.stuck = 0
	if q.Data {
		r.stuck = Forever
	}
}
