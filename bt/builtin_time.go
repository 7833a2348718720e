package bt

import "time"

func timedSpecs() []*Spec {
	return []*Spec{
		Decorator("Timeout", "Halts its child and fails if the child is still running after a time.", timeout{}),
		Decorator("Delay", "Waits for a time, and then runs its child.", delay{}),
		StatefulAction("Sleep", "Succeeds after a time.", sleep{}),
	}
}

func milliseconds(port *In[uint32]) (time.Duration, error) {
	msec, err := port.Get()
	return time.Duration(msec) * time.Millisecond, err
}

// timed is a node that waits for a deadline in tree time, which a pause freezes.
type timed struct{}

func (timed) Details(n *Node) []Detail { return n.timeLeft() }
func (timed) Pause(*Node)              {}
func (timed) Resume(*Node)             {}

type timeout struct {
	Msec In[uint32] `port:"msec,expected" doc:"The time allowed, in milliseconds; 0 is no limit."`

	timed
	limit time.Duration
}

func (t *timeout) Tick(n *Node) (Status, error) {
	limit, err := milliseconds(&t.Msec)
	switch {
	case err != nil:
		return Failure, err
	case n.status != Running:
		if t.limit = limit; limit > 0 {
			n.WakeAt(n.tree.Now() + limit)
		}
	case t.limit > 0 && n.due():
		return n.Failf("timed out after %v", t.limit)
	}
	return n.Child().Tick(), nil
}

type delay struct {
	Msec In[uint32] `port:"delay_msec,expected" doc:"The time to wait, in milliseconds."`

	timed
}

func (d *delay) Tick(n *Node) (Status, error) {
	wait, err := milliseconds(&d.Msec)
	switch {
	case err != nil:
		return Failure, err
	case !n.underWay():
		if n.WakeAt(n.tree.Now() + wait); wait > 0 {
			return Running, nil
		}
	case n.Child().status != Running && !n.due():
		return Running, nil
	}
	return n.Child().Tick(), nil
}

type sleep struct {
	Msec In[uint32] `port:"msec,expected" doc:"The time to sleep, in milliseconds."`

	timed
}

func (s *sleep) OnStart(n *Node) (Status, error) {
	wait, err := milliseconds(&s.Msec)
	if wait == 0 {
		return Success, err
	}
	n.WakeAt(n.tree.Now() + wait)
	return Running, nil
}

func (*sleep) OnRunning(n *Node) (Status, error) {
	if n.due() {
		return Success, nil
	}
	return Running, nil
}

func (*sleep) OnHalted(*Node) {}
