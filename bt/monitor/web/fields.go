package web

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"

	"bt_executor/bt/monitor"
	"bt_executor/bt/value"
)

// These keep an answer small, whatever the blackboard holds.
const (
	maxText    = 2000 // characters
	maxEntries = 500  // of a board
	maxItems   = 8    // of a list
	maxFields  = 200  // of one value
)

// field is a named value: text, or else parts.
type field struct {
	Name    string   `json:"name"`
	Text    string   `json:"text"`
	Seconds *float64 `json:"seconds,omitempty"` // of a duration
	Number  bool     `json:"number,omitempty"`
	Parts   []field  `json:"parts,omitempty"`
}

func describeBoard(name string, entries monitor.Entries) field {
	board, keys := field{Name: name}, slices.Sorted(maps.Keys(entries))
	for _, key := range keys[:min(len(keys), maxEntries)] {
		board.Parts = append(board.Parts, describe(key, entries[key].Any(), true))
	}
	return board.andMore(len(keys))
}

func (f field) andMore(total int) field {
	if more := total - len(f.Parts); more > 0 {
		f.Parts = append(f.Parts, field{Name: "…", Text: fmt.Sprintf("%d more", more)})
	}
	return f
}

// describe gives the parts of a message's parts only if deep.
func describe(name string, x any, deep bool) field {
	d := describer{room: maxFields}
	if deep {
		return d.field(name, x, maxFields)
	}
	return d.field(name, x, 1)
}

type describer struct{ room int }

func (d *describer) field(name string, x any, depth int) field {
	d.room--
	f := field{Name: name}
	more := func() bool { return depth > 0 && d.room > 0 }
	switch x := asList(x).(type) {
	case value.Record:
		names := x.FieldNames()
		for i := 0; i < len(names) && more(); i++ {
			part, _ := x.Field(names[i])
			f.Parts = append(f.Parts, d.field(names[i], part, depth-1))
		}
		return f.andMore(len(names))
	case value.List:
		f.Text = fmt.Sprintf("list of %d", x.Len())
		for i := 0; i < min(x.Len(), maxItems) && more(); i++ {
			f.Parts = append(f.Parts, d.field(strconv.Itoa(i), x.Index(i), depth-1))
		}
		return f.andMore(x.Len())
	case time.Duration:
		f.Text, f.Seconds = x.Round(time.Millisecond).String(), new(x.Seconds())
	case int, int64, uint64, float64:
		f.Text, f.Number = fmt.Sprint(x), true
	default:
		f.Text = shorten(fmt.Sprint(x))
	}
	return f
}

// slice is a Go slice as a [value.List].
type slice struct{ items reflect.Value }

func (s slice) Len() int        { return s.items.Len() }
func (s slice) Index(i int) any { return value.Of(s.items.Index(i).Interface()).Any() }

func asList(x any) any {
	if items := reflect.ValueOf(x); items.Kind() == reflect.Slice {
		return slice{items}
	}
	return x
}

func shorten(text string) string {
	if short := fmt.Sprintf("%.*s", maxText, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
