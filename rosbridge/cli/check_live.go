package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bt_executor/bt/check"
	"bt_executor/bt/model"
	"bt_executor/rosbridge/transport"
)

// confirmServers adds an error for each server that is not on the graph with
// its type once wait has passed. It calls none of them.
func (s *session) confirmServers(all []checked, wait time.Duration) error {
	graph := s.node.Transport()
	changed := make(chan struct{}, 1)
	defer graph.WatchGraph(func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})()
	deadline, cancel := context.WithTimeout(s.ctx, wait)
	defer cancel()
	for i := range all {
		for _, server := range all[i].Servers {
			problem, err := findServer(graph, server)
			for problem != nil && deadline.Err() == nil {
				select {
				case <-changed:
				case <-deadline.Done():
				}
				problem, err = findServer(graph, server)
			}
			if err != nil {
				return err
			}
			if problem != nil {
				all[i].Problems = append(all[i].Problems, *problem)
			}
		}
	}
	if stop, ok := errors.AsType[interruption](context.Cause(s.ctx)); ok {
		return exitSignal(stop.signal)
	}
	return nil
}

// findServer returns nil if the server is there.
func findServer(graph transport.Transport, server check.Server) (*model.Problem, error) {
	const sendGoal = "_SendGoal"
	kind, service, typ := "service", server.Name, server.Type
	if strings.Contains(typ, "/action/") {
		kind, service, typ = "action", service+"/_action/send_goal", typ+sendGoal
	}
	types, err := graph.ServiceTypes(service)
	switch {
	case err != nil || slices.Contains(types, typ):
		return nil, err
	case len(types) == 0:
		return &model.Problem{
			Pos: server.Pos, Code: "missing-server", Message: fmt.Sprintf("no server offers the %s %s", kind, server.Name),
			Fix: fmt.Sprintf("start it, or compare the name with `ros2 %s list`", kind),
		}, nil
	}
	return &model.Problem{
		Pos: server.Pos, Code: "server-type", Fix: "use that type, or another server",
		Message: fmt.Sprintf("the %s %s has type %s, not %s", kind, server.Name, strings.TrimSuffix(types[0], sendGoal), server.Type),
	}, nil
}
