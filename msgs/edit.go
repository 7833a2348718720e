package msgs

import (
	"maps"
	"slices"
	"time"
)

// Edit gives the field at Path a dynamic value.
type Edit struct {
	Path  *Path
	Value any
}

// Set returns a copy of m with the field at path set to a dynamic value. To set
// one path often, or several at once, use [Message.With].
func (m *Message) Set(path string, value any) (*Message, error) {
	p, err := m.typ.Path(path)
	if err != nil {
		return nil, err
	}
	return m.With(Edit{p, value})
}

// With returns a copy of m with the edits made in order, copying m only once.
// Indexes just past the end of a sequence, with no gap, add elements to it.
func (m *Message) With(edits ...Edit) (*Message, error) {
	return m.edit(newWriter(m.typ.minSize), edits)
}

// WithAt is like With, but also takes "now" for a Time and "auto" for a Header,
// which stand for the given time. It reports whether an edit used either.
func (m *Message) WithAt(now time.Time, edits ...Edit) (edited *Message, usedNow bool, err error) {
	w := newWriter(m.typ.minSize)
	w.now = &now
	edited, err = m.edit(w, edits)
	return edited, w.usedNow, err
}

func (m *Message) edit(w *writer, edits []Edit) (*Message, error) {
	if len(edits) == 0 {
		return m, nil
	}
	for _, e := range edits {
		if err := e.Path.check(m); err != nil {
			return nil, err
		}
	}
	if err := w.edited(m.typ.asField(), m.span, edits, 0); err != nil {
		return nil, err
	}
	return w.message(m.typ), nil
}

// edited writes the value in src with edits, whose first depth steps lead to it.
func (w *writer) edited(ft FieldType, src span, edits []Edit, depth int) error {
	for i, e := range slices.Backward(edits) {
		if len(e.Path.steps) > depth {
			continue
		}
		if edits = edits[i+1:]; len(edits) == 0 {
			return w.value(ft, e.Value)
		}
		base := newWriter(0)
		base.conversion = w.conversion
		if err := base.value(ft, e.Value); err != nil {
			return err
		}
		src = base.written()
		break
	}
	switch {
	case len(edits) == 0:
		w.copy(&ft, src)
		return nil
	case ft.Shape == Single:
		return w.editedFields(ft.Message, src, edits, depth)
	}
	return w.editedElems(ft, src.buf.list(&ft, src.pos), edits, depth)
}

func (w *writer) editedFields(t *Type, src span, edits []Edit, depth int) error {
	own := make([]Edit, 0, len(edits))
	for i := range t.fields {
		f := &t.fields[i]
		own = own[:0]
		for _, e := range edits {
			if e.Path.steps[depth].index == i {
				own = append(own, e)
			}
		}
		src.end = src.buf.skip(&f.Type, src.pos)
		if err := w.edited(f.Type, src, own, depth+1); err != nil {
			return inField(f.Name, err)
		}
		src.pos = src.end
	}
	return nil
}

func (w *writer) editedElems(ft FieldType, old *List, edits []Edit, depth int) error {
	byIndex := map[int][]Edit{}
	for _, e := range edits {
		step := &e.Path.steps[depth]
		i := step.among(old.Len())
		if i < 0 {
			return noElement(step.index, old.Len())
		}
		byIndex[i] = append(byIndex[i], e)
	}
	indexes, n := slices.Sorted(maps.Keys(byIndex)), old.Len()
	for _, i := range indexes {
		if i > n {
			return noElement(i, n)
		}
		n = max(n, i+1)
	}
	if err := w.length(&ft, n); err != nil {
		return err
	}
	next := 0
	for _, i := range indexes {
		var src span
		if i < old.Len() {
			w.copyList(old.Slice(next, i))
			src, next = old.Slice(i, i+1).span(), i+1
		} else {
			w.copyList(old.Slice(next, old.Len()))
			fresh := newWriter(0)
			fresh.typeDefault(&old.elem)
			src, next = fresh.written(), old.Len()
		}
		if err := w.edited(old.elem, src, byIndex[i], depth+1); err != nil {
			return inElement(i, err)
		}
	}
	w.copyList(old.Slice(next, old.Len()))
	return nil
}
