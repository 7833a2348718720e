package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/blackboard"
	"bt_executor/bt/btxml"
	"bt_executor/bt/clock"
	"bt_executor/bt/model"
	"bt_executor/bt/value"
)

type testCase struct {
	ID         string              `json:"id"`
	XML        string              `json:"xml"`
	Files      map[string]string   `json:"files,omitempty"`
	Leaves     map[string]leafSpec `json:"leaves,omitempty"`
	Enums      map[string]int      `json:"enums,omitempty"`
	Blackboard map[string][2]any   `json:"blackboard,omitempty"` // type and value
	Steps      []string            `json:"steps"`
}

type outcome struct {
	Steps      []stepResult      `json:"steps,omitzero"`
	Blackboard map[string][2]any `json:"blackboard,omitzero"`
	Error      string            `json:"error,omitempty"`
	Message    string            `json:"message,omitempty"`
}

type stepResult struct {
	Status bt.Status `json:"status,omitempty"`
	Calls  [][]any   `json:"calls,omitzero"`
}

var portTypes = map[string]*value.Type{
	"int": value.IntType, "real": value.RealType, "bool": value.BoolType, "string": value.StringType,
}

// maxTicksPerStep ends a tickOnce whose tree keeps waking itself.
const maxTicksPerStep = 100_000

// session is one case being run.
type session struct {
	tree  *bt.Tree
	board *blackboard.Board
	clock *clock.Manual
	calls [][]any
}

// run returns what the engine does with the case. An error is a fault of the
// case itself.
func (c *testCase) run(observers ...bt.Observer) (outcome, error) {
	s := &session{board: blackboard.New(nil), clock: clock.NewManual(time.Unix(1, 0))}
	registry := bt.NewRegistry()
	for id, leaf := range c.Leaves {
		if err := registry.Register(leaf.spec(id, s)); err != nil {
			return outcome{}, err
		}
	}
	for name, n := range c.Enums {
		registry.SetEnum(name, n)
	}
	for key, typed := range c.Blackboard {
		if err := s.set(key, fmt.Sprint(typed[0]), typed[1]); err != nil {
			return outcome{}, err
		}
	}
	doc, problems, err := c.parse()
	if err != nil {
		return outcome{}, err
	}
	if problems.Err() == nil {
		s.tree, problems = bt.Build(doc, "", bt.Options{Registry: registry, Blackboard: s.board, Clock: s.clock, Strict: true})
	}
	if err := problems.Err(); err != nil {
		return outcome{Error: "load", Message: err.Error()}, nil
	}
	for _, o := range observers {
		s.tree.Observe(o)
	}
	result := outcome{Steps: []stepResult{}}
	for _, step := range c.Steps {
		stepped, err := s.step(step)
		if err != nil {
			result.Error, result.Message = "tick", err.Error()
			return result, nil
		}
		result.Steps = append(result.Steps, stepped)
	}
	result.Blackboard = map[string][2]any{}
	for key, v := range s.board.Snapshot() {
		kinds := map[value.Kind]string{value.KindInt: "int", value.KindReal: "real", value.KindBool: "bool", value.KindString: "string"}
		result.Blackboard[key] = [2]any{kinds[v.Kind()], encode(v)}
	}
	return result, nil
}

func (c *testCase) parse() (*model.Document, model.Problems, error) {
	opts := btxml.Options{Strict: true}
	if c.Files == nil {
		doc, problems := btxml.Parse("main.xml", []byte(c.XML), opts)
		return doc, problems, nil
	}
	dir, err := os.MkdirTemp("", "trace")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	for name, text := range c.Files {
		err = errors.Join(err, root.MkdirAll(filepath.Dir(name), 0o700), root.WriteFile(name, []byte(text), 0o600))
	}
	err = errors.Join(err, root.WriteFile("main.xml", []byte(c.XML), 0o600))
	doc, problems := btxml.Load(filepath.Join(dir, "main.xml"), opts)
	return doc, problems, err
}

func (s *session) step(step string) (result stepResult, err error) {
	s.calls = [][]any{}
	switch words := append(strings.SplitN(step, " ", 4), "", "", ""); words[0] {
	case "tick":
		result.Status, err = s.tree.Tick()
	case "tickOnce":
		result.Status, err = s.tickOnce()
	case "halt":
		err = s.tree.Halt()
	case "sleep":
		msec, err := strconv.Atoi(words[1])
		s.clock.Advance(time.Duration(msec) * time.Millisecond)
		return result, err
	case "set":
		var x any = words[3]
		if words[2] != "string" {
			err = json.Unmarshal([]byte(words[3]), &x)
		}
		return result, errors.Join(err, s.set(words[1], words[2], x))
	default:
		err = fmt.Errorf("unknown step %q", step)
	}
	result.Calls = s.calls
	return result, err
}

func (s *session) tickOnce() (bt.Status, error) {
	for range maxTicksPerStep {
		if status, err := s.tree.Tick(); status != bt.Running || !s.tree.Woken() {
			return status, err
		}
	}
	return bt.Running, errors.New("the tree never rests")
}

func (s *session) set(key, typeName string, x any) error {
	v, err := portTypes[typeName].Coerce(value.Of(x))
	if err != nil {
		return err
	}
	return s.board.Resolve(key).Write(portTypes[typeName], v)
}

// encode returns v as the format writes it.
func encode(v value.Value) any {
	f, ok := v.Any().(float64)
	switch {
	case !ok:
		return v.Any()
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	}
	text := strconv.FormatFloat(f, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return json.Number(text)
}
