package nav2

import (
	_ "embed"
	"errors"
	"slices"
	"strings"

	"bt_executor/bt"
	"bt_executor/bt/value"
	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/manifest"
	"bt_executor/rosbridge/nodes"
	"bt_executor/rosbridge/ports"
)

//go:embed clients.yaml
var clientRows []byte

var errorPorts = []bt.Port{
	{Name: "error_code_id", Direction: bt.DirOut, Type: value.CodecOf[uint16]().Type, Doc: "Why it failed, as the action numbers its errors; otherwise 0."},
	{Name: "error_msg", Direction: bt.DirOut, Type: value.StringType, Doc: "Why it failed, in words."},
}

// clientSpecs returns the nodes of the manifest, and those that cancel their goals.
func clientSpecs(lib *library) ([]*bt.Spec, error) {
	rows, problems := manifest.Parse("clients.yaml", clientRows, lib.profile.Distro)
	var specs []*bt.Spec
	for _, row := range rows {
		id := row.ID.Value
		if !lib.profile.hasNode(id) {
			continue
		}
		row.Ports = slices.DeleteFunc(row.Ports, func(p manifest.Port) bool { return !lib.profile.hasPort(id, p.Name.Value) })
		// An installation may lack a type or a field. The spec then says so to a tree that uses it.
		spec, _ := lib.env.Define(row, func(c *bt.Config) nodes.Hooks { return newClient(lib, row, c).hooks() })
		if !row.IsService {
			spec.Ports = append(spec.Ports, errorPorts...)
		}
		specs = append(specs, spec)
		if canceller, ok := cancelled[id]; ok {
			specs = append(specs, cancelSpec(lib, canceller, row))
		}
	}
	return specs, problems.Err()
}

// client is one node of the manifest while it is being given its hooks. A trait
// adds to its lists, each of which becomes one hook.
type client struct {
	lib    *library
	row    manifest.Definition
	config *bt.Config
	node   *bt.Node
	run    *Run

	adjust  func(*msgs.Message) (*msgs.Message, error)
	started []func() error
	ended   []func(*nodes.Ending) error
	halted  []func() error
	// successOnly keeps the result of a goal that did not succeed from the ports.
	successOnly bool
}

func newClient(lib *library, row manifest.Definition, config *bt.Config) *client {
	c := &client{lib: lib, row: row, config: config, node: config.Node(), run: RunOf(config.Tree())}
	if !row.IsService {
		reportsErrors(c)
	}
	for _, trait := range traits[row.ID.Value] {
		trait(c)
	}
	return c
}

func (c *client) hooks() nodes.Hooks {
	return nodes.Hooks{
		Request:     c.adjust,
		SuccessOnly: c.successOnly,
		Started:     func() error { return all(c.started) },
		Halted: func() {
			if err := all(c.halted); err != nil {
				c.lib.env.Node.Log().Warn(c.node.String() + ": " + err.Error())
			}
		},
		Ended: func(e nodes.Ending) (bt.Status, error) {
			for _, ended := range c.ended {
				if err := ended(&e); err != nil {
					return bt.Failure, err
				}
			}
			return e.Status, nil
		},
	}
}

func all(steps []func() error) (err error) {
	for _, step := range steps {
		err = errors.Join(err, step())
	}
	return err
}

// action returns the type of an action's node, which exists by the time it has hooks.
func (c *client) action() *msgs.Action {
	t, _ := c.lib.env.Node.Types().Action(c.row.Type.Value)
	return t
}

// input binds a port that not every distribution or node has.
func input[T any](c *client, name string, fallback T) func() (T, error) {
	if c.node.Spec().Port(name) == nil {
		return func() (T, error) { return fallback, nil }
	}
	port := bt.Input[T](c.config, name)
	return func() (T, error) { return optional(port, fallback) }
}

func output[T any](c *client, name string) *bt.Out[T] {
	if c.node.Spec().Port(name) == nil {
		return new(bt.Out[T])
	}
	return bt.Output[T](c.config, name)
}

// eraser returns a function that gives the ports of the result or the feedback their defaults.
func (c *client) eraser(part string, t *msgs.Type) func() error {
	var outputs ports.Outputs
	for _, port := range c.row.Ports {
		if field, ok := strings.CutPrefix(port.Field.Value, part+"."); ok {
			path, _ := t.Path(field) // the spec was made from it
			outputs.Bind(c.config, port.Name.Value, path)
		}
	}
	return func() error { return outputs.Write(t.Default()) }
}

// The codes that Lyrical gives every action. Earlier distributions leave them unused.
const (
	goalRejected    = 1
	sendGoalFailure = 2
)

// reportsErrors writes the error ports at every end, so that none keeps an old code.
func reportsErrors(c *client) {
	code, text := output[uint16](c, "error_code_id"), output[string](c, "error_msg")
	write := func(n uint16, s string) error { return errors.Join(code.Set(n), text.Set(s)) }
	c.halted = append(c.halted, func() error { return write(0, "") })
	c.ended = append(c.ended, func(e *nodes.Ending) error {
		if e.Status == bt.Success {
			return write(0, "")
		}
		c.run.trouble = c.node.String() + " failed: " + e.Reason
		said := struct {
			ErrorCode uint16
			ErrorMsg  string
		}{ErrorMsg: e.Reason}
		switch {
		case e.Kind == action.Aborted && e.Result != nil:
			if err := e.Result.To(&said); err != nil {
				return err
			}
		case e.Kind == action.Rejected:
			said.ErrorCode = goalRejected
		case e.Kind == action.SendFailed:
			said.ErrorCode = sendGoalFailure
		case e.Kind != action.Canceled:
			said.ErrorCode = ErrorCode(c.action().Result, "CONTROLLER_TIMED_OUT", "TIMEOUT", "UNKNOWN")
		}
		return write(said.ErrorCode, said.ErrorMsg)
	})
}

// ErrorCode returns the first of these error codes that a result defines, or 0.
func ErrorCode(result *msgs.Type, names ...string) uint16 {
	for _, name := range names {
		if code, ok := result.Constant(name); ok {
			n, _ := code.(uint64)
			return uint16(n)
		}
	}
	return 0
}
