package nodes

import (
	"strings"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/value"
)

// bindType looks up the type that the port "type" names, which must be a literal.
func bindType[T any](c *bt.Config, lookup func(name string) (*T, error)) *T {
	attr, _ := c.Attr("type")
	if _, isKey := bt.KeyOf("type", attr.Value); isKey || attr.Value == "" {
		c.Errorf("type", "missing-port", "%s needs a literal type, which is checked when the tree is loaded", c.Node().Spec().ID)
		return nil
	}
	t, err := lookup(strings.TrimSpace(attr.Value))
	if err != nil {
		c.Errorf("type", "unknown-type", "%v", err)
		return nil
	}
	return t
}

var int64Type = value.CodecOf[int64]().Type

func textPort(name, doc string) bt.Port { return bt.Port{Name: name, Type: value.StringType, Doc: doc} }
func msecPort(name, doc string) bt.Port { return bt.Port{Name: name, Type: int64Type, Doc: doc} }

func outputPort(name string, t *value.Type, doc string) bt.Port {
	return bt.Port{Name: name, Direction: bt.DirOut, Type: t, Doc: doc}
}

// msec reads a port of milliseconds, which gives fallback if it is left out.
func msec(port *bt.In[int64], fallback time.Duration) (time.Duration, error) {
	if port == nil || !port.Given() {
		return fallback, nil
	}
	n, err := port.Get()
	return time.Duration(min(max(0, n), 1e12)) * time.Millisecond, err
}
