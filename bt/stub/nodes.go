package stub

import (
	"slices"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/bt/model"
	"bt_executor/bt/value"
)

// stubSpec takes what it can from the <TreeNodesModel>, which is often incomplete.
func (s *survey) stubSpec(e *model.Node, id string) *bt.Spec {
	declared := s.declared[id]
	spec := &bt.Spec{ID: e.Type, New: func(c *bt.Config) (bt.Behavior, error) { return newLeaf(c, declared), nil }}
	switch {
	case len(e.Children) > 0:
		spec.Kind, spec.New = bt.KindControl, newSequence
	case declared.Kind == "Condition" || e.Tag == "Condition":
		spec.Kind = bt.KindCondition
	}
	spec.OpenPorts = func(name string) (bt.Port, bool) {
		if port(declared, name).Direction == "input" && e.Subtree == "" {
			return bt.Port{}, true
		}
		return bt.Port{Direction: bt.DirInOut}, true
	}
	return spec
}

func port(d model.Declaration, name string) model.Port {
	if i := slices.IndexFunc(d.Ports, func(p model.Port) bool { return p.Name == name }); i >= 0 {
		return d.Ports[i]
	}
	return model.Port{}
}

type sequence struct{ bt.Behavior }

func (sequence) standsIn() {}

func newSequence(c *bt.Config) (bt.Behavior, error) {
	behavior, err := bt.Builtin("Sequence").New(c)
	return sequence{behavior}, err
}

// blanks has a value for each plain C++ type that a <TreeNodesModel> may name.
var blanks = map[string]any{"bool": false, "int": 0, "unsigned int": 0, "float": 0.0, "double": 0.0, "std::string": ""}

// A leaf succeeds, and gives a blank to each declared output whose key has no value.
type leaf struct {
	outputs map[blackboard.Ref]value.Value
}

func newLeaf(c *bt.Config, declared model.Declaration) *leaf {
	l := &leaf{outputs: map[blackboard.Ref]value.Value{}}
	for _, p := range declared.Ports {
		text := p.Default
		if a, ok := c.Attr(p.Name); ok {
			text = a.Value
		}
		if key, ok := bt.KeyOf(p.Name, text); ok && p.Direction == "output" {
			if ref := c.Key(p.Name, key, bt.DirOut); blanks[p.Type] != nil {
				l.outputs[ref] = value.Of(blanks[p.Type])
			}
		}
	}
	return l
}

func (*leaf) standsIn() {}

func (l *leaf) Tick(*bt.Node) (bt.Status, error) {
	for ref, blank := range l.outputs {
		if v, _ := ref.Load(); v.IsEmpty() {
			_ = ref.Set(blank) // a key that has another type stays empty
		}
	}
	return bt.Success, nil
}
