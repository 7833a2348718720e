package executor

import (
	"errors"
	"fmt"
	"strings"

	"bt_executor/rosbridge"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/mission"
)

// serveControls offers the services that list and reload trees, and that pause,
// resume and stop missions.
func (e *Executor) serveControls() error {
	_, err := rosbridge.ServeDeferred(e.node, "~/list_trees", "bt_executor/srv/ListTrees", e.listTrees)
	return errors.Join(err,
		e.serveTrigger("~/reload_trees", e.reloadTrees),
		e.serveTrigger("~/pause", e.pause),
		e.serveTrigger("~/resume", e.resume),
		e.serveTrigger("~/stop", e.stop),
	)
}

// A control takes effect before it returns, so that controls do so in the order
// in which they were called. What it returns may block, and gives the answer.
type control func() (answer func() (string, error))

func (e *Executor) serveTrigger(name string, begin control) error {
	type response struct {
		Success bool
		Message string
	}
	_, err := rosbridge.ServeDeferred(e.node, name, "std_srvs/srv/Trigger", func(_ struct{}, reply func(response)) {
		answer := begin()
		go func() {
			message, err := answer()
			if err != nil {
				message = err.Error()
			}
			reply(response{err == nil, message})
		}()
	})
	return err
}

type treeList struct{ TreeIDs, Files []string }

func (e *Executor) listTrees(_ struct{}, reply func(treeList)) {
	go func() {
		library, _ := e.trees(false) // with an error, it is still what can be run
		ids, files := library.list()
		reply(treeList{ids, files})
	}()
}

func (e *Executor) reloadTrees() func() (string, error) {
	return func() (string, error) {
		library, err := e.trees(true)
		ids, _ := library.list()
		return fmt.Sprintf("trees loaded: %d", len(ids)), err
	}
}

func (e *Executor) pause() func() (string, error) {
	waits, err := e.schedule.pause()
	return func() (string, error) {
		if err != nil {
			return "", err
		}
		var unconfirmed []action.Unconfirmed
		for _, stopped := range waits {
			unconfirmed = append(unconfirmed, <-stopped...)
		}
		e.node.Log().Info("paused")
		mission.LogUnconfirmed(e.node.Log(), unconfirmed)
		return "paused", stillMoving(unconfirmed)
	}
}

func (e *Executor) resume() func() (string, error) {
	err := e.schedule.resume()
	if err == nil {
		e.node.Log().Info("resumed")
	}
	return func() (string, error) { return "resumed", err }
}

func (e *Executor) stop() func() (string, error) {
	turns := e.schedule.stopAll(errors.New("the stop service was called"))
	return func() (string, error) {
		for _, t := range turns {
			<-t.left
		}
		return fmt.Sprintf("missions stopped: %d", len(turns)), stillMoving(e.unconfirmed())
	}
}

// unconfirmed returns the goals that have had their time to stop and are not known to have.
func (e *Executor) unconfirmed() []action.Unconfirmed {
	var goals []action.Unconfirmed
	for _, goal := range e.runner.Goals.Stopping() {
		if u, ok := goal.Unconfirmed(); ok && goal.Patience() == 0 {
			goals = append(goals, u)
		}
	}
	return goals
}

func stillMoving(goals []action.Unconfirmed) error {
	if len(goals) == 0 {
		return nil
	}
	return errors.New("the robot may still be moving: " + strings.Join(describe(goals), "; "))
}
