package value

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"bt_executor/internal/spell"
)

// ErrNoItem is wrapped by the error for an index that a list is too short for.
var ErrNoItem = errors.New("there is no item")

// Record is an immutable object with named fields, such as a ROS message.
type Record interface {
	Field(name string) (any, bool)
	FieldNames() []string
}

// List is an immutable sequence, such as an array in a ROS message.
type List interface {
	Len() int
	Index(i int) any
}

// SplitPath splits "a.b[0].c" into the key "a" and the steps "b", "0" and "c".
// There are no steps if text is not such a path.
func SplitPath(text string) (key string, steps []string) {
	at := strings.IndexAny(text, ".[")
	if at <= 0 {
		return text, nil
	}
	return text[:at], strings.FieldsFunc(text[at:], func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

// Field returns one part of v: a field of a [Record], a struct or a
// map[string]any, an item of a list (negative numbers count from the end), or
// a list's "length".
func (v Value) Field(step string) (Value, error) {
	if record, ok := v.record(); ok {
		if x, ok := record.Field(step); ok {
			return Of(x), nil
		}
		return Value{}, fmt.Errorf("there is no field %q%s", step, spell.Suffix(step, record.FieldNames()))
	}
	list, ok := v.list()
	if !ok {
		return Value{}, fmt.Errorf("%s has no field %q", v.Describe(), step)
	}
	if step == "length" {
		return Int(int64(list.Len())), nil
	}
	i, err := strconv.Atoi(step)
	if err != nil {
		return Value{}, fmt.Errorf("a list has numbered items and a length, but no field %q", step)
	}
	if i < 0 {
		i += list.Len()
	}
	if i < 0 || i >= list.Len() {
		return Value{}, fmt.Errorf("%w %s in a list of %d", ErrNoItem, step, list.Len())
	}
	return Of(list.Index(i)), nil
}

func (v Value) record() (Record, bool) {
	switch x := v.ref.(type) {
	case Record:
		return x, true
	case map[string]any:
		return mapRecord(x), true
	case List, stringData:
		return nil, false
	}
	r := reflect.Indirect(reflect.ValueOf(v.ref))
	return structRecord{r}, r.Kind() == reflect.Struct
}

func (v Value) list() (List, bool) {
	if list, ok := v.ref.(List); ok {
		return list, true
	}
	r := reflect.ValueOf(v.ref)
	return sliceList{r}, r.Kind() == reflect.Slice || r.Kind() == reflect.Array
}

type mapRecord map[string]any

func (m mapRecord) Field(name string) (any, bool) { x, ok := m[name]; return x, ok }
func (m mapRecord) FieldNames() []string          { return slices.Sorted(maps.Keys(m)) }

// structRecord finds the field MaxSpeed under that name or as max_speed.
type structRecord struct{ r reflect.Value }

func (s structRecord) Field(name string) (any, bool) {
	name = strings.ReplaceAll(name, "_", "")
	f := s.r.FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, name) })
	if !f.IsValid() || !f.CanInterface() {
		return nil, false
	}
	return f.Interface(), true
}

func (s structRecord) FieldNames() (names []string) {
	for _, f := range reflect.VisibleFields(s.r.Type()) {
		if f.IsExported() {
			names = append(names, f.Name)
		}
	}
	return names
}

type sliceList struct{ r reflect.Value }

func (s sliceList) Len() int        { return s.r.Len() }
func (s sliceList) Index(i int) any { return s.r.Index(i).Interface() }
