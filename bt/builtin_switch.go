package bt

import (
	"fmt"
	"math"
	"strconv"

	"bt_executor/bt/script"
	"bt_executor/bt/value"
)

func switchSpecs() (specs []*Spec) {
	for cases := 2; cases <= 6; cases++ {
		ports := []Port{{Name: "variable", Type: value.StringType, Doc: "What to compare with the cases."}}
		for i := 1; i <= cases; i++ {
			ports = append(ports, Port{
				Name: "case_" + strconv.Itoa(i), Type: value.StringType, Doc: fmt.Sprintf("The value that chooses child %d.", i),
			})
		}
		want := fmt.Sprintf("%d children: one for each case and a default", cases+1)
		specs = append(specs, &Spec{
			ID: "Switch" + strconv.Itoa(cases), Kind: KindControl, Ports: ports,
			Doc: "Runs the child of the first case that equals the variable, or else the last child.",
			New: func(c *Config) (Behavior, error) {
				s := &switchNode{operands: make([]operand, len(ports))}
				s.check(c, cases+1, cases+1, want)
				for i, port := range ports {
					s.operands[i].bind(c, port.Name)
				}
				return s, nil
			},
		})
	}
	return specs
}

type switchNode struct {
	miscount
	operands []operand // the variable, then the cases
	chosen   int
}

func (s *switchNode) Tick(n *Node) (Status, error) {
	if s.err != nil {
		return Failure, s.err
	}
	variable, cases := &s.operands[0], s.operands[1:]
	variable.refresh(n)
	choice := 0
	for ; choice < len(cases); choice++ {
		if cases[choice].refresh(n); variable.equals(&cases[choice]) {
			break
		}
	}
	if choice != s.chosen {
		n.children[s.chosen].Reset()
		s.chosen = choice
	}
	return n.children[choice].Tick(), nil
}

// operand is a port of a Switch, in the form in which it is compared: as a
// number if it is or names one, and otherwise as text.
type operand struct {
	source
	valid   bool
	numeric bool
	number  float64
	text    string
}

func (o *operand) bind(c *Config, name string) {
	o.source.bind(c, name)
	o.set(o.literal, c.enums())
}

func (o *operand) refresh(n *Node) {
	if o.keyed {
		o.reload(n)
	}
}

func (o *operand) reload(n *Node) {
	if o.changed() {
		v, _ := o.ref.Load() // what cannot be read matches no case
		o.set(v, n.tree.enums)
	}
}

func (o *operand) set(v value.Value, enums script.Enums) {
	if x, ok := v.Number(); ok && math.Abs(x) < 1e9 {
		// BehaviorTree.CPP compares the number as it prints it, with six decimals.
		o.valid, o.numeric, o.number = true, true, math.RoundToEven(x*1e6)/1e6
		return
	}
	text, err := "", ErrNoValue
	if !v.IsEmpty() {
		text, err = v.Text()
	}
	o.valid, o.numeric, o.text = err == nil, false, text
	if n, ok := enums[text]; ok {
		o.numeric, o.number = true, float64(n)
	} else if value.LooksNumeric(text) {
		o.number, err = strconv.ParseFloat(text, 64)
		o.numeric = err == nil
	}
}

func (o *operand) equals(p *operand) bool {
	if !o.valid || !p.valid || o.numeric != p.numeric {
		return false
	}
	if o.numeric {
		return math.Abs(o.number-p.number) <= script.Tolerance
	}
	return o.text == p.text
}
