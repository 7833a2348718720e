package main

import (
	"bt_executor/bt"
	"bt_executor/bt/value"
)

// leafSpec is a scripted type of leaf.
type leafSpec struct {
	Kind    string  `json:"kind"`
	Returns string  `json:"returns"`
	In      string  `json:"in,omitempty"`
	Default *string `json:"default,omitempty"`
	Out     string  `json:"out,omitempty"`
	Writes  []any   `json:"writes,omitempty"`
}

var results = map[byte]bt.Status{'S': bt.Success, 'F': bt.Failure, 'R': bt.Running, 'K': bt.Skipped}

func (l leafSpec) spec(id string, s *session) *bt.Spec {
	spec := &bt.Spec{ID: id}
	if l.Kind == "condition" {
		spec.Kind = bt.KindCondition
	}
	if l.In != "" {
		port := bt.Port{Name: "in", Type: portTypes[l.In]}
		if l.Default != nil {
			port.Default, port.EmptyDefault = *l.Default, *l.Default == ""
		}
		spec.Ports = append(spec.Ports, port)
	}
	if l.Out != "" {
		spec.Ports = append(spec.Ports, bt.Port{Name: "out", Direction: bt.DirOut, Type: portTypes[l.Out]})
	}
	spec.New = func(c *bt.Config) (bt.Behavior, error) {
		p := &player{leafSpec: l, session: s}
		if l.In != "" {
			p.read = readers[l.In](c)
		}
		if l.Out != "" {
			p.out = bt.Output[value.Value](c, "out")
		}
		switch l.Kind {
		case "stateful":
			return bt.FromStateful(p), nil
		case "condition":
			return condition{p}, nil
		}
		return p, nil
	}
	return spec
}

var readers = map[string]func(*bt.Config) func() any{
	"int": reader[int32], "real": reader[float64], "bool": reader[bool], "string": reader[string],
}

// reader binds the port "in" as users' nodes do. A failed read gives nil.
func reader[T any](c *bt.Config) func() any {
	in := bt.Input[T](c, "in")
	return func() any {
		x, err := in.Get()
		if err != nil {
			return nil
		}
		return encode(value.Of(x))
	}
}

// condition may return RUNNING, like a ConditionNode, whose halt does nothing.
type condition struct{ *player }

func (condition) Halt(*bt.Node) {}

type player struct {
	leafSpec
	session *session
	read    func() any
	out     *bt.Out[value.Value]
	count   int
}

func (p *player) play(n *bt.Node, callback string) (bt.Status, error) {
	call := []any{n.Name(), callback}
	if p.read != nil {
		call = append(call, p.read())
	}
	p.session.calls = append(p.session.calls, call)
	turn := p.count
	p.count++
	status := results[p.Returns[turn%len(p.Returns)]]
	if p.out == nil {
		return status, nil
	}
	v, err := portTypes[p.Out].Coerce(value.Of(p.Writes[turn%len(p.Writes)]))
	if err != nil {
		return status, err
	}
	return status, p.out.Set(v)
}

func (p *player) Tick(n *bt.Node) (bt.Status, error)      { return p.play(n, "tick") }
func (p *player) OnStart(n *bt.Node) (bt.Status, error)   { return p.play(n, "start") }
func (p *player) OnRunning(n *bt.Node) (bt.Status, error) { return p.play(n, "running") }

func (p *player) OnHalted(n *bt.Node) {
	p.session.calls = append(p.session.calls, []any{n.Name(), "halted"})
}
