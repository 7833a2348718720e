package bt

import (
	"cmp"
	"math"
	"strconv"

	"bt_executor/bt/script"
	"bt_executor/bt/value"
)

func v3Nodes() []*Spec {
	parallel := Control("Parallel", Builtin("Parallel").Doc, v3Parallel{})
	parallel.Concurrent = true
	specs := []*Spec{
		parallel,
		Control("SequenceStar", "A Sequence that, after a failure, goes on from the child that failed.",
			sequenceStar{series{goOn: Success, remembers: true}}),
		v3Variant("Repeat", v3Rounds("num_cycles", Success)),
		v3Variant("RetryUntilSuccessful", v3Rounds("num_attempts", Failure)),
		v3SetBlackboard(),
		blackboardCheckSpec("Int", equal[int32]),
		blackboardCheckSpec("Bool", equal[bool]),
		blackboardCheckSpec("String", equal[string]),
		blackboardCheckSpec("Double", func(a, b float64) bool { return math.Abs(a-b) <= script.Tolerance }),
	}
	for cases := 2; cases <= 6; cases++ {
		specs = append(specs, v3Variant("Switch"+strconv.Itoa(cases), newV3Switch))
	}
	return specs
}

// v3Variant returns a built-in node's spec with another constructor.
func v3Variant(id string, construct func(*Config) (Behavior, error)) *Spec {
	spec := *Builtin(id)
	spec.New = construct
	return &spec
}

// sequenceStar differs from SequenceWithMemory in that it does not pause
// between children, and that a halt sends it back to the first.
type sequenceStar struct{ series }

func (s *sequenceStar) Halt(*Node) { s.next = 0 }

// v3Parallel counts its children anew on each tick, so one that ended earlier
// counts only once those before it have been ticked.
type v3Parallel struct {
	SuccessThreshold In[int32] `port:"success_threshold" default:"-1" doc:"How many children must succeed; -1 is all."`
	FailureThreshold In[int32] `port:"failure_threshold" default:"1" doc:"How many failures make it fail; -1 is all."`
	Threshold        In[int32] `port:"threshold" doc:"The older form of success_threshold, with which it fails only when success is out of reach."`

	tally
}

func (p *v3Parallel) thresholds(children int) (need, limit int, err error) {
	if p.Threshold.Given() {
		need, err = readThreshold(&p.Threshold, children)
		return need, children, err
	}
	need, errNeed := readThreshold(&p.SuccessThreshold, children)
	limit, errLimit := readThreshold(&p.FailureThreshold, children)
	return need, limit, cmp.Or(errNeed, errLimit)
}

func (p *v3Parallel) Tick(n *Node) (Status, error) {
	children := len(n.children)
	need, limit, err := p.thresholds(children)
	if err != nil {
		return Failure, err
	}
	p.tally = tally{}
	for _, child := range n.children {
		status := child.status
		if !status.Done() {
			status = child.Tick()
		}
		switch p.add(status); {
		case status == Success && p.succeeded == need:
			return Success, nil
		case status == Failure && (p.failed == limit || children-p.failed < need):
			return Failure, nil
		}
	}
	if p.running > 0 {
		return Running, nil
	}
	return StatusOf(p.succeeded+p.skipped >= need), nil
}

func (p *v3Parallel) Details(n *Node) []Detail {
	need, limit, _ := p.thresholds(len(n.children))
	return append(p.details(n), Detail{"success_count", need}, Detail{"failure_count", limit})
}

// maxRoundsPerTick bounds the rounds that the version 3 loops of a tree make in
// one tick, so that an endless loop over instant children can still be stopped.
const maxRoundsPerTick = 1000

type roundBudget struct {
	tick uint64
	used int
}

func (b *roundBudget) take(t *Tree) bool {
	if b.tick != t.Ticks() {
		*b = roundBudget{tick: t.Ticks()}
	}
	b.used++
	return b.used <= maxRoundsPerTick
}

// v3Loop is a Repeat or a retry that starts each round in the tick that ended the last.
type v3Loop struct {
	limit  *In[int32]
	again  Status
	count  int32
	budget *roundBudget
}

func v3Rounds(port string, again Status) func(*Config) (Behavior, error) {
	return func(c *Config) (Behavior, error) {
		budget := Attach(c.Tree(), func() *roundBudget { return new(roundBudget) })
		return &v3Loop{limit: Input[int32](c, port), again: again, budget: budget}, nil
	}
}

func (l *v3Loop) Tick(n *Node) (Status, error) {
	limit, err := l.limit.Get()
	if err != nil {
		return Failure, err
	}
	if n.status != Running {
		l.count = 0
	}
	for first := true; l.count < limit || limit == -1; first = false {
		if !first && !l.budget.take(n.tree) {
			n.Yield()
			return Running, nil
		}
		if status := n.Child().Tick(); status != l.again {
			return status, nil
		}
		l.count++
		n.Child().Reset()
	}
	return l.again, nil
}

func (l *v3Loop) Details(*Node) []Detail { return []Detail{{"rounds done", int(l.count)}} }

// v3Switch compares text, where version 4 takes "1.0" for "1".
type v3Switch struct {
	miscount
	operands []*In[string] // the variable, then the cases
	chosen   int
}

func newV3Switch(c *Config) (Behavior, error) {
	s, ports := new(v3Switch), c.node.spec.Ports
	s.check(c, len(ports), len(ports), "a child for each case and a default")
	for _, port := range ports {
		s.operands = append(s.operands, Input[string](c, port.Name))
	}
	return s, nil
}

func (s *v3Switch) Tick(n *Node) (Status, error) {
	if s.err != nil {
		return Failure, s.err
	}
	if choice := s.choose(); choice != s.chosen {
		n.children[s.chosen].Reset()
		s.chosen = choice
	}
	return n.children[s.chosen].Tick(), nil
}

func (s *v3Switch) choose() int {
	cases := s.operands[1:]
	if variable, err := s.operands[0].Get(); err == nil {
		for i, c := range cases {
			if text, err := c.Get(); err == nil && text == variable {
				return i
			}
		}
	}
	return len(cases)
}

// v3SetBlackboard has an output port for its key, which so may be in braces.
func v3SetBlackboard() *Spec {
	spec := v3Variant("SetBlackboard", func(c *Config) (Behavior, error) {
		s, key := new(setBlackboard), c.binding("output_key")
		s.from.bind(c, "value")
		s.to, s.key.val = namedKey{key.key, key.ref}, key.key
		if key.key == "" {
			s.key.err = &portError{"output_key", ErrNoValue}
		}
		return s, nil
	})
	spec.Ports = []Port{*spec.Port("value"), {Name: "output_key", Direction: DirOut, Need: Expected, Doc: "The key to write."}}
	return spec
}

func equal[T comparable](a, b T) bool { return a == b }

func blackboardCheckSpec[T any](typeName string, same func(a, b T) bool) *Spec {
	return Decorator("BlackboardCheck"+typeName, "Runs its child for as long as two values are equal.",
		blackboardCheck[T]{same: same, codec: value.CodecOf[T]()})
}

type blackboardCheck[T any] struct {
	// These fix no type for a key.
	A          In[value.Value] `port:"value_A"`
	B          In[value.Value] `port:"value_B"`
	OnMismatch In[Status]      `port:"return_on_mismatch" default:"FAILURE" doc:"The result if they differ, or if one cannot be read."`

	same  func(a, b T) bool
	codec *value.Codec[T]
}

func (c *blackboardCheck[T]) read(port *In[value.Value]) (x T, err error) {
	v, err := port.Get()
	if err == nil {
		v, err = c.codec.Type.Coerce(v)
	}
	if err != nil {
		return x, err
	}
	return c.codec.From(v)
}

func (c *blackboardCheck[T]) Tick(n *Node) (Status, error) {
	a, errA := c.read(&c.A)
	b, errB := c.read(&c.B)
	if errA == nil && errB == nil && c.same(a, b) {
		return n.Child().Tick(), nil
	}
	n.Child().Reset()
	if status, err := c.OnMismatch.Get(); err == nil && status != Failure {
		return status, nil
	}
	return n.Fail("value_A and value_B differ")
}
