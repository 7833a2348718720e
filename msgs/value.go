package msgs

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

var errNoValue = errors.New("no value is given")

// From builds a message from a dynamic value: a struct or a pointer to one, a
// map, YAML text, a *yaml.Node or a *Message of this type. Nil and blank text
// give the default message.
func (t *Type) From(v any) (*Message, error) {
	w := newWriter(t.minSize)
	w.anyStruct = true
	return w.whole(t, v)
}

// FromAt is From for values that users supply. It also takes "now" for a Time and
// "auto" for a Header, which stand for the given time, and reports whether v
// used either and so must be built again each time it is sent. Like
// [Message.With], it refuses a struct that has no field in common with its message.
func (t *Type) FromAt(now time.Time, v any) (m *Message, usedNow bool, err error) {
	w := newWriter(t.minSize)
	w.now = &now
	m, err = w.whole(t, v)
	return m, w.usedNow, err
}

func (w *writer) whole(t *Type, v any) (*Message, error) {
	switch v := v.(type) {
	case nil:
		return t.Default(), nil
	case string:
		if strings.TrimSpace(v) == "" {
			return t.Default(), nil
		}
	case *Message:
		if v != nil && t.Same(v.typ) {
			return v, nil
		}
	}
	if err := w.value(t.asField(), v); err != nil {
		return nil, err
	}
	return w.message(t), nil
}

// lister is a list of dynamic values.
type lister interface {
	Len() int
	Index(i int) any
}

// record is a set of named dynamic values.
type record interface {
	FieldNames() []string
	Field(name string) (any, bool)
}

// value writes a dynamic value.
func (w *writer) value(ft FieldType, v any) error {
	switch v := v.(type) {
	case nil:
		return errNoValue
	case string:
		return w.stringValue(ft, v)
	case json.Number:
		return w.scalar(ft, string(v))
	case *Message:
		return w.messageValue(ft, v)
	case *List:
		return w.listValue(ft, v)
	case *yaml.Node:
		return w.yamlNode(ft, v)
	case yaml.Node:
		return w.yamlNode(ft, &v)
	case map[string]any:
		keys := slices.Sorted(maps.Keys(v))
		return w.mapping(ft, keys, func(i int) any { return v[keys[i]] })
	case record:
		keys := v.FieldNames()
		return w.mapping(ft, keys, func(i int) any {
			field, _ := v.Field(keys[i])
			return field
		})
	case []any:
		return w.sequence(ft, len(v), func(i int) any { return v[i] })
	case lister:
		return w.sequence(ft, v.Len(), v.Index)
	case time.Duration:
		return w.durationValue(ft, v)
	}
	return w.reflected(ft, reflect.ValueOf(v))
}

func (w *writer) reflected(ft FieldType, v reflect.Value) error {
	if k, ok := goKind(v.Type()); ok {
		return w.numberValue(ft, goNumber(k, v))
	}
	switch v.Kind() {
	case reflect.String:
		return w.stringValue(ft, v.String())
	case reflect.Map:
		if v.Type().Key().Kind() != reflect.String {
			return mismatch(ft, v.Type().String())
		}
		entries := make(map[string]any, v.Len())
		for key, value := range v.Seq2() {
			entries[key.String()] = value.Interface()
		}
		return w.value(ft, entries)
	case reflect.Pointer:
		if v.IsNil() {
			return errNoValue
		}
	default:
		addressable := reflect.New(v.Type())
		addressable.Elem().Set(v)
		v = addressable
	}
	goType := v.Type().Elem()
	if !w.anyStruct && unrelated(goType, ft.Message) {
		return cannotBind(goType, ft)
	}
	b, err := bind(goType, ft)
	if err != nil {
		return err
	}
	return b.write(w, v.UnsafePointer())
}

func (w *writer) numberValue(ft FieldType, n number) error {
	switch {
	case ft.Shape != Single:
	case ft.Kind.Text():
		return w.text(&ft, fmt.Sprint(n.value()))
	case ft.Kind != KindMessage:
		return w.number(ft.Kind, n)
	case ft.Message.isTime && n.kind != KindBool:
		return w.seconds(n.float())
	}
	return mismatch(ft, fmt.Sprint(n.value()))
}

func (w *writer) durationValue(ft FieldType, d time.Duration) error {
	switch {
	case ft.holdsTime():
		return w.stamp(durationStamp(d))
	case ft.Shape == Single && ft.Kind.Float():
		return w.number(ft.Kind, floatNumber(d.Seconds()))
	}
	return mismatch(ft, "the duration "+d.String())
}

func (ft FieldType) holdsTime() bool {
	return ft.Shape == Single && ft.Message != nil && ft.Message.isTime
}

func (w *writer) messageValue(ft FieldType, m *Message) error {
	switch {
	case m == nil:
		return errNoValue
	case ft.Shape == Single && m.typ.Same(ft.Message):
		w.copy(&ft, m.span)
		return nil
	case ft.Shape == Single && ft.Message != nil && ft.Message.name == m.typ.name:
		return mismatch(ft, "one with the layout of another distribution")
	}
	return mismatch(ft, m.typ.name)
}

func (w *writer) listValue(ft FieldType, l *List) error {
	if l == nil {
		return errNoValue
	}
	if ft.Shape == Single || !ft.sameElem(l.elem) {
		return w.sequence(ft, l.Len(), l.Index)
	}
	if err := w.length(&ft, l.Len()); err != nil {
		return err
	}
	w.copyList(l)
	return nil
}

func (w *writer) sequence(ft FieldType, n int, elem func(i int) any) error {
	if ft.Shape == Single {
		return mismatch(ft, "a list")
	}
	if err := w.length(&ft, n); err != nil {
		return err
	}
	for i := range n {
		if err := w.value(ft.Elem(), elem(i)); err != nil {
			return inElement(i, err)
		}
		if err := w.checkSize(); err != nil {
			return err
		}
	}
	return nil
}

// typeKey is the optional entry with which BehaviorTree.CPP's JSON names a type.
const typeKey = "__type"

// mapping writes a message whose fields are given by name.
func (w *writer) mapping(ft FieldType, keys []string, entry func(i int) any) error {
	t := ft.Message
	if t == nil || ft.Shape != Single {
		return mismatch(ft, "a map")
	}
	given := slices.Repeat([]int{-1}, len(t.fields))
	for position, key := range keys {
		switch i, ok := t.index[key]; {
		case key == typeKey:
			if err := t.checkTypeEntry(entry(position)); err != nil {
				return err
			}
		case !ok:
			return t.unknownField(key)
		case given[i] >= 0:
			return inField(key, errors.New("it is given twice"))
		default:
			given[i] = position
		}
	}
	w.emptyGuard(t)
	for i := range t.fields {
		f := &t.fields[i]
		if given[i] < 0 {
			w.fieldDefault(f)
		} else if err := w.value(f.Type, entry(given[i])); err != nil {
			return inField(f.Name, err)
		}
		if err := w.checkSize(); err != nil {
			return err
		}
	}
	return nil
}

// checkTypeEntry accepts the type's name in its ROS, C++ or bare form.
func (t *Type) checkTypeEntry(entry any) error {
	name := fmt.Sprint(entry)
	if node, ok := entry.(*yaml.Node); ok {
		name = node.Value
	}
	written := strings.ReplaceAll(name, "::", "/")
	if !strings.HasSuffix("/"+t.name, "/"+written) && written != strings.Replace(t.name, "/msg/", "/", 1) {
		return mismatch(t.asField(), typeKey+" "+quote(name))
	}
	return nil
}
