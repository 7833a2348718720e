package ports

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"bt_executor/msgs"
	"bt_executor/rosbridge/geom"
)

// goals is nav_msgs/Goals.
type goals struct {
	Header geom.Header
	Goals  any
}

// regroup turns a list of poses into nav_msgs/Goals, or the reverse, as the field needs.
func (r Reader) regroup(ft msgs.FieldType, x any) any {
	m, isMessage := x.(*msgs.Message)
	_, isList := x.(*msgs.List)
	switch {
	case isMessage && m.Type().Name() == goalsType && ft.Shape != msgs.Single:
		x, _ = m.Field("goals")
	case ft.Shape == msgs.Single && (isList || reflect.ValueOf(x).Kind() == reflect.Slice):
		return goals{geom.Header{FrameID: r.Frame()}, x}
	}
	return x
}

// messages returns the items of a slice, or of a list in YAML or JSON, as messages of type t.
func (r Reader) messages(t *msgs.Type, x any) ([]*msgs.Message, error) {
	if text, ok := x.(string); ok {
		if data, isJSON := strings.CutPrefix(strings.TrimSpace(text), "json:"); isJSON {
			var items []json.RawMessage
			if err := json.Unmarshal([]byte(data), &items); err != nil {
				return nil, err
			}
			return each(len(items), func(i int) (*msgs.Message, error) { return t.ParseJSON(items[i]) })
		}
		var items []yaml.Node
		if err := yaml.Unmarshal([]byte(text), &items); err != nil {
			return nil, fmt.Errorf("%.60q is not a list of %s", text, t)
		}
		return each(len(items), func(i int) (*msgs.Message, error) { return r.message(t, &items[i]) })
	}
	items := reflect.ValueOf(x)
	if items.Kind() != reflect.Slice {
		return nil, fmt.Errorf("%.60s is not a list of %s", fmt.Sprint(x), t)
	}
	return each(items.Len(), func(i int) (*msgs.Message, error) { return r.message(t, items.Index(i).Interface()) })
}

func (r Reader) message(t *msgs.Type, x any) (m *msgs.Message, err error) {
	if text, ok := x.(string); ok {
		if x, err = r.fromText(Whole(t), text); err != nil {
			return nil, err
		}
	}
	m, _, err = t.FromAt(r.Now(), x)
	return m, err
}

func each[T any](n int, item func(i int) (T, error)) ([]T, error) {
	items := make([]T, n)
	for i := range items {
		var err error
		if items[i], err = item(i); err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return items, nil
}
