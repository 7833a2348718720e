package msgs

import (
	"math"
	"reflect"
	"time"
	"unsafe"

	"go.yaml.in/yaml/v3"
)

var (
	messageType  = reflect.TypeFor[*Message]()
	listType     = reflect.TypeFor[*List]()
	timeType     = reflect.TypeFor[time.Time]()
	durationType = reflect.TypeFor[time.Duration]()
	yamlNodeType = reflect.TypeFor[yaml.Node]()
	plainMapType = reflect.TypeFor[map[string]any]()
)

// leafOp binds the Go types that are not made of other bound types.
func leafOp(goType reflect.Type, ft FieldType) (op, bool) {
	single := ft.Shape == Single
	k, isNumber := goKind(goType)
	switch {
	case goType == messageType && single && ft.Kind == KindMessage:
		return messageOp(ft), true
	case goType == timeType && ft.holdsTime():
		return stampOp(stamp.time, timeStamp), true
	case goType == durationType && ft.holdsTime():
		return stampOp(stamp.duration, durationStamp), true
	case goType == durationType:
		return secondsAsDurationOp(ft), single && ft.Kind.Float()
	case isNumber && k.Float() && ft.holdsTime():
		return stampAsSecondsOp(goType), true
	case isNumber:
		return numberOp(goType, k, ft.Kind), single && ft.Kind.size() > 0 && (k == KindBool) == (ft.Kind == KindBool)
	case goType.Kind() == reflect.String && single && ft.Kind.Text():
		return textOp(ft), true
	}
	kind := goType.Kind()
	return dynamicOp(goType, ft), goType == listType && !single || goType == yamlNodeType ||
		kind == reflect.Interface || kind == reflect.Map || kind == reflect.String
}

func numberOp(goType reflect.Type, inGo, onWire Kind) op {
	if inGo == onWire && inGo != KindBool && littleEndianHost {
		return op{align: inGo.size(), size: inGo.size()}
	}
	return op{
		read: func(r *reader, p unsafe.Pointer) error {
			var n number
			n, r.pos = r.buf.number(onWire, r.pos)
			return n.store(inGo, reflect.NewAt(goType, p).Elem())
		},
		write: func(w *writer, p unsafe.Pointer) error {
			return w.number(onWire, goNumber(inGo, reflect.NewAt(goType, p).Elem()))
		},
	}
}

func textOp(ft FieldType) op {
	return op{
		read: func(r *reader, p unsafe.Pointer) error {
			var text []byte
			if text, r.pos = r.buf.text(ft.Kind, r.pos); string(text) != r.last {
				r.last = string(text)
			}
			*(*string)(p) = r.last
			return nil
		},
		write: func(w *writer, p unsafe.Pointer) error { return w.text(&ft, *(*string)(p)) },
	}
}

func messageOp(ft FieldType) op {
	return op{
		read: func(r *reader, p unsafe.Pointer) error {
			m := r.buf.message(ft.Message, r.pos)
			*(**Message)(p), r.pos = m, m.end
			return nil
		},
		write: func(w *writer, p unsafe.Pointer) error { return w.messageValue(ft, *(**Message)(p)) },
	}
}

func stampOp[T any](toGo func(stamp) T, fromGo func(T) stamp) op {
	return op{
		read: func(r *reader, p unsafe.Pointer) error {
			var s stamp
			s, r.pos = r.buf.stamp(r.pos)
			*(*T)(p) = toGo(s)
			return nil
		},
		write: func(w *writer, p unsafe.Pointer) error { return w.stamp(fromGo(*(*T)(p))) },
	}
}

// stampAsSecondsOp binds a Go float to a Time or a Duration.
func stampAsSecondsOp(goType reflect.Type) op {
	return op{
		read: func(r *reader, p unsafe.Pointer) error {
			var s stamp
			s, r.pos = r.buf.stamp(r.pos)
			reflect.NewAt(goType, p).Elem().SetFloat(s.duration().Seconds())
			return nil
		},
		write: func(w *writer, p unsafe.Pointer) error { return w.seconds(reflect.NewAt(goType, p).Elem().Float()) },
	}
}

// secondsAsDurationOp binds a time.Duration to a float field.
func secondsAsDurationOp(ft FieldType) op {
	return op{
		read: func(r *reader, p unsafe.Pointer) error {
			var seconds number
			seconds, r.pos = r.buf.number(ft.Kind, r.pos)
			nanoseconds, err := floatNumber(math.Round(seconds.float() * 1e9)).convert(KindInt64)
			if err != nil {
				return secondsOutOfRange(seconds.float())
			}
			*(*time.Duration)(p) = time.Duration(nanoseconds.bits)
			return nil
		},
		write: func(w *writer, p unsafe.Pointer) error { return w.durationValue(ft, *(*time.Duration)(p)) },
	}
}

// dynamicOp binds a Go type whose fit depends on the value.
func dynamicOp(goType reflect.Type, ft FieldType) op {
	return op{
		read: func(r *reader, p unsafe.Pointer) error {
			v := r.buf.value(&ft, r.pos)
			r.pos = r.buf.skip(&ft, r.pos)
			if goType == plainMapType {
				v = plain(v)
			}
			if !reflect.TypeOf(v).AssignableTo(goType) {
				return cannotBind(goType, ft)
			}
			reflect.NewAt(goType, p).Elem().Set(reflect.ValueOf(v))
			return nil
		},
		write: func(w *writer, p unsafe.Pointer) error {
			return w.value(ft, reflect.NewAt(goType, p).Elem().Interface())
		},
	}
}
