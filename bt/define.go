package bt

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"bt_executor/bt/value"
)

// behaviorOf is satisfied by a pointer to a struct that has a Tick method.
type behaviorOf[T any] interface {
	*T
	Behavior
}

// Action returns the spec of an action. Each node is a copy of prototype, which
// can so carry what the nodes depend on. Its exported [In], [Out] and [InOut]
// fields, those of embedded structs too, are the ports, described by the tags
// port, default and doc. It panics if such a field has no port tag.
//
// Unless the action is a [Halter], it must finish within one tick.
func Action[T any, P behaviorOf[T]](id, doc string, prototype T) *Spec {
	return define(id, KindAction, doc, prototype, func(p *T) Behavior { return P(p) })
}

// Condition is like [Action], for a node that only tests something.
func Condition[T any, P behaviorOf[T]](id, doc string, prototype T) *Spec {
	return define(id, KindCondition, doc, prototype, func(p *T) Behavior { return P(p) })
}

// Control is like [Action], for a node with one or more children.
func Control[T any, P behaviorOf[T]](id, doc string, prototype T) *Spec {
	return define(id, KindControl, doc, prototype, func(p *T) Behavior { return P(p) })
}

// Decorator is like [Action], for a node with one child. A child that has ended
// is reset after each tick of the decorator.
func Decorator[T any, P behaviorOf[T]](id, doc string, prototype T) *Spec {
	return define(id, KindDecorator, doc, prototype, func(p *T) Behavior { return P(p) })
}

// StatefulAction is like [Action], for a node that is [Stateful].
func StatefulAction[T any, P interface {
	*T
	Stateful
}](id, doc string, prototype T) *Spec {
	return define(id, KindAction, doc, prototype, func(p *T) Behavior { return FromStateful(P(p)) })
}

// portField is implemented by pointers to In, Out and InOut.
type portField interface {
	describe() (Direction, *value.Type)
	bind(c *Config, name string)
}

func define[T any](id string, kind Kind, doc string, prototype T, behavior func(*T) Behavior) *Spec {
	spec := &Spec{ID: id, Kind: kind, Doc: doc}
	var fields []reflect.StructField
	for _, f := range exportedFields(reflect.TypeFor[T]()) {
		if field, ok := reflect.New(f.Type).Interface().(portField); ok {
			direction, typ := field.describe()
			port := taggedPort(id, f, direction, typ)
			f.Name = port.Name
			spec.Ports, fields = append(spec.Ports, port), append(fields, f)
		}
	}
	spec.New = func(c *Config) (Behavior, error) {
		node := new(T)
		*node = prototype
		for _, f := range fields {
			if len(spec.Ports) < len(fields) && spec.Port(f.Name) == nil { // removed from the spec, so always left out
				c.bindings = append(c.bindings, binding{port: &Port{Name: f.Name}, err: ErrNoValue})
			}
			reflect.ValueOf(node).Elem().FieldByIndex(f.Index).Addr().Interface().(portField).bind(c, f.Name)
		}
		if i, ok := any(node).(Initializer); ok {
			if err := i.Init(c); err != nil {
				return nil, err
			}
		}
		return behavior(node), nil
	}
	return spec
}

func exportedFields(t reflect.Type) []reflect.StructField {
	if t.Kind() != reflect.Struct {
		return nil
	}
	return slices.DeleteFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool {
		if !f.IsExported() && f.Tag.Get("port") != "" {
			panic(fmt.Sprintf("bt: the port field %s.%s must be exported", t, f.Name))
		}
		return !f.IsExported() || f.Anonymous
	})
}

func taggedPort(id string, f reflect.StructField, direction Direction, typ *value.Type) Port {
	name, option, _ := strings.Cut(f.Tag.Get("port"), ",")
	need := slices.Index([]string{Optional: "", Expected: "expected", Required: "required"}, option)
	if name == "" || need < 0 {
		panic(fmt.Sprintf("bt: the field %s of %s needs a tag such as `port:\"name\"` or `port:\"name,required\"`", f.Name, id))
	}
	text, hasDefault := f.Tag.Lookup("default")
	return Port{
		Name: name, Direction: direction, Type: typ, Need: Need(need),
		Default: text, EmptyDefault: hasDefault && text == "", Doc: f.Tag.Get("doc"),
	}
}
