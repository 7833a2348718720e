package param

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"bt_executor/internal/spell"
)

// Override is a value given when the node was started.
type Override struct {
	Name  string
	Value Value
	// Text is a single value as it was written, which is what a string
	// parameter takes when the text happens to look like a number.
	Text string
	// Source is where it was given: a file and line, or the flag.
	Source string
	// Shared marks a value that a wildcard gives to other nodes too.
	Shared bool
}

func (o Override) as(t Type) (Value, error) {
	if t == String && o.Value.Type < String {
		return Of(o.Text), nil
	}
	if o.Value.Type == String && t != String { // launch files and templates quote what they fill in
		if value, err := Parse(o.Value.StringValue).Convert(t); err == nil {
			return value, nil
		}
	}
	return o.Value.Convert(t)
}

func (o Override) fault(err error) error {
	return fmt.Errorf("%s: parameter %s: %w", o.Source, o.Name, err)
}

// Descriptor describes a declared parameter.
type Descriptor struct {
	Name, Doc string
	Type      Type
	ReadOnly  bool
	// Min and Max bound a number, unless they are equal.
	Min, Max float64
	// Choices, if any, are the values that a string may have.
	Choices []string
}

func (d Descriptor) admit(v Value) error {
	if number := v.DoubleValue + float64(v.IntegerValue); d.Min != d.Max && !(number >= d.Min && number <= d.Max) {
		return fmt.Errorf("%s is not between %g and %g", v, d.Min, d.Max)
	}
	if len(d.Choices) > 0 && !slices.Contains(d.Choices, v.StringValue) {
		return fmt.Errorf("%s is not one of %q%s", v, d.Choices, spell.Suffix(v.StringValue, d.Choices))
	}
	return nil
}

type entry struct {
	Descriptor
	value Value
}

// Store is the parameters of one node. It is safe for concurrent use.
type Store struct {
	mu        sync.Mutex
	overrides map[string]Override
	declared  map[string]*entry
	asked     map[string]bool // names read without being declared
	faults    []error
	watchers  []func(Change)
}

// Change tells of parameters that were declared or set.
type Change struct {
	Declared, Set []Named
}

// NewStore returns a store with the values given at start. Later ones win.
func NewStore(overrides []Override) *Store {
	s := &Store{overrides: map[string]Override{}, declared: map[string]*entry{}, asked: map[string]bool{}}
	for _, o := range overrides {
		s.overrides[o.Name] = o
	}
	return s
}

// Lookup returns a parameter's value: the declared one, or else the one given at start.
func (s *Store) Lookup(name string) (Value, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e, ok := s.declared[name]; ok {
		return e.value, true
	}
	s.asked[name] = true
	o, ok := s.overrides[name]
	return o.Value, ok
}

// Describe returns a declared parameter and its value.
func (s *Store) Describe(name string) (Descriptor, Value, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e, ok := s.declared[name]; ok {
		return e.Descriptor, e.value, true
	}
	return Descriptor{Name: name}, Value{}, false
}

// Names lists the declared parameters in order.
func (s *Store) Names() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.declared))
}

// Set changes all of the parameters or, if one is refused, none.
func (s *Store) Set(values ...Named) error {
	set, err := s.apply(values)
	if err == nil {
		s.tell(Change{Set: set})
	}
	return err
}

func (s *Store) apply(values []Named) ([]Named, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	set := make([]Named, len(values))
	for i, v := range values {
		e, ok := s.declared[v.Name]
		if !ok {
			return nil, fmt.Errorf("there is no parameter %q%s", v.Name, spell.Suffix(v.Name, slices.Collect(maps.Keys(s.declared))))
		}
		if e.ReadOnly {
			return nil, fmt.Errorf("parameter %s is read-only: give it when the node starts", v.Name)
		}
		value, err := v.Value.Convert(e.Type)
		if err == nil {
			err = e.admit(value)
		}
		if err != nil {
			return nil, fmt.Errorf("parameter %s: %w", v.Name, err)
		}
		set[i] = Named{v.Name, value}
	}
	for _, v := range set {
		s.declared[v.Name].value = v.Value
	}
	return set, nil
}

// Watch calls changed after each declaration and each Set, on the caller's goroutine.
func (s *Store) Watch(changed func(Change)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watchers = append(s.watchers, changed)
}

func (s *Store) tell(change Change) {
	s.mu.Lock()
	watchers := s.watchers
	s.mu.Unlock()
	for _, changed := range watchers {
		changed(change)
	}
}

// Err reports the values given at start that their declarations refused.
func (s *Store) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return errors.Join(s.faults...)
}

// Unknown returns a warning for each value given at start that nothing has
// declared or read. One that a wildcard shares with other nodes counts only if
// its name is close to one of ours.
func (s *Store) Unknown() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	known := slices.AppendSeq(slices.Collect(maps.Keys(s.declared)), maps.Keys(s.asked))
	var warnings []string
	for _, name := range slices.Sorted(maps.Keys(s.overrides)) {
		if s.declared[name] != nil || s.asked[name] {
			continue
		}
		if o, hint := s.overrides[name], spell.Suffix(name, known); hint != "" || !o.Shared {
			warnings = append(warnings, fmt.Sprintf("%s: unknown parameter %q is ignored%s", o.Source, name, hint))
		}
	}
	return warnings
}
