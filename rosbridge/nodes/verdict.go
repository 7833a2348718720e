package nodes

import (
	"errors"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"bt_executor/bt"
	"bt_executor/bt/value"
	"bt_executor/rosbridge/roslog"
)

var errorPort = outputPort("error", value.StringType, "Why the node failed; empty after a success.")

// verdict ends a node, with the reason for a failure on its error port and in the log.
type verdict struct {
	log    *zap.Logger
	level  zapcore.Level
	port   *bt.Out[string] // may be nil
	logged string          // so that a node that keeps failing says so once
}

func bindVerdict(c *bt.Config, env *Env) verdict {
	v := newVerdict(c, env)
	v.port = bt.Output[string](c, errorPort.Name)
	return v
}

func newVerdict(c *bt.Config, env *Env) verdict {
	v := verdict{log: env.Node.Log(), level: zap.WarnLevel}
	if c.Node().Spec().Kind == bt.KindCondition {
		v.level = zap.DebugLevel
	}
	return v
}

func (v *verdict) succeed() (bt.Status, error) { return bt.Success, v.tell("") }

func (v *verdict) fail(n *bt.Node, reason string) (bt.Status, error) {
	if reason != v.logged && v.log.Core().Enabled(v.level) {
		v.log.Log(v.level, n.String()+" failed: "+reason, roslog.NodeFailure)
	}
	if err := v.tell(reason); err != nil {
		return bt.Failure, err
	}
	return n.Fail(reason)
}

func (v *verdict) tell(reason string) error {
	if v.logged = reason; v.port == nil {
		return nil
	}
	return v.port.Set(reason)
}

// unready ends a node whose ports could not be read. A key with no value is an
// ordinary failure, as the tree may not have come to write it; the rest are errors.
func (v *verdict) unready(n *bt.Node, err error) (bt.Status, error) {
	if errors.Is(err, bt.ErrNoValue) {
		return v.fail(n, err.Error())
	}
	return bt.Failure, err
}

// replay gives the result of a node that has ended and was not reset since.
func (v *verdict) replay(n *bt.Node) (bt.Status, error) {
	if n.Status() == bt.Failure {
		return n.Fail(v.logged)
	}
	return n.Status(), nil
}
