package bt

import (
	"cmp"
	"fmt"
)

func parallelSpecs() []*Spec {
	specs := []*Spec{
		Control("Parallel", "Runs its children side by side until enough have succeeded, too many have failed or success is out of reach, and then halts the rest.",
			parallel{}),
		Control("ParallelAll", "Runs its children side by side until all have ended.", parallelAll{}),
	}
	for _, s := range specs {
		s.Concurrent = true
	}
	return specs
}

// Threshold returns the number of children that a port of a Parallel stands
// for: -1 is all of them, -2 all but one, and so on.
func Threshold(count, children int) int {
	if count < 0 {
		return max(0, children+count+1)
	}
	return count
}

func readThreshold(port *In[int32], children int) (int, error) {
	count, err := port.Get()
	if int(count) > children {
		err = fmt.Errorf("%s is %d, but there are only %d children", port.port.Name, count, children)
	}
	return Threshold(int(count), children), err
}

// tally counts the results of children that run side by side.
type tally struct {
	succeeded, failed int
	running, skipped  int // in this tick
}

func (t *tally) begin(n *Node) {
	if n.status != Running {
		*t = tally{}
	}
	t.running, t.skipped = 0, 0
}

func (t *tally) add(status Status) {
	switch status {
	case Running:
		t.running++
	case Success:
		t.succeeded++
	case Failure:
		t.failed++
	default:
		t.skipped++
	}
}

func (t *tally) details(n *Node) []Detail {
	running := t.running
	if n.status != Running {
		running = 0
	}
	return []Detail{{"succeeded", t.succeeded}, {"failed", t.failed}, {"running", running}}
}

type parallel struct {
	SuccessCount In[int32] `port:"success_count" default:"-1" doc:"How many children must succeed; -1 is all."`
	FailureCount In[int32] `port:"failure_count" default:"1" doc:"How many failures make it fail; -1 is all."`

	tally
}

func (p *parallel) Tick(n *Node) (Status, error) {
	children := len(n.children)
	need, errNeed := readThreshold(&p.SuccessCount, children)
	limit, errLimit := readThreshold(&p.FailureCount, children)
	if errNeed != nil || errLimit != nil {
		return Failure, cmp.Or(errNeed, errLimit)
	}
	skipsCount := p.SuccessCount.val < 0
	p.begin(n)
	for i, child := range n.children {
		status := child.status
		if !status.Done() {
			status = child.Tick()
			p.add(status)
		}
		switch {
		case status == Running && i > 0: // nothing has changed
		case p.succeeded >= need, skipsCount && p.succeeded+p.skipped >= need:
			return Success, nil
		case p.failed == limit, children-p.failed < need: // a limit of 0 that is passed never fires, as in BehaviorTree.CPP
			return Failure, nil
		}
	}
	switch {
	case p.running > 0:
		return Running, nil
	case p.skipped == children:
		return Skipped, nil
	}
	return n.Fail("too few children succeeded, and the others failed or were skipped")
}

func (p *parallel) Details(n *Node) []Detail {
	need, _ := readThreshold(&p.SuccessCount, len(n.children))
	limit, _ := readThreshold(&p.FailureCount, len(n.children))
	return append(p.details(n), Detail{"success_count", need}, Detail{"failure_count", limit})
}

type parallelAll struct {
	MaxFailures In[int32] `port:"max_failures" default:"1" doc:"How many failures make it fail; -1 is all."`

	tally
}

func (p *parallelAll) Tick(n *Node) (Status, error) {
	limit, err := readThreshold(&p.MaxFailures, len(n.children))
	if err != nil {
		return Failure, err
	}
	p.begin(n)
	for _, child := range n.children {
		if !child.status.Done() {
			p.add(child.Tick())
		}
	}
	switch {
	case p.running > 0:
		return Running, nil
	case p.skipped == len(n.children):
		return Skipped, nil
	}
	return StatusOf(p.failed < limit), nil
}

func (p *parallelAll) Details(n *Node) []Detail {
	limit, _ := readThreshold(&p.MaxFailures, len(n.children))
	return append(p.details(n), Detail{"max_failures", limit})
}
