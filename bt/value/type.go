package value

// Type is the type of a port or of a blackboard entry. A nil *Type accepts
// anything. Two types with one name are the same type.
type Type struct {
	Name string
	// Parse reads a literal, or a string found on the blackboard.
	Parse func(text string) (Value, error)
	// Convert checks a value that is not a string, and may adapt it. Nil
	// accepts every value.
	Convert func(Value) (Value, error)

	kind  Kind
	width width
	// strict marks the types of BehaviorTree.CPP's own ports, which follow its
	// rules for sharing a key.
	strict bool
	enum   bool
}

// The types of BehaviorTree.CPP's own ports.
var (
	BoolType   = CodecOf[bool]().Type
	IntType    = CodecOf[int32]().Type
	UintType   = CodecOf[uint32]().Type
	RealType   = CodecOf[float64]().Type
	StringType = CodecOf[string]().Type
)

// NewType returns a type whose values are of the Go type T and are written as
// parse reads them.
func NewType[T any](name string, parse func(text string) (T, error)) *Type {
	codec := CodecOf[T]()
	return &Type{
		Name:    name,
		Convert: codec.Type.Coerce,
		Parse: func(text string) (Value, error) {
			x, err := parse(text)
			if err != nil {
				return Value{}, err
			}
			return codec.To(x), nil
		},
	}
}

func (t *Type) String() string {
	if t == nil {
		return "any"
	}
	return t.Name
}

// Coerce returns v as a value of the type, parsing it if it is a string.
func (t *Type) Coerce(v Value) (Value, error) {
	switch {
	case t == nil:
		return v, nil
	case v.kind == KindString && t.Parse != nil:
		return t.Parse(v.Str())
	case t.Convert != nil:
		return t.Convert(v)
	}
	return v, nil
}

// Clashes reports whether ports of the two types cannot share a key. Among
// numbers, only bool, int32, uint32 and float64 clash with one another, as they
// do in BehaviorTree.CPP; the others are checked value by value.
func (t *Type) Clashes(u *Type) bool {
	if t == nil || u == nil || t.Name == u.Name {
		return false
	}
	return t.strict && u.strict || !t.isScalar() || !u.isScalar()
}

func (t *Type) isScalar() bool { return t.kind != KindEmpty && t.kind != KindObject }

// IsStrict reports whether t is one of the types of BehaviorTree.CPP's own ports.
func (t *Type) IsStrict() bool { return t != nil && t.strict }

// IsEnum reports whether t is a named integer type, whose literals may be the
// names of scripting enums.
func (t *Type) IsEnum() bool { return t != nil && t.enum }

// Holds reports whether v is of the strict type t with no conversion.
func (t *Type) Holds(v Value) bool { return t.kind == v.kind && t.width == v.width }
