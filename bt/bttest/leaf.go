package bttest

import (
	"fmt"
	"strings"
	"time"

	"bt_executor/bt"
)

// Leaf returns a stateful action that plays results, one letter a call: S for
// SUCCESS, F for FAILURE, R for RUNNING and K for SKIPPED. After the last letter
// it begins again. Each node keeps its own place, and accepts any port.
func Leaf(id, results string) *bt.Spec {
	return scripted(id, bt.KindAction, results, func(p player) bt.Behavior { return bt.FromStateful(&p) })
}

// Condition is like [Leaf], for a condition.
func Condition(id, results string) *bt.Spec {
	return scripted(id, bt.KindCondition, results, func(p player) bt.Behavior {
		return bt.TickFunc(func(n *bt.Node) (bt.Status, error) { return p.play(n, "tick") })
	})
}

// After returns an action that runs for d of tree time, and then gives result.
func After(id string, d time.Duration, result bt.Status) *bt.Spec {
	return scripted(id, bt.KindAction, "R", func(p player) bt.Behavior {
		return bt.FromStateful(&timed{player: p, takes: d, result: result})
	})
}

const letters = "-RSFK" // by status

func scripted(id string, kind bt.Kind, results string, behavior func(player) bt.Behavior) *bt.Spec {
	return &bt.Spec{
		ID: id, Kind: kind,
		OpenPorts: func(string) (bt.Port, bool) { return bt.Port{}, true },
		New: func(c *bt.Config) (bt.Behavior, error) {
			if results == "" || strings.Trim(results, letters[1:]) != "" {
				return nil, fmt.Errorf("the results %q are not made of S, F, R and K", results)
			}
			log, _ := bt.Attached[*callLog](c.Tree())
			return behavior(player{results: results, log: log}), nil
		},
	}
}

type callLog []string

type player struct {
	results string
	calls   int
	log     *callLog // nil outside a Harness
}

func (p *player) record(n *bt.Node, callback string) {
	if p.log != nil {
		*p.log = append(*p.log, n.Name()+"."+callback)
	}
}

func (p *player) play(n *bt.Node, callback string) (bt.Status, error) {
	p.record(n, callback)
	letter := p.results[p.calls%len(p.results)]
	p.calls++
	return bt.Status(strings.IndexByte(letters, letter)), nil
}

func (p *player) OnStart(n *bt.Node) (bt.Status, error)   { return p.play(n, "start") }
func (p *player) OnRunning(n *bt.Node) (bt.Status, error) { return p.play(n, "running") }
func (p *player) OnHalted(n *bt.Node)                     { p.record(n, "halted") }

type timed struct {
	player
	takes, ends time.Duration
	result      bt.Status
}

func (t *timed) OnStart(n *bt.Node) (bt.Status, error) {
	t.ends = n.Tree().Now() + t.takes
	n.WakeAt(t.ends)
	return t.poll(n, "start")
}

func (t *timed) OnRunning(n *bt.Node) (bt.Status, error) { return t.poll(n, "running") }

func (t *timed) poll(n *bt.Node, callback string) (bt.Status, error) {
	t.record(n, callback)
	if n.Tree().Now() < t.ends {
		return bt.Running, nil
	}
	return t.result, nil
}
