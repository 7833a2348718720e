// Package executor is the long-running node: it loads trees, and runs them as
// missions when its ExecuteTree action asks.
//
// For the whole program with Go nodes of your own, see package cli.
package executor

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/model"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/lifecycle"
	"bt_executor/rosbridge/mission"
)

// Executor is the node's trees, missions and ROS interface.
type Executor struct {
	node      *rosbridge.Node
	runner    *mission.Runner
	params    params
	lifecycle *lifecycle.Machine
	schedule  *schedule
	servers   []*action.Server
	health    *health

	global     atomic.Pointer[blackboard.Board] // lasts from configure to cleanup
	firstStart sync.Once

	loading sync.Mutex
	sources []string // what library was loaded from
	library *library // nil unless configured
}

// New offers the executor's interface on the runner's node. Unless the parameter
// autostart is false, it then loads the trees and activates itself.
func New(runner *mission.Runner) (*Executor, error) {
	node := runner.Node()
	e := &Executor{node: node, runner: runner, params: declareParams(node.Params())}
	e.schedule = &schedule{runner: runner, period: e.params.period}
	e.health = &health{executor: e}
	err := node.Params().Err()
	if err != nil {
		return nil, err
	}
	e.lifecycle, err = lifecycle.Serve(node, lifecycle.Hooks{
		Configure: e.configure, Activate: e.activate, Deactivate: e.deactivate, Cleanup: e.cleanup,
	})
	if err != nil {
		return nil, err
	}
	if err := errors.Join(e.serveExecuteTree(), e.serveControls(), e.serveBTROS2(), e.health.start()); err != nil {
		e.Close()
		return nil, err
	}
	if e.params.autostart.Get() {
		if err := e.lifecycle.Start(); err != nil {
			node.Log().Warn("autostart: " + err.Error()) // someone else's transition came first
		}
	}
	return e, nil
}

// Close stops the missions, waits a bounded time for their goals, gives their
// clients their results and withdraws the actions.
func (e *Executor) Close() {
	e.schedule.close(errors.New("the node is shutting down"))
	e.lifecycle.Shutdown()
	e.health.stop()
	for _, server := range e.servers {
		if err := server.Close(); err != nil {
			e.node.Log().Warn("cannot close " + server.Name() + ": " + err.Error())
		}
	}
}

// configure never fails: a broken file must not keep the other trees from running.
func (e *Executor) configure() error {
	e.global.Store(blackboard.NewShared())
	e.loading.Lock()
	defer e.loading.Unlock()
	e.library = &library{}
	e.load()
	return nil
}

func (e *Executor) activate() error {
	e.schedule.open()
	e.node.Log().Info("ready for goals on " + e.servers[0].Name())
	e.firstStart.Do(func() {
		e.node.WarnOfUnusedArguments()
		if tree := e.params.tree.Get(); tree != "" {
			e.submit(&request{target: tree, inputs: e.params.inputs}, Queue)
		}
	})
	return nil
}

func (e *Executor) deactivate() { e.schedule.close(errors.New("the node was deactivated")) }

func (e *Executor) cleanup() {
	e.loading.Lock()
	defer e.loading.Unlock()
	e.library = nil
	e.health.loaded(0, nil)
}

var errUnconfigured = errors.New("the node is not configured")

// trees returns the library, after reloading it if asked to or if behavior_trees
// has changed. With an error too, the library is fit for use.
func (e *Executor) trees(reload bool) (*library, error) {
	e.loading.Lock()
	defer e.loading.Unlock()
	if e.library == nil {
		return &library{}, errUnconfigured
	}
	if reload || !slices.Equal(e.sources, e.params.sources()) {
		e.load()
	}
	return e.library, e.library.fault
}

// load replaces the library, and logs what it found. The caller holds e.loading.
func (e *Executor) load() {
	e.sources = e.params.sources()
	library, warnings := e.library.reload(e.sources, e.validate)
	e.library = library
	for _, warning := range warnings {
		e.node.Log().Warn(warning.Error())
	}
	if library.fault != nil {
		e.node.Log().Error(library.fault.Error())
	}
	ids, _ := library.list()
	e.node.Log().Info(fmt.Sprintf("trees loaded: %d, from %d of %d files", len(ids), len(library.files), len(library.paths())))
	e.health.loaded(len(ids), library.fault)
}

// validate builds a tree and throws it away. That also opens its clients and
// subscriptions, so that discovery is over before its first mission.
func (e *Executor) validate(doc *model.Document, treeID string) model.Problems {
	tree, problems := e.runner.Build(doc, treeID, blackboard.New(blackboard.NewShared()))
	if tree != nil {
		e.schedule.discard(tree)
	}
	return problems
}
