package msgs

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const decimalCommaHint = "write decimals with a point, not a comma"

// ErrUnknownType is wrapped by the error for a type that a Registry lacks.
var ErrUnknownType = errors.New("unknown type")

// ErrNoElement is wrapped by the error for an index that a list is too short for.
var ErrNoElement = errors.New("out of range")

// FieldError is an error in one field of a message.
type FieldError struct {
	Path string // such as "poses[2].header"
	Err  error
}

func (e *FieldError) Error() string { return "field " + e.Path + ": " + e.Err.Error() }

func (e *FieldError) Unwrap() error { return e.Err }

// inField places err, which may be nil, inside the field of that name.
func inField(name string, err error) error {
	if err == nil || name == "" {
		return err
	}
	if inner, ok := errors.AsType[*FieldError](err); ok {
		return &FieldError{joinPath(name, inner.Path), inner.Err}
	}
	return &FieldError{name, err}
}

// inElement places err, which may be nil, inside element i of a list.
func inElement(i int, err error) error {
	if err == nil {
		return nil
	}
	return inField(fmt.Sprintf("[%d]", i), err)
}

func joinPath(outer, inner string) string {
	if inner == "" || strings.HasPrefix(inner, "[") {
		return outer + inner
	}
	return outer + "." + inner
}

// quote shows users' text in an error, cut to a readable length.
func quote(text string) string {
	const most = 80
	if len(text) > most {
		return strconv.Quote(strings.ToValidUTF8(text[:most], "")) + "..."
	}
	return strconv.Quote(text)
}

func mismatch(ft FieldType, got string) error {
	return fmt.Errorf("want %s, got %s", ft, got)
}
