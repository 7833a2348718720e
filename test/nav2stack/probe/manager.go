package probe

import (
	"errors"
	"fmt"
	"time"

	"bt_executor/rosbridge"
)

const (
	configure = 1
	activate  = 3
	// transitionPatience is how long a transition may take before it counts as failed.
	transitionPatience = 8 * time.Second
)

type (
	changeRequest  struct{ Transition struct{ ID uint8 } }
	changeResponse struct{ Success bool }
)

// manager makes a navigator's transitions, as the lifecycle manager would but
// without its pauses, so that they can be timed.
type manager struct {
	client *rosbridge.Client[changeRequest, changeResponse]
	stock  *rosbridge.Client[struct{ Command uint8 }, changeResponse]
}

func newManager(node *rosbridge.Node) (*manager, error) {
	client, err := rosbridge.NewClient[changeRequest, changeResponse](node, "bt_navigator/change_state", "lifecycle_msgs/srv/ChangeState")
	stock, stockErr := rosbridge.NewClient[struct{ Command uint8 }, changeResponse](node,
		"manage_bt_navigator/manage_nodes", "nav2_msgs/srv/ManageLifecycleNodes")
	return &manager{client, stock}, errors.Join(err, stockErr)
}

func (m *manager) ready() bool {
	ready, _ := m.client.Ready()
	return ready
}

func (m *manager) change(id uint8) error {
	var request changeRequest
	request.Transition.ID = id
	return ask(m.client, request)
}

func ask[Request any](client *rosbridge.Client[Request, changeResponse], request Request) error {
	done := make(chan bool, 1)
	forget, err := client.Call(request, func(r changeResponse, _ error) { done <- r.Success })
	if err != nil {
		return err
	}
	defer forget()
	select {
	case ok := <-done:
		if ok {
			return nil
		}
	case <-time.After(transitionPatience):
	}
	return fmt.Errorf("the request %+v failed", request)
}

// Activate configures and activates the navigator as soon as it appears, and
// returns when it was active, or the zero time if a transition failed.
func (p *Probe) Activate(_ None, active *time.Time) error {
	if err := until("the navigator", p.manager.ready); err != nil {
		return err
	}
	if p.manager.change(configure) == nil && p.manager.change(activate) == nil {
		*active = time.Now()
	}
	return nil
}

// Command gives a command to the stock lifecycle manager of the navigator.
func (p *Probe) Command(command uint8, _ *None) error {
	return ask(p.manager.stock, struct{ Command uint8 }{command})
}

// AwaitGone waits until no navigator is on the graph.
func (p *Probe) AwaitGone(None, *None) error {
	return until("the navigator to leave", func() bool { return !p.manager.ready() })
}
