// Package watch connects a node's missions to the web view, to Groot2 and to
// .btlog files. All are off unless asked for, and none that fails stops a mission.
package watch

import (
	"cmp"
	"errors"
	"sync"
	"syscall"

	"go.uber.org/zap"

	"bt_executor/bt/clock"
	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/btlog"
	"bt_executor/bt/monitor/groot2"
	"bt_executor/bt/monitor/web"
	"bt_executor/rosbridge/mission"
	"bt_executor/rosbridge/param"
	"bt_executor/rosbridge/sim"
)

// Options add to the node's parameters. All are optional.
type Options struct {
	// View and Groot2 turn those servers on, whatever the parameters say.
	View, Groot2 *monitor.Address
	// Robots are shown on their map in the view.
	Robots *sim.Sim
	// Navigator adds bt_navigator's own parameters for Groot2.
	Navigator bool
}

// Watch is the servers and recordings of one process.
type Watch struct {
	runner    *mission.Runner
	log       *zap.Logger
	recordDir param.Param[string]
	view      *web.Server
	groot     *groot2.Server

	mu         sync.Mutex
	recordings map[*btlog.Recorder]bool
}

// Start declares the parameters, opens the ports that are asked for, and has the
// runner's missions watched. Call it before the runner is used.
func Start(runner *mission.Runner, options Options) *Watch {
	store := runner.Node().Params()
	w := &Watch{runner: runner, log: runner.Node().Log(), recordDir: declareRecordDir(store), recordings: map[*btlog.Recorder]bool{}}
	runner.Watchers = append(runner.Watchers, w.recordInDir)
	if address := cmp.Or(options.View, declareView(store)); address != nil {
		w.serveView(*address, options.Robots)
	}
	if address := cmp.Or(options.Groot2, declareGroot2(store, options.Navigator)); address != nil {
		w.serveGroot2(*address)
	}
	return w
}

// ListenView starts the view. If its usual port is taken, as by another executor,
// it takes any that is free.
func ListenView(address monitor.Address, floor func() web.Floor) (*web.Server, error) {
	view, err := web.Listen(address, floor)
	if errors.Is(err, syscall.EADDRINUSE) && address == monitor.Loopback(web.DefaultPort) {
		return web.Listen(monitor.Loopback(0), floor)
	}
	return view, err
}

func (w *Watch) serveView(address monitor.Address, robots *sim.Sim) {
	var floor func() web.Floor
	if robots != nil {
		floor = func() web.Floor { return floorOf(robots) }
	}
	var err error
	if w.view, err = ListenView(address, floor); err != nil {
		w.log.Error("going on without the view: " + err.Error())
		return
	}
	w.log.Info("the view is at " + w.view.URL())
	if !address.IsLoopback() {
		w.log.Warn("whoever can reach " + address.String() + " can read the trees and their blackboards")
	}
	w.runner.Watchers = append(w.runner.Watchers, func(m *mission.Mission) mission.Hooks { return endWith(w.view.Watch(m.Tree())) })
}

func (w *Watch) serveGroot2(address monitor.Address) {
	var err error
	if w.groot, err = groot2.Listen(address, clock.System{}); err != nil {
		w.log.Error("going on without Groot2: " + err.Error())
		return
	}
	w.log.Info("Groot2 can connect to " + w.groot.Address().String())
	if !address.IsLoopback() {
		w.log.Warn("whoever can reach " + address.String() + " can hold any node or force its result")
	}
	w.runner.Watchers = append(w.runner.Watchers, func(m *mission.Mission) mission.Hooks {
		end, err := w.groot.Watch(m.Tree())
		if err != nil {
			w.log.Error("going on without Groot2: " + err.Error())
			return mission.Hooks{}
		}
		return mission.Hooks{Ended: func(mission.Outcome) { end() }}
	})
}

func endWith(end func(monitor.Ending)) mission.Hooks {
	return mission.Hooks{Ended: func(o mission.Outcome) {
		ending := monitor.Ending{Status: string(o.Status), Reason: o.Reason}
		if o.Node != nil {
			ending.UID = o.Node.UID()
		}
		for _, u := range o.Unconfirmed {
			if ending.Reason != "" {
				ending.Reason += "; "
			}
			ending.Reason += u.String()
		}
		end(ending)
	}}
}

// URL returns the address of the view, or "" if there is none.
func (w *Watch) URL() string {
	if w.view == nil {
		return ""
	}
	return w.view.URL()
}

// Close completes the logs and closes the ports. It takes a bounded time, but
// call it only once the robots have been stopped.
func (w *Watch) Close() {
	if w.groot != nil {
		w.groot.Close()
	}
	w.finishRecordings()
	if w.view != nil {
		w.view.Linger()
		w.view.Close()
	}
}
