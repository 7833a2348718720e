// Package ports carries ROS messages through the ports of tree nodes: the text
// forms of a message, building one from input ports, and spreading one over
// output ports.
package ports

import (
	"time"

	"bt_executor/bt/value"
	"bt_executor/msgs"
)

const (
	durationType = "builtin_interfaces/msg/Duration"
	poseStamped  = "geometry_msgs/msg/PoseStamped"
	goalsType    = "nav_msgs/msg/Goals"
)

// Reader turns what users write into the values of message fields.
type Reader struct {
	// Frame returns the frame of a pose that is written as x;y;yaw.
	Frame func() string
	// Now returns the ROS time that "stamp: now" stands for.
	Now func() time.Time
}

// Whole returns the field type of a whole message.
func Whole(t *msgs.Type) msgs.FieldType { return msgs.FieldType{Kind: msgs.KindMessage, Message: t} }

// Type returns the port type for a field. A Duration is a number of seconds and a
// message is a *msgs.Message. A list of stamped poses and nav_msgs/Goals are one
// type, "poses", since Nav2 has used both for the same keys; other lists have none.
func (r Reader) Type(ft msgs.FieldType) *value.Type {
	switch {
	case holdsPoses(ft):
		return r.objectType("poses", ft)
	case ft.Shape != msgs.Single:
		return nil
	case ft.Kind == msgs.KindBool:
		return value.BoolType
	case ft.Kind.Text():
		return value.StringType
	case ft.Kind.Float(), is(ft, durationType):
		return value.RealType
	case ft.Kind == msgs.KindUint64:
		return value.CodecOf[uint64]().Type
	case ft.Kind == msgs.KindMessage:
		return r.objectType(ft.Message.Name(), ft)
	}
	return value.CodecOf[int64]().Type
}

func (r Reader) objectType(name string, ft msgs.FieldType) *value.Type {
	convert := func(v value.Value) (value.Value, error) {
		if m, ok := v.Any().(*msgs.Message); ok && ft.Shape == msgs.Single && m.Type() == ft.Message {
			return v, nil
		}
		x, err := r.object(ft, v)
		return value.Of(x), err
	}
	return &value.Type{
		Name:    name,
		Convert: convert,
		Parse:   func(text string) (value.Value, error) { return convert(value.String(text)) },
	}
}

// object returns v as a *msgs.Message of the field's type or, for a list, as a
// *msgs.List or a slice of messages.
func (r Reader) object(ft msgs.FieldType, v value.Value) (any, error) {
	x, err := r.Adapt(ft, v)
	if err != nil {
		return nil, err
	}
	if ft.Shape == msgs.Single {
		m, _, err := ft.Message.FromAt(r.Now(), x)
		return m, err
	}
	if list, ok := x.(*msgs.List); ok && list.Elem().Message.Same(ft.Message) {
		return list, nil
	}
	return r.messages(ft.Message, x)
}

// Adapt returns v in a form that package msgs can store in a field of that type.
func (r Reader) Adapt(ft msgs.FieldType, v value.Value) (any, error) {
	switch {
	case ft.Shape == msgs.Single && ft.Kind.Text() && v.IsNumber():
		return v.String(), nil
	case ft.Shape == msgs.Single && ft.Kind == msgs.KindBool && v.IsNumber():
		return v.Bool() // a script's true is the number 1
	case v.Kind() == value.KindString:
		return r.fromText(ft, v.Str())
	case holdsPoses(ft):
		return r.regroup(ft, v.Any()), nil
	}
	return v.Any(), nil
}

func is(ft msgs.FieldType, name string) bool {
	return ft.Shape == msgs.Single && ft.Message != nil && ft.Message.Name() == name
}

func holdsPoses(ft msgs.FieldType) bool {
	return is(ft, goalsType) || ft.Shape != msgs.Single && is(ft.Elem(), poseStamped)
}
