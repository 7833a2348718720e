package bt

func decoratorSpecs() []*Spec {
	return []*Spec{
		Decorator("Inverter", "Turns its child's SUCCESS into FAILURE, and FAILURE into SUCCESS.",
			translate{onSuccess: Failure, onFailure: Success, onSkipped: Skipped}),
		Decorator("ForceSuccess", "Succeeds when its child ends.",
			translate{onSuccess: Success, onFailure: Success, onSkipped: Skipped}),
		Decorator("ForceFailure", "Fails when its child ends.",
			translate{onSuccess: Failure, onFailure: Failure, onSkipped: Skipped}),
		Decorator("KeepRunningUntilFailure", "Runs its child again on each tick until it fails.",
			translate{onSuccess: Running, onFailure: Failure, onSkipped: Running}),
		Decorator("Repeat", "Runs its child until it has succeeded a number of times, or fails.", repeat{}),
		Decorator("RetryUntilSuccessful", "Runs its child until it succeeds, or has failed a number of times.", retry{}),
		Decorator("RunOnce", "Runs its child to its end only once in the life of the tree.", runOnce{}),
	}
}

type translate struct{ onSuccess, onFailure, onSkipped Status }

func (t *translate) Tick(n *Node) (Status, error) {
	switch n.Child().Tick() {
	case Success:
		if t.onSuccess == Failure {
			return n.Fail("its child succeeded")
		}
		return t.onSuccess, nil
	case Failure:
		return t.onFailure, nil
	case Skipped:
		return t.onSkipped, nil
	}
	return Running, nil
}

// rounds runs a child again while it returns one result, up to a limit.
type rounds struct{ count int32 }

func (r *rounds) run(n *Node, port *In[int32], again Status) (Status, error) {
	limit, err := port.Get()
	if err != nil {
		return Failure, err
	}
	if !n.underWay() {
		r.count = 0
	}
	child := n.Child()
	for yield := false; r.count < limit || limit == -1; {
		if yield {
			n.Yield()
			return Running, nil
		}
		yield = child.status == Idle
		if status := child.Tick(); status != again {
			if status == Skipped {
				child.Reset()
			}
			return status, nil
		}
		r.count++
		// As in BehaviorTree.CPP, only a retry sees at once a limit that its child changed.
		if changed, err := port.Get(); again == Failure && err == nil {
			limit = changed
		}
		child.Reset()
	}
	return again, nil
}

type repeat struct {
	Cycles In[int32] `port:"num_cycles,expected" doc:"How many times; -1 is for ever."`

	rounds
}

func (r *repeat) Tick(n *Node) (Status, error) { return r.run(n, &r.Cycles, Success) }
func (r *repeat) Details(*Node) []Detail       { return []Detail{{"cycles done", int(r.count)}} }

type retry struct {
	Attempts In[int32] `port:"num_attempts,expected" doc:"How many attempts; -1 is no limit."`

	rounds
}

func (r *retry) Tick(n *Node) (Status, error) { return r.run(n, &r.Attempts, Failure) }
func (r *retry) Details(*Node) []Detail       { return []Detail{{"attempts failed", int(r.count)}} }

type runOnce struct {
	ThenSkip In[bool] `port:"then_skip" default:"true" doc:"Afterwards be skipped, rather than repeat the child's result."`

	result Status
}

func (r *runOnce) Tick(n *Node) (Status, error) {
	if !r.result.Done() {
		r.result = n.Child().Tick()
		return r.result, nil
	}
	if skip, err := r.ThenSkip.Get(); skip || err != nil {
		return Skipped, nil
	}
	return r.result, nil
}
