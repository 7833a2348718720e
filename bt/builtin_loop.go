package bt

func loopSpecs() []*Spec {
	return []*Spec{
		loopSpec[int32]("LoopInt"), loopSpec[bool]("LoopBool"), loopSpec[float64]("LoopDouble"), loopSpec[string]("LoopString"),
	}
}

func loopSpec[T any](id string) *Spec {
	spec := Decorator(id, "Runs its child once for each item of a list, one a tick, until it fails.", loop[T]{})
	spec.Port("queue").Type = nil // its key may also hold text, or another kind of list
	return spec
}

type loop[T any] struct {
	Queue   In[[]T]    `port:"queue,required" doc:"The items: a list, or text such as 1;2;3."`
	IfEmpty In[Status] `port:"if_empty" default:"SUCCESS" doc:"The result once no item is left."`
	Value   Out[T]     `port:"value" doc:"The current item."`

	left    []T
	started bool
}

func (l *loop[T]) Init(*Config) error {
	if l.Queue.key != "" {
		return nil
	}
	return l.Queue.err
}

func (l *loop[T]) Tick(n *Node) (Status, error) {
	if !n.underWay() || !l.started {
		var err error
		l.started = false
		if l.left, err = l.Queue.Get(); err != nil {
			return Failure, err
		}
	}
	child := n.Child()
	if child.status != Running {
		if len(l.left) == 0 {
			return l.IfEmpty.Get()
		}
		if err := l.Value.Set(l.left[0]); err != nil {
			return Failure, err
		}
		l.left, l.started = l.left[1:], true
	}
	if child.Tick() == Failure {
		return Failure, nil
	}
	return Running, nil
}
