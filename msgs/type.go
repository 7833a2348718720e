package msgs

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"sync"

	"bt_executor/internal/spell"
)

// Limits on definitions and on the messages built from them.
const (
	// MaxDefinitionSize bounds a .msg, .srv or .action file, in bytes.
	MaxDefinitionSize = 1 << 20
	// MaxNesting bounds how deeply message types contain one another.
	MaxNesting = 64
	// MaxFixedSize bounds the default message of a type, in bytes.
	MaxFixedSize = 64 << 20
	// MaxBuiltSize bounds a message built from dynamic values, in bytes.
	MaxBuiltSize = 256 << 20
	// MaxYAMLValues bounds the values of a YAML literal, aliases expanded.
	MaxYAMLValues = 2_000_000
)

// Kind is the type of a field, or of its elements. The ROS types byte and char
// are KindUint8.
type Kind uint8

// The kinds of field.
const (
	KindBool Kind = iota
	KindInt8
	KindInt16
	KindInt32
	KindInt64
	KindUint8
	KindUint16
	KindUint32
	KindUint64
	KindFloat32
	KindFloat64
	KindString
	KindWString
	KindMessage
)

var (
	kindNames = [...]string{"bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
		"float32", "float64", "string", "wstring", "message"}
	kindSizes = [KindMessage + 1]int{1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8}
)

func (k Kind) String() string { return kindNames[k] }

// Signed reports whether k is a signed integer, which is read as an int64.
func (k Kind) Signed() bool { return k >= KindInt8 && k <= KindInt64 }

// Unsigned reports whether k is an unsigned integer, which is read as a uint64.
func (k Kind) Unsigned() bool { return k >= KindUint8 && k <= KindUint64 }

// Float reports whether k is a floating-point number, which is read as a float64.
func (k Kind) Float() bool { return k == KindFloat32 || k == KindFloat64 }

// Text reports whether k is a string or a wstring, which are read as a string.
func (k Kind) Text() bool { return k == KindString || k == KindWString }

// size is the width on the wire of a bool or a number, and 0 for the rest.
func (k Kind) size() int { return kindSizes[k] }

// Shape says how many values a field holds.
type Shape uint8

// The shapes of a field.
const (
	Single   Shape = iota // T
	Array                 // T[N]
	Sequence              // T[] or T[<=N]
)

// FieldType is the type of a field.
type FieldType struct {
	Kind        Kind
	Shape       Shape
	Message     *Type // set for KindMessage
	Len         int   // an Array's length, or a Sequence's bound (0 for none)
	StringBound int   // 0 for none
}

// Elem returns the type of one element.
func (ft FieldType) Elem() FieldType {
	ft.Shape, ft.Len = Single, 0
	return ft
}

// String returns the type as a definition writes it.
func (ft FieldType) String() string {
	s := ft.Kind.String()
	if ft.Message != nil {
		s = ft.Message.name
	}
	if ft.StringBound > 0 {
		s += fmt.Sprintf("<=%d", ft.StringBound)
	}
	switch {
	case ft.Shape == Single:
		return s
	case ft.Shape == Array:
		return fmt.Sprintf("%s[%d]", s, ft.Len)
	case ft.Len > 0:
		return fmt.Sprintf("%s[<=%d]", s, ft.Len)
	}
	return s + "[]"
}

// sameElem reports whether single values of both types are interchangeable.
func (ft FieldType) sameElem(other FieldType) bool {
	return ft.Kind == other.Kind && ft.StringBound == other.StringBound &&
		(ft.Message == nil || ft.Message.Same(other.Message))
}

// Field is one field of a message type.
type Field struct {
	Name string
	Type FieldType

	initial *buffer // the default that the definition gives, if any
}

// Constant is a named value of a definition: a bool, int64, uint64, float64 or
// string.
type Constant struct {
	Name  string
	Value any
}

// Type is a message type.
type Type struct {
	name      string
	installed bool
	fields    []Field
	names     []string
	index     map[string]int
	constants []Constant
	signature uint64
	isTime    bool // a builtin_interfaces Time or Duration
	layout

	initial   func() *Message
	bindings  sync.Map // bindingKey to binding
	unrelated sync.Map // reflect.Type to bool
}

// Service is a service type, or one of the two that an action derives.
type Service struct {
	Name              string
	Request, Response *Type
}

// Installed reports whether the definition came from the sourced installation.
func (s *Service) Installed() bool { return s.Request.installed }

// Action is an action type, with the types that carry it on the wire.
type Action struct {
	Name                   string
	Goal, Result, Feedback *Type

	// SendGoal takes goal_id and goal, and gives accepted and stamp.
	SendGoal *Service
	// GetResult takes goal_id, and gives status and result.
	GetResult *Service
	// FeedbackMessage holds goal_id and feedback.
	FeedbackMessage *Type
}

// Installed reports whether the definition came from the sourced installation.
func (a *Action) Installed() bool { return a.Goal.installed }

const (
	timeName     = "builtin_interfaces/msg/Time"
	durationName = "builtin_interfaces/msg/Duration"
	headerName   = "std_msgs/msg/Header"
)

func newType(name string, installed bool, fields []Field, constants []Constant) (*Type, error) {
	t := &Type{name: name, installed: installed, fields: fields, constants: constants, index: make(map[string]int, len(fields))}
	hash := fnv.New64a()
	hash.Write([]byte(name))
	for i, f := range fields {
		t.names = append(t.names, f.Name)
		t.index[f.Name] = i
		fmt.Fprint(hash, ";", f.Type, " ", f.Name)
		if f.Type.Message != nil {
			fmt.Fprint(hash, " ", f.Type.Message.signature)
		}
	}
	t.signature = hash.Sum64()
	t.isTime = (name == timeName || name == durationName) && len(fields) == 2 &&
		fields[0].Type == FieldType{Kind: KindInt32} && fields[1].Type == FieldType{Kind: KindUint32}
	t.initial = sync.OnceValue(func() *Message {
		w := newWriter(t.minSize)
		w.emptyGuard(t)
		for i := range fields {
			w.fieldDefault(&fields[i])
		}
		return w.message(t)
	})
	var err error
	t.layout, err = layOut(fields)
	if err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return t, nil
}

// Name returns the full name, such as "geometry_msgs/msg/Pose" or
// "nav2_msgs/action/Spin_Goal".
func (t *Type) Name() string { return t.name }

func (t *Type) String() string { return t.name }

// Installed reports whether the definition came from the sourced installation,
// which then also has the libraries that the rcl transport needs.
func (t *Type) Installed() bool { return t.installed }

// Same reports whether both types have the same name and layout, even if they
// come from different registries.
func (t *Type) Same(other *Type) bool { return other != nil && t.signature == other.signature }

// Fields returns the fields in wire order. The caller must not modify them.
func (t *Type) Fields() []Field { return t.fields }

// Field returns the field of that name.
func (t *Type) Field(name string) (Field, bool) {
	i, ok := t.index[name]
	if !ok {
		return Field{}, false
	}
	return t.fields[i], true
}

// Constants returns the constants. The caller must not modify them.
func (t *Type) Constants() []Constant { return t.constants }

// Constant returns the value of the constant of that name.
func (t *Type) Constant(name string) (any, bool) {
	i := slices.IndexFunc(t.constants, func(c Constant) bool { return c.Name == name })
	if i < 0 {
		return nil, false
	}
	return t.constants[i].Value, true
}

// Default returns the message whose fields all have their default values.
func (t *Type) Default() *Message { return t.initial() }

func (t *Type) asField() FieldType { return FieldType{Kind: KindMessage, Message: t} }

func (t *Type) unknownField(name string) error {
	hint := spell.Hint(name, t.names)
	switch {
	case name != "" && strings.Trim(name, "0123456789") == "":
		hint = decimalCommaHint
	case strings.Contains(name, ":"):
		hint = "YAML needs a space after the colon"
	case len(t.names) == 0:
		hint = "it has none"
	case hint == "":
		hint = "it has " + strings.Join(t.names, ", ")
	}
	return fmt.Errorf("%s has no field %s; %s", t.name, quote(name), hint)
}
