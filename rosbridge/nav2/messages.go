package nav2

import (
	"strings"

	"bt_executor/bt"
	"bt_executor/bt/value"
	"bt_executor/msgs"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/ports"
)

const (
	poseType = "geometry_msgs/msg/PoseStamped"
	pathType = "nav_msgs/msg/Path"
)

// A carrier is a field through which a port's value is made and converted. Lists
// have no type of their own, so they are taken from a message that holds one.
type carrier struct{ message, field string }

var (
	// goalsCarrier is a list of poses or a nav_msgs/Goals, as the distribution has it.
	goalsCarrier    = carrier{"nav2_msgs/action/NavigateThroughPoses_Goal", "poses"}
	statusesCarrier = carrier{"nav2_msgs/action/NavigateThroughPoses_Result", "waypoint_statuses"}
)

// carrierOf returns what a port holds. Nav2 names them consistently.
func carrierOf(port string) (carrier, bool) {
	switch kind := strings.TrimRight(port[strings.LastIndex(port, "_")+1:], "12"); kind {
	case "goal", "pose":
		return carrier{message: poseType}, true
	case "path":
		return carrier{message: pathType}, true
	case "route":
		return carrier{message: "nav2_msgs/msg/Route"}, true
	case "feedback":
		return carrier{message: "nav2_msgs/msg/TrackingFeedback"}, true
	case "goals":
		return goalsCarrier, true
	case "statuses":
		return statusesCarrier, true
	}
	return carrier{}, false
}

func (c carrier) lookUp(types *msgs.Registry) (*msgs.Type, *msgs.Path, error) {
	t, err := types.Message(c.message)
	if err != nil {
		return nil, nil, err
	}
	field, err := t.Path(c.field)
	return t, field, err
}

// make returns x as the carrier's field holds it: a *msgs.Message or a *msgs.List.
func (c carrier) make(types *msgs.Registry, x any) (any, error) {
	t, field, err := c.lookUp(types)
	if err != nil {
		return nil, err
	}
	if list, ok := x.(goalList); ok && field.Type().Shape != msgs.Single {
		x = list.Goals
	}
	m, err := t.Default().With(msgs.Edit{Path: field, Value: x})
	if err != nil {
		return nil, err
	}
	return field.Get(m)
}

// portType returns the type of a message port, whose values are then always a
// *msgs.Message or a *msgs.List, or nil for another port.
func (lib *library) portType(port string) *value.Type {
	c, ok := carrierOf(port)
	if !ok {
		return nil
	}
	types, reader := lib.env.Node.Types(), lib.env.Reader
	_, field, err := c.lookUp(types)
	if err != nil {
		// Nav2 is not installed in full. Only a tree that uses the port is to be troubled by that.
		return listType(port, func(value.Value) (value.Value, error) { return value.Value{}, err })
	}
	ft := field.Type()
	if ft.Shape == msgs.Single {
		return reader.Type(ft)
	}
	name := ft.String()
	if shared := reader.Type(ft); shared != nil {
		name = shared.Name
	}
	return listType(name, func(v value.Value) (value.Value, error) { return lib.toList(c, ft, reader, v) })
}

func listType(name string, convert func(value.Value) (value.Value, error)) *value.Type {
	return &value.Type{Name: name, Convert: convert, Parse: func(text string) (value.Value, error) { return convert(value.String(text)) }}
}

func (lib *library) toList(c carrier, ft msgs.FieldType, reader ports.Reader, v value.Value) (value.Value, error) {
	if list, ok := v.Any().(*msgs.List); ok && list.Elem().Message != nil && list.Elem().Message.Same(ft.Message) {
		return v, nil
	}
	x, err := reader.Adapt(ft, v)
	if err == nil {
		x, err = c.make(lib.env.Node.Types(), x)
	}
	return value.Of(x), err
}

func (lib *library) message(typeName string, x any) (any, error) {
	return carrier{message: typeName}.make(lib.env.Node.Types(), x)
}

func (lib *library) write(port *bt.Out[any], c carrier, x any) error {
	if !port.Given() {
		return nil
	}
	made, err := c.make(lib.env.Node.Types(), x)
	if err != nil {
		return err
	}
	return port.Set(made)
}

// The values of WaypointStatus.WaypointStatus.
const (
	Pending uint8 = iota
	Completed
	Skipped
	Failed
)

// WaypointStatus is nav2_msgs/WaypointStatus.
type WaypointStatus struct {
	WaypointStatus uint8
	WaypointIndex  uint32
	WaypointPose   geom.PoseStamped
	ErrorCode      uint16
	ErrorMsg       string
}

// PoseValue returns a pose as the blackboard holds it.
func PoseValue(types *msgs.Registry, pose geom.PoseStamped) (any, error) {
	return carrier{message: poseType}.make(types, pose)
}

// GoalsValue returns goals as the blackboard of the distribution holds them.
func GoalsValue(types *msgs.Registry, header geom.Header, goals []geom.PoseStamped) (any, error) {
	return goalsCarrier.make(types, goalList{header, goals})
}

// StatusesValue returns statuses as the blackboard holds them.
func StatusesValue(types *msgs.Registry, statuses []WaypointStatus) (any, error) {
	return statusesCarrier.make(types, statuses)
}

// DecodeGoals is the reverse of [GoalsValue].
func DecodeGoals(goals any) (geom.Header, []geom.PoseStamped, error) {
	var list goalList
	err := decode(goals, &list)
	return list.Header, list.Goals, err
}
