package bt

func sequenceSpecs() []*Spec {
	try := Control("TryCatch", "Runs all its children but the last as a Sequence. If that fails, runs the last and fails.",
		tryCatch{try: series{goOn: Success, spare: 1}})
	try.MinChildren = 2
	return []*Spec{
		Control("Sequence", "Ticks its children in order until one fails, and resumes a running child.",
			series{goOn: Success}),
		Control("AsyncSequence", "A Sequence that returns RUNNING between children, so that it can be interrupted.",
			series{goOn: Success, yields: true}),
		Control("SequenceWithMemory", "A Sequence that, after a failure or a halt, goes on from the child it had reached.",
			series{goOn: Success, yields: true, remembers: true}),
		Control("Fallback", "Ticks its children in order until one succeeds, and resumes a running child.",
			series{goOn: Failure}),
		Control("AsyncFallback", "A Fallback that returns RUNNING between children, so that it can be interrupted.",
			series{goOn: Failure, yields: true}),
		Control("ReactiveSequence", "Ticks its children from the first on every tick, and halts a running one when an earlier one fails or runs.",
			reactive{goOn: Success}),
		Control("ReactiveFallback", "Ticks its children from the first on every tick, and halts a running one when an earlier one succeeds or runs.",
			reactive{goOn: Failure}),
		try,
	}
}

// series is a sequence or a fallback.
type series struct {
	goOn      Status // the result of a child that leads to the next one
	yields    bool
	remembers bool
	spare     int // how many children at the end are not part of it
	next      int
	skipped   int
}

func (s *series) Tick(n *Node) (Status, error) {
	children := n.children[:len(n.children)-s.spare]
	if n.status != Running {
		s.skipped = 0
		if !s.remembers {
			s.next = 0
		}
	}
	for i := s.next; i < len(children); i++ {
		child := children[i]
		instant := child.status == Idle
		switch status := child.Tick(); {
		case status == Skipped:
			s.skipped++
		case status != s.goOn:
			s.next = i
			return status, nil
		case s.yields && instant && i+1 < len(children):
			s.next = i + 1
			n.Yield()
			return Running, nil
		}
	}
	s.next = 0
	if s.skipped == len(children) {
		return Skipped, nil
	}
	return s.goOn, nil
}

type reactive struct {
	goOn    Status
	reached int // no child after this one needs a reset
}

func (r *reactive) Tick(n *Node) (Status, error) {
	result := Skipped
	for i, child := range n.children {
		switch status := child.Tick(); status {
		case r.goOn:
			result = status
		case Skipped:
			if child.status != Idle {
				child.Reset()
			}
		case Running:
			for j, other := range n.children[:max(i, r.reached)+1] {
				if j != i {
					other.Reset()
				}
			}
			r.reached = i
			return Running, nil
		default:
			return status, nil
		}
	}
	return result, nil
}

type tryCatch struct {
	CatchOnHalt In[bool] `port:"catch_on_halt" default:"false" doc:"Also tick the last child, once, when halted while trying."`

	try      series
	catching bool
	cause    *Node
}

func (t *tryCatch) Tick(n *Node) (Status, error) {
	last := len(n.children) - 1
	if n.status != Running || !t.catching {
		status, err := t.try.Tick(n)
		if t.catching = status == Failure; !t.catching {
			return status, err
		}
		t.cause = n.blame
		n.ResetChildren()
	}
	if n.children[last].Tick() == Running {
		return Running, nil
	}
	n.blame = t.cause
	return Failure, nil
}

func (t *tryCatch) Halt(n *Node) {
	if catch, _ := t.CatchOnHalt.Get(); catch && !t.catching {
		n.ResetChildren()
		n.children[len(n.children)-1].Tick()
	}
	t.catching = false
}
