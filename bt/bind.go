package bt

import (
	"cmp"
	"slices"
	"strings"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/model"
	"bt_executor/bt/value"
	"bt_executor/internal/spell"
)

// binding is what one port of the node being made is connected to.
type binding struct {
	port     *Port
	attr     *model.Attr // nil if the port is left out
	given    bool
	key      string
	ref      blackboard.Ref
	literal  value.Value
	err      error // why there is no literal
	reported bool  // a load error already covers the port
}

// KeyOf returns the key that the text of a port names, if it names one: "{key}",
// or "{=}" or "=" for the port's own name. Braces that hold a colon are a literal.
func KeyOf(port, text string) (key string, ok bool) {
	if text == "=" || text == "{=}" {
		return port, true
	}
	text = strings.Trim(text, " ")
	if len(text) < 3 || text[0] != '{' || text[len(text)-1] != '}' || strings.Contains(text, ":") {
		return "", false
	}
	return text[1 : len(text)-1], true
}

// IsPortName tells ports from conditions and from the attributes of editors.
func IsPortName(name string) bool {
	return name != "" && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z' && !strings.Contains(name, ":")
}

func (c *Config) bindAttributes() {
	n := c.node
	c.bindings = c.bindings[:0]
	for i := range n.spec.Ports {
		c.bindings = append(c.bindings, binding{port: &n.spec.Ports[i]})
	}
	for i := range n.element.Attrs {
		switch a := &n.element.Attrs[i]; {
		case !IsPortName(a.Name):
			c.bindCondition(a)
		case n.kind != KindSubTree:
			c.matchPort(a)
		}
	}
	// Last first, which is the order in which BehaviorTree.CPP lets the ports
	// of one node fix the type of a key.
	for i := range slices.Backward(c.bindings) {
		c.connect(&c.bindings[i])
	}
}

func (c *Config) bindCondition(a *model.Attr) {
	if i := slices.Index(conditionNames, a.Name); i >= 0 {
		c.node.ensureExtras().scripts[i] = c.Script(a.Name, a.Value)
	} else if hint := c.builder.hint(a.Name, reservedAttributes); hint != "" && !slices.Contains(reservedAttributes(), a.Name) {
		c.builder.warnf(a.Pos, "unknown-attribute", hint, "the attribute %q has no effect", a.Name)
	}
}

func reservedAttributes() []string { return append(slices.Clip(conditionNames), autoremapAttr) }

func (c *Config) matchPort(a *model.Attr) {
	spec := c.node.spec
	for i := range spec.Ports {
		if spec.Ports[i].Name == a.Name {
			c.bindings[i].attr = a
			return
		}
	}
	if spec.OpenPorts != nil {
		if port, ok := spec.OpenPorts(a.Name); ok {
			port.Name = a.Name
			c.bindings = append(c.bindings, binding{port: &port, attr: a})
			return
		}
	}
	names := make([]string, len(spec.Ports))
	for i, p := range spec.Ports {
		names[i] = p.Name
	}
	fix := spell.Hint(a.Name, names)
	if r := c.builder.Registry; r.IsBundled(spec.ID) {
		fix = cmp.Or(r.hints[spec.ID+"."+a.Name], r.hints["."+a.Name], fix)
	}
	if fix == "" && len(names) > 0 {
		fix = "its ports are " + strings.Join(names, ", ")
	}
	c.builder.errorf(a.Pos, "unknown-port", fix, "%s has no port %q", c.node.element.Type, a.Name)
}

func (c *Config) connect(b *binding) {
	port, text, pos := b.port, b.port.Default, c.node.Pos()
	textual := port.Type == nil || port.Type == value.StringType
	strict := c.builder.Strict && !textual && b.attr != nil
	b.given = text != "" || port.EmptyDefault
	if b.attr != nil {
		pos = b.attr.Pos
		// Editors write every port, and leave empty those that were not filled in.
		if b.attr.Value != "" || textual || strict {
			text, b.given = b.attr.Value, true
		} else {
			b.attr = nil
		}
	}
	if !b.given {
		c.leftOut(b, pos)
	} else if key, ok := c.keyOf(port, text); ok && (!strict || text[0] == '{' && text[len(text)-1] == '}') {
		c.connectKey(b, key, model.Attr{Name: port.Name, Value: text, Pos: pos})
	} else {
		c.connectLiteral(b, text, pos)
	}
}

func (c *Config) leftOut(b *binding, pos model.Pos) {
	b.err, b.reported = ErrNoValue, b.port.Need == Required
	if b.port.Need != Optional {
		c.builder.report(model.Problem{
			Pos: pos, Warning: !b.reported, Code: "missing-port",
			Message: c.node.element.Type + ` needs a value for its port "` + b.port.Name + `"`,
		})
	}
}

func (c *Config) connectKey(b *binding, key string, a model.Attr) {
	port := b.port
	b.key, b.ref = key, c.node.Blackboard().Resolve(key)
	readsField := port.Direction == DirIn && b.ref.Source() != b.ref.Entry()
	if b.attr != nil && !readsField {
		if err := b.ref.Declare(port.Type); err != nil {
			b.reported = true
			c.builder.errorf(a.Pos, "type-clash", "use another key", "port %q: %v", port.Name, err)
		}
	}
	if c.builder.inspecting {
		c.recordUse(KeyUse{
			Attr: a, Key: key, Ref: b.ref, Port: port, Default: b.attr == nil,
			Read: port.Direction != DirOut, Write: port.Direction != DirIn,
		})
	}
}

func (c *Config) connectLiteral(b *binding, text string, pos model.Pos) {
	port := b.port
	b.literal, b.err = coerce(port.Type, value.String(text), c.enums())
	if b.err != nil && !c.builder.Strict {
		if v, err := coerce(port.Type, tidy(text), c.enums()); err == nil {
			b.literal, b.err = v, nil
		}
	}
	fix := ""
	if port.Direction == DirOut {
		fix = "to name a key, write {" + text + "}"
	}
	switch {
	case b.err == nil:
		if port.Direction == DirOut && text != "" {
			c.builder.warnf(pos, "output-literal", fix, "the output port %q is given no key, so nothing is written", port.Name)
		}
	case b.attr == nil || port.Type.IsEnum():
		// BehaviorTree.CPP loads these, and fails only when they are read.
		c.builder.warnf(pos, "bad-literal", fix, "port %q: %v", port.Name, b.err)
	default:
		b.reported = true
		c.builder.errorf(pos, "bad-literal", fix, "port %q: %v", port.Name, b.err)
	}
}

// tidy returns a literal or a list without the spaces and plus signs that
// people type around its items.
func tidy(text string) value.Value {
	items := strings.Split(text, ";")
	for i, item := range items {
		items[i] = strings.TrimPrefix(strings.TrimSpace(item), "+")
	}
	return value.String(strings.Join(items, ";"))
}
