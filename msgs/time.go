package msgs

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
)

// stamp is a builtin_interfaces Time or Duration before its range is checked.
type stamp struct{ sec, nanosec int64 }

func timeStamp(t time.Time) stamp {
	if t.IsZero() {
		return stamp{}
	}
	return stamp{t.Unix(), int64(t.Nanosecond())}
}

func durationStamp(d time.Duration) stamp { return timeStamp(time.Unix(0, int64(d))) }

func (s stamp) time() time.Time {
	if s == (stamp{}) {
		return time.Time{}
	}
	return time.Unix(s.sec, s.nanosec)
}

func (s stamp) duration() time.Duration {
	return time.Duration(s.sec)*time.Second + time.Duration(s.nanosec)
}

func (b *buffer) stamp(pos int) (s stamp, next int) {
	pos = alignUp(pos, 4)
	return stamp{int64(int32(le.Uint32(b.data[pos:]))), int64(le.Uint32(b.data[pos+4:]))}, pos + 8
}

func (w *writer) stamp(s stamp) error {
	if s.sec != int64(int32(s.sec)) {
		return secondsOutOfRange(s.sec)
	}
	le.PutUint64(w.extend(4, 8), uint64(uint32(s.sec))|uint64(s.nanosec)<<32)
	return nil
}

func secondsOutOfRange(seconds any) error {
	return fmt.Errorf("%v seconds is out of range for a ROS time or duration", seconds)
}

func (w *writer) seconds(seconds float64) error {
	if !(seconds >= math.MinInt32 && seconds < math.MaxInt32+1) {
		return secondsOutOfRange(seconds)
	}
	whole, fraction := math.Modf(seconds)
	return w.stamp(durationStamp(time.Duration(whole)*time.Second + time.Duration(math.Round(fraction*1e9))))
}

// timeText writes a Time or Duration given as "now", "1.5" or "1500ms".
func (w *writer) timeText(ft FieldType, text string) error {
	if text == "now" && ft.Message.name == timeName {
		if w.now == nil {
			return errors.New("the current time is not known here; give the stamp as numbers")
		}
		w.usedNow = true
		return w.stamp(timeStamp(*w.now))
	}
	if n, err := parseNumber(KindFloat64, text); err == nil && n.kind != KindBool {
		return w.seconds(n.float())
	}
	if d, err := time.ParseDuration(strings.TrimSpace(text)); err == nil {
		return w.stamp(durationStamp(d))
	}
	return badText(ft, text)
}
