package param

import "fmt"

// Spec declares a parameter. Only Name is required.
type Spec[T Native] struct {
	Name, Doc string
	Default   T
	// ReadOnly parameters can be given at start only.
	ReadOnly bool
	// Min and Max bound a number, unless they are equal.
	Min, Max float64
	// Choices, if any, are the values that a string may have.
	Choices []string
}

// Param is a declared parameter.
type Param[T Native] struct {
	store *Store
	name  string
}

// Declare adds a parameter, which `ros2 param` then shows. If the value given
// at start does not fit, it keeps its default and [Store.Err] says why.
// Declaring a name again gives the existing parameter.
func Declare[T Native](s *Store, spec Spec[T]) Param[T] {
	value := Of(spec.Default)
	e := &entry{value: value, Descriptor: Descriptor{
		Name: spec.Name, Doc: spec.Doc, Type: value.Type, ReadOnly: spec.ReadOnly,
		Min: spec.Min, Max: spec.Max, Choices: spec.Choices,
	}}
	if value, added := s.add(e); added {
		s.tell(Change{Declared: []Named{{spec.Name, value}}})
	}
	return Param[T]{s, spec.Name}
}

func (s *Store) add(e *entry) (Value, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier, ok := s.declared[e.Name]; ok {
		if earlier.Type != e.Type {
			s.faults = append(s.faults, fmt.Errorf("parameter %s is declared both as %s and as %s", e.Name, earlier.Type, e.Type))
		}
		return Value{}, false
	}
	s.declared[e.Name] = e
	if o, ok := s.overrides[e.Name]; ok {
		given, err := o.as(e.Type)
		if err == nil {
			err = e.admit(given)
		}
		if err == nil {
			e.value = given
		} else {
			s.faults = append(s.faults, o.fault(err))
		}
	}
	return e.value, true
}

// Get returns the parameter's present value. A list must not be changed.
func (p Param[T]) Get() T {
	value, _ := p.store.Lookup(p.name)
	x, _ := value.Any().(T)
	return x
}

// Get reads a parameter whether it is declared or not. It returns fallback if
// there is none, and with an error if its value has another type.
func Get[T Native](s *Store, name string, fallback T) (T, error) {
	value, ok := s.Lookup(name)
	if !ok {
		return fallback, nil
	}
	o := Override{Name: name, Value: value, Text: value.String(), Source: "this node"}
	if _, _, declared := s.Describe(name); !declared {
		o = s.overrides[name] // never written after NewStore
	}
	value, err := o.as(Of(fallback).Type)
	if err != nil {
		return fallback, o.fault(err)
	}
	return value.Any().(T), nil
}
