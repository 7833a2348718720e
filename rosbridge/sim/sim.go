// Package sim is a fleet of simulated robots on one small map. Each serves
// Nav2's actions and services in its own namespace and publishes odometry,
// transforms and its battery, on whatever transport the node it is given has.
//
// The robots are points that follow their paths exactly and pass through one
// another: the simulator is for trying a tree's logic, not a controller.
package sim

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"bt_executor/bt/clock"
	"bt_executor/internal/spell"
	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/geom"
)

// period is the time between two steps of the world.
const period = 50 * time.Millisecond

// DefaultRobots returns the namespaces of the fleet that is simulated unless another is named.
func DefaultRobots() []string { return []string{"r1", "r2", "r3"} }

// Options are a simulator's settings. All are optional.
type Options struct {
	// Robots are the namespaces of the fleet; nil is [DefaultRobots]. One more
	// robot, named "", always stands at the origin in the node's own namespace.
	Robots []string
	// Blocked names robots that are stuck from the start.
	Blocked []string
	// NoNavigator leaves navigate_to_pose and navigate_through_poses to another node.
	NoNavigator bool
	// Received is told of every goal and request, with the robot's name and the
	// server's name within it. It must not call the simulator.
	Received func(robot, server string, request *msgs.Message)
}

// Sim is a running simulator. It is safe for concurrent use.
type Sim struct {
	node    *rosbridge.Node
	options Options
	servers []io.Closer

	mu      sync.Mutex
	floor   Floor
	robots  []*Robot
	timer   clock.Timer // nil once closed
	stepped time.Time
}

// Start puts the robots on the node's graph. They move in the node's ROS time.
func Start(node *rosbridge.Node, options Options) (*Sim, error) {
	if options.Robots == nil {
		options.Robots = DefaultRobots()
	}
	s := &Sim{node: node, options: options, floor: Warehouse(), stepped: node.TreeClock().Now()}
	if err := s.populate(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timer = node.TreeClock().AfterFunc(0, s.step)
	return s, nil
}

func (s *Sim) populate() error {
	for _, name := range append([]string{""}, s.options.Robots...) {
		if s.Robot(name) != nil {
			return fmt.Errorf("the simulated robot %q is named twice", name)
		}
		start := berth(len(s.robots))
		s.robots = append(s.robots, &Robot{sim: s, name: strings.Trim(name, "/"), pose: start, battery: battery{dock: start.Position}})
	}
	for _, name := range s.options.Blocked {
		r := s.Robot(name)
		if r == nil {
			return fmt.Errorf("there is no simulated robot %q%s", name, spell.Suffix(name, s.options.Robots))
		}
		r.Block(Forever)
	}
	for _, r := range s.robots {
		if err := errors.Join(r.serveActions(), r.serveServices(), r.advertise()); err != nil {
			return err
		}
	}
	return nil
}

// berth returns where the i-th robot starts: in columns of five, from the origin to the south-west.
func berth(i int) geom.Pose { return geom.Planar(-0.4*float64(i/5%24), -float64(i%5), 0) }

// Robot returns the robot of that name, or nil.
func (s *Sim) Robot(name string) *Robot {
	for _, r := range s.robots {
		if r.name == strings.Trim(name, "/") {
			return r
		}
	}
	return nil
}

// Robots returns the whole fleet.
func (s *Sim) Robots() []*Robot { return slices.Clone(s.robots) }

// Floor returns the map as it stands.
func (s *Sim) Floor() Floor {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.floor
}

// AddWall puts an obstacle on the map. Paths through it become invalid.
func (s *Sim) AddWall(wall Box) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.floor.Walls = append(slices.Clip(s.floor.Walls), wall)
}

// Close aborts the running goals and takes the robots off the graph.
func (s *Sim) Close() error {
	s.mu.Lock()
	if s.timer != nil {
		s.timer.Stop()
	}
	servers := s.servers
	s.timer, s.servers = nil, nil
	s.mu.Unlock()
	var err error
	for _, server := range servers {
		err = errors.Join(err, server.Close())
	}
	return err
}

// keep arranges for an endpoint that was opened without error to be closed with the simulator.
func (s *Sim) keep(endpoint io.Closer, err error) error {
	if err == nil {
		s.servers = append(s.servers, endpoint)
	}
	return err
}

func (s *Sim) step() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer == nil {
		return
	}
	now := s.node.TreeClock().Now()
	for _, r := range s.robots {
		r.step(now.Sub(s.stepped).Seconds())
	}
	s.stepped = now
	s.timer.Reset(period)
}
