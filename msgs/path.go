package msgs

import (
	"fmt"
	"strconv"
	"strings"
)

// Path is a compiled way to one field of a message type.
type Path struct {
	text  string
	root  *Type
	steps []pathStep
	leaf  FieldType
}

// pathStep picks a field of a message or an element of a list.
type pathStep struct {
	from  FieldType
	index int
	text  string // the path up to, but not including, this step
}

// Path compiles a path such as "pose.position.x" or "poses[2].header". An index
// may also be written "poses.2", and a negative one counts from the end. The
// empty path is the whole message.
func (t *Type) Path(text string) (*Path, error) {
	p := &Path{text: text, root: t, leaf: t.asField()}
	if text == "" {
		return p, nil
	}
	prefix := ""
	for part := range strings.SplitSeq(strings.ReplaceAll(text, "[", ".["), ".") {
		step := pathStep{from: p.leaf, text: prefix}
		var err error
		if p.leaf.Shape == Single {
			step.index, err = p.enterField(part)
		} else {
			step.index, err = p.enterElement(part)
			part = fmt.Sprintf("[%d]", step.index)
		}
		if err != nil {
			return nil, inField(prefix, err)
		}
		p.steps = append(p.steps, step)
		prefix = strings.TrimPrefix(joinPath(prefix, part), ".")
	}
	return p, nil
}

func (p *Path) enterField(name string) (int, error) {
	t := p.leaf.Message
	if _, isIndex := parseIndex(name); isIndex {
		return 0, fmt.Errorf("%s is not a list", p.leaf)
	}
	if t == nil {
		return 0, fmt.Errorf("%s has no field %s", p.leaf, quote(name))
	}
	i, ok := t.index[name]
	if !ok {
		return 0, t.unknownField(name)
	}
	p.leaf = t.fields[i].Type
	return i, nil
}

func (p *Path) enterElement(part string) (int, error) {
	i, ok := parseIndex(part)
	if !ok {
		return 0, fmt.Errorf("%s is a list: want an index such as [0], got %s", p.leaf, quote(part))
	}
	if n := p.leaf.Len; n > 0 && (i >= n || i < -n) {
		return 0, fmt.Errorf("index %d is out of range for %s", i, p.leaf)
	}
	p.leaf = p.leaf.Elem()
	return i, nil
}

func parseIndex(part string) (int, bool) {
	if strings.HasPrefix(part, "[") && strings.HasSuffix(part, "]") {
		part = part[1 : len(part)-1]
	}
	i, err := strconv.Atoi(part)
	return i, err == nil
}

func (p *Path) String() string { return p.text }

// Type returns the type of the field that the path leads to.
func (p *Path) Type() FieldType { return p.leaf }

// Get returns the field as a bool, int64, uint64, float64, string, *Message or
// *List. It fails if m is of another type or a list in it is too short.
func (p *Path) Get(m *Message) (any, error) {
	pos, err := p.locate(m)
	if err != nil {
		return nil, err
	}
	if len(p.steps) == 0 {
		return m, nil
	}
	return m.buf.value(&p.leaf, pos), nil
}

// To is like [Message.To] for the field alone.
func (p *Path) To(m *Message, dst any) error {
	pos, err := p.locate(m)
	if err != nil {
		return err
	}
	return inField(p.text, readInto(dst, p.leaf, m.buf, pos))
}

func (p *Path) check(m *Message) error {
	if !p.root.Same(m.typ) {
		return mismatch(p.root.asField(), m.typ.name)
	}
	return nil
}

func (p *Path) locate(m *Message) (int, error) {
	if err := p.check(m); err != nil {
		return 0, err
	}
	pos := m.pos
	for i := range p.steps {
		step := &p.steps[i]
		if step.from.Shape == Single {
			pos = m.buf.fieldStart(step.from.Message, pos, step.index)
			continue
		}
		n, first := m.buf.elems(&step.from, pos)
		index := step.among(n)
		if index < 0 || index >= n {
			return 0, inField(step.text, noElement(step.index, n))
		}
		pos = m.buf.elemStart(&step.from, first, n, index)
	}
	return pos, nil
}

// among resolves the step's index in a list of n.
func (s *pathStep) among(n int) int {
	if s.index < 0 {
		return s.index + n
	}
	return s.index
}

func noElement(index, n int) error {
	return fmt.Errorf("index %d is %w for a list of %d", index, ErrNoElement, n)
}
