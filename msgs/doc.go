// Package msgs reads ROS 2 interface definitions and handles messages of any
// type, with no generated code and no ROS library.
//
// A [Registry] finds the [Type], [Service] and [Action] definitions of one
// [Distro]: [Open] follows the environment, [Builtin] ignores it.
//
// A [Message] is an immutable, validated view of CDR bytes. Its nested messages
// and its [List] fields are views of the same bytes, so reading one field of a
// large message, or passing a part of it on, copies nothing.
//
//	bytes          Type.Decode             Message.Encode
//	Go structs     Type.From, Type.Marshal Message.To, Type.Unmarshal
//	YAML, JSON     Type.From, ParseJSON    Message.String, Message.MarshalJSON
//	maps           Type.From               Message.Map
//	one field      Message.With            Message.Field, Path.Get
//
// # Dynamic values
//
// Reading a field gives a bool, int64, uint64, float64, string, *Message or
// *List. A field can be set from any of those, and from:
//
//   - any Go number that the field can hold;
//   - a string: for a field that is not itself a string it is YAML as the ros2
//     command reads it, or JSON after the prefix "json:";
//   - a *yaml.Node, a map with string keys, a slice, an array, a struct, or
//     anything with a Message's Field and FieldNames or a List's Len and Index;
//   - for a builtin_interfaces Time or Duration, a time.Time, a time.Duration or
//     a number of seconds.
//
// Fields that are left out take the definition's defaults. A value that does
// not fit is an error that names the field.
//
// # Structs
//
// A struct field binds to the message field of the same name, ignoring case and
// underscores (FrameID is frame_id), or to the one named by a `ros:"name"` tag;
// `ros:"-"` binds to none. Fields of embedded structs are promoted. Message
// fields that the struct lacks are skipped when reading and defaulted when
// writing; struct fields that the message lacks are left alone. One struct thus
// serves every distribution, and a small one reads only what it needs.
//
//	numbers         any Go number type, checked for range
//	arrays          a slice, a Go array such as [16]byte, or a *List (no copy)
//	messages        a struct, or a *Message (no copy)
//	Time, Duration  also time.Time, time.Duration, or float seconds; the zero
//	                time.Time stands for the zero stamp in both directions
//	anything        a pointer to the above, or any; nil writes the default
//
// Everything in this package is safe for concurrent use.
package msgs
