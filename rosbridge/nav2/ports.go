package nav2

import (
	"errors"
	"reflect"

	"bt_executor/bt"
	"bt_executor/msgs"
	"bt_executor/rosbridge/geom"
)

// optional returns a port's value, or fallback if it has none.
func optional[T any](port *bt.In[T], fallback T) (T, error) {
	x, err := port.Get()
	if err != nil && errors.Is(err, bt.ErrNoValue) {
		return fallback, nil
	}
	return x, err
}

// inputs reads ports as Nav2 does, where one with no value gives the zero value.
// A value of the wrong type is an error, and the first is kept.
type inputs struct{ err error }

func (in *inputs) check(err error) {
	if in.err == nil {
		in.err = err
	}
}

func read[T any](in *inputs, port *bt.In[T]) T {
	var zero T
	x, err := optional(port, zero)
	in.check(err)
	return x
}

// view is an input port whose message or list is decoded into a T once, however
// often it is read.
type view[T any] struct {
	bt.In[any]

	raw     any // nil if the port has no value
	decoded T
}

type (
	poseIn  = view[geom.PoseStamped]
	pathIn  = view[path]
	goalsIn = view[goalList]
)

// read returns the decoded value, which is the zero T if the port has none.
func (v *view[T]) read(in *inputs) *T {
	if raw := read(in, &v.In); raw != v.raw {
		v.raw, v.decoded = raw, *new(T)
		in.check(decode(raw, &v.decoded))
	}
	return &v.decoded
}

// given reports whether the port had a value when it was last read.
func (v *view[T]) given() bool { return v.raw != nil }

// source is a message or a list.
type source interface{ To(dst any) error }

func decode(raw, dst any) error {
	if raw == nil {
		return nil
	}
	if custom, ok := dst.(interface{ load(source) error }); ok {
		return custom.load(raw.(source))
	}
	return raw.(source).To(dst)
}

// path is a nav_msgs/Path.
type path struct {
	geom.Line
	message *msgs.Message
}

func (p *path) load(s source) error {
	var decoded geom.Path
	err := s.To(&decoded)
	*p = path{geom.Measure(decoded), s.(*msgs.Message)}
	return err
}

// goalList is a nav_msgs/Goals, or a plain list of poses.
type goalList struct {
	Header geom.Header
	Goals  []geom.PoseStamped
}

func (g *goalList) load(s source) error {
	if list, ok := s.(*msgs.List); ok {
		return list.To(&g.Goals)
	}
	return s.To(g)
}

// same compares two values of a port, looking inside only if they are not identical.
func same(a, b any) bool {
	switch x := a.(type) {
	case nil:
		return b == nil
	case *msgs.Message:
		y, ok := b.(*msgs.Message)
		return ok && (x == y || x.Equal(y))
	case *msgs.List:
		y, ok := b.(*msgs.List)
		return ok && (x == y || x.Equal(y))
	}
	return reflect.DeepEqual(a, b)
}

// watch notices when the value of a port changes.
type watch struct{ last any }

func (w *watch) changed(now any) bool {
	changed := !same(w.last, now)
	w.last = now
	return changed
}

// goalWatch notices when the goal or the goals change. They come from its ports,
// or else from the keys of the same names.
type goalWatch struct {
	Goal  bt.In[any] `port:"goal" doc:"The goal to watch; by default the key goal."`
	Goals bt.In[any] `port:"goals" doc:"The goals to watch; by default the key goals."`

	goal, goals watch
}

func (w *goalWatch) Init(c *bt.Config) error {
	orKey(c, &w.Goal, "goal")
	orKey(c, &w.Goals, "goals")
	return nil
}

// orKey connects a port that was left out to a key.
func orKey[T any](c *bt.Config, port *bt.In[T], key string) {
	if !port.Given() {
		*port = bt.Variable[T](c, c.Node().Blackboard(), key, bt.DirIn, nil).In
	}
}

// changed reports whether the goals differ from those at the last call.
func (w *goalWatch) changed(in *inputs) bool {
	one, several := w.goal.changed(read(in, &w.Goal)), w.goals.changed(read(in, &w.Goals))
	return one || several
}
