package msgs

import (
	"fmt"
	"strings"

	"bt_executor/internal/spell"
)

// definer adds the types of one definition to a registry. Its first error sticks.
type definer struct {
	r         *Registry
	name      typeName
	installed bool
	err       error
}

var sectionCounts = map[string]int{msgCategory: 1, srvCategory: 2, actionCategory: 3}

func (d *definer) define(file, text string) error {
	parts, err := parseDefinition(file, text, d.resolve)
	if err != nil {
		return err
	}
	if want := sectionCounts[d.name.category]; len(parts) != want {
		return fmt.Errorf("%s: %s has %d lines of \"---\", not %d", file, categoryNouns[d.name.category], want-1, len(parts)-1)
	}
	switch d.name.category {
	case msgCategory:
		d.message("", parts[0])
	case srvCategory:
		d.service("", parts[0], parts[1])
	default:
		d.action(parts[0], parts[1], parts[2])
	}
	return d.err
}

// resolve finds a field's type, which may leave out the definition's own package.
func (d *definer) resolve(name string) (*Type, error) {
	if strings.Contains(name, "/") {
		return lookUp(d.r, d.r.messages, name, msgCategory)
	}
	if name != "" && name[0] >= 'a' {
		return nil, fmt.Errorf("%w %s%s", ErrUnknownType, quote(name), spell.Suffix(name, kindNames[:KindMessage]))
	}
	return lookUp(d.r, d.r.messages, d.name.pkg+"/msg/"+name, msgCategory)
}

func (d *definer) message(suffix string, s section) *Type {
	if d.err != nil {
		return nil
	}
	var t *Type
	if t, d.err = newType(d.name.String()+suffix, d.installed, s.fields, s.constants); d.err == nil {
		d.r.messages[t.name] = t
	}
	return t
}

func (d *definer) service(suffix string, request, response section) *Service {
	s := &Service{d.name.String() + suffix, d.message(suffix+"_Request", request), d.message(suffix+"_Response", response)}
	if d.err == nil {
		d.r.services[s.Name] = s
	}
	return s
}

func (d *definer) action(goal, result, feedback section) {
	a := &Action{
		Name:     d.name.String(),
		Goal:     d.message("_Goal", goal),
		Result:   d.message("_Result", result),
		Feedback: d.message("_Feedback", feedback),
	}
	goalID, stamp := d.standardField("goal_id", "unique_identifier_msgs/msg/UUID"), d.standardField("stamp", timeName)
	holding := func(name string, t *Type) Field { return Field{Name: name, Type: t.asField()} }
	of := func(fields ...Field) section { return section{fields: fields} }
	a.SendGoal = d.service("_SendGoal",
		of(goalID, holding("goal", a.Goal)),
		of(Field{Name: "accepted", Type: FieldType{Kind: KindBool}}, stamp))
	a.GetResult = d.service("_GetResult",
		of(goalID),
		of(Field{Name: "status", Type: FieldType{Kind: KindInt8}}, holding("result", a.Result)))
	a.FeedbackMessage = d.message("_FeedbackMessage", of(goalID, holding("feedback", a.Feedback)))
	if d.err == nil {
		d.r.actions[a.Name] = a
	}
}

func (d *definer) standardField(name, typeName string) Field {
	var t *Type
	if d.err == nil {
		t, d.err = d.resolve(typeName)
	}
	return Field{Name: name, Type: t.asField()}
}
