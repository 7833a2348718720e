package msgs

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

func bindStruct(goType reflect.Type, t *Type) (binding, error) {
	if len(t.fields) == 0 {
		return binding{absentOp(&Field{Type: t.asField()})}, nil
	}
	members := structMembers(goType)
	var b binding
	for i := range t.fields {
		f := &t.fields[i]
		member, ok := members[foldName(f.Name)]
		if !ok {
			b = b.add(absentOp(f))
			continue
		}
		inner, err := bind(member.Type, f.Type)
		if err != nil {
			return nil, inField(f.Name, err)
		}
		if kind := member.Type.Kind(); kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Map {
			inner = binding{optionalOp(inner, f)}
		}
		for _, o := range inner {
			o.path, o.offset = joinPath(f.Name, o.path), member.Offset+o.offset
			b = b.add(o)
		}
	}
	return b, nil
}

// structMembers returns the bindable fields by folded name, with their offsets
// in the outermost struct.
func structMembers(goType reflect.Type) map[string]reflect.StructField {
	members := map[string]reflect.StructField{}
	for f := range goType.Fields() {
		name, tagged := f.Tag.Lookup("ros")
		if !tagged {
			name = f.Name
		}
		if f.IsExported() && name != "-" {
			members[foldName(name)] = f
		}
	}
	for f := range goType.Fields() {
		if !f.Anonymous || f.Type.Kind() != reflect.Struct || f.Tag.Get("ros") != "" {
			continue
		}
		for name, promoted := range structMembers(f.Type) {
			if _, hidden := members[name]; !hidden {
				promoted.Offset += f.Offset
				members[name] = promoted
			}
		}
	}
	return members
}

// unrelated reports whether goType is or holds structs with fields, none of
// which t has. Such a value would be written as the default message.
func unrelated(goType reflect.Type, t *Type) bool {
	if kind := goType.Kind(); kind == reflect.Slice || kind == reflect.Array {
		goType = goType.Elem()
	}
	if t == nil || goType.Kind() != reflect.Struct || goType == timeType || goType == yamlNodeType || goType.NumField() == 0 {
		return false
	}
	if known, ok := t.unrelated.Load(goType); ok {
		return known.(bool)
	}
	members := structMembers(goType)
	verdict := !slices.ContainsFunc(t.names, func(name string) bool { return members[foldName(name)].Type != nil })
	t.unrelated.Store(goType, verdict)
	return verdict
}

func foldName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// absentOp handles a field that the struct lacks.
func absentOp(f *Field) op {
	o := op{
		read:  func(r *reader, _ unsafe.Pointer) error { r.pos = r.buf.skip(&f.Type, r.pos); return nil },
		write: func(w *writer, _ unsafe.Pointer) error { w.fieldDefault(f); return nil },
	}
	if f.Type.fixed() {
		run := new(stride)
		run.extend(f.Type.after)
		o.read = func(r *reader, _ unsafe.Pointer) error { r.pos = run.after(r.pos); return nil }
	}
	return o
}

// optionalOp writes the field's default in place of a nil pointer, map or
// interface, each of which is nil exactly when its first word is.
func optionalOp(inner binding, f *Field) op {
	return op{read: inner.read, write: func(w *writer, p unsafe.Pointer) error {
		if *(*unsafe.Pointer)(p) == nil {
			w.fieldDefault(f)
			return nil
		}
		return inner.write(w, p)
	}}
}
