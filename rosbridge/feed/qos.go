package feed

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"bt_executor/internal/spell"
	"bt_executor/rosbridge/transport"
)

// QoS is a quality of service as a port gives it. The zero value is "auto".
type QoS struct {
	transport.QoS
	// Fixed is false if a subscriber is to adapt to the publishers it finds.
	Fixed bool
}

// depth is how many messages may wait to be taken, unless a port says otherwise.
const depth = 100

var qosWords = map[string]func(*QoS){
	"auto":            func(q *QoS) { q.Fixed = false },
	"default":         func(*QoS) {},
	"reliable":        func(q *QoS) { q.BestEffort = false },
	"best_effort":     func(q *QoS) { q.BestEffort = true },
	"sensor_data":     func(q *QoS) { q.BestEffort, q.Depth = true, 5 },
	"volatile":        func(q *QoS) { q.TransientLocal = false },
	"transient_local": func(q *QoS) { q.TransientLocal = true },
	"latched":         func(q *QoS) { q.TransientLocal, q.Depth = true, 1 },
}

// UnmarshalText reads words such as "reliable transient_local 10", where a number is the depth.
func (q *QoS) UnmarshalText(text []byte) error {
	*q = QoS{Fixed: true}
	words := strings.FieldsFunc(strings.ToLower(string(text)), func(r rune) bool { return strings.ContainsRune(" ,;", r) })
	for _, word := range words {
		if apply := qosWords[strings.ReplaceAll(word, "-", "_")]; apply != nil {
			apply(q)
		} else if n, err := strconv.ParseUint(strings.TrimPrefix(word, "depth="), 10, 16); err == nil && n > 0 {
			q.Depth = int(n)
		} else {
			known := slices.Sorted(maps.Keys(qosWords))
			return fmt.Errorf("%q is not a depth or one of %s%s", word, strings.Join(known, ", "), spell.Suffix(word, known))
		}
	}
	return nil
}

// Profile returns the settings for one endpoint.
func (q QoS) Profile() transport.QoS {
	if q.Depth == 0 {
		q.Depth = depth
	}
	return q.QoS
}

// mismatch says why a subscriber cannot hear a publisher, or returns "".
func mismatch(subscriber, publisher transport.QoS) string {
	switch {
	case publisher.BestEffort && !subscriber.BestEffort:
		return "a publisher is best_effort, but the subscriber asks for reliable"
	case subscriber.TransientLocal && !publisher.TransientLocal:
		return "a publisher is volatile, but the subscriber asks for transient_local"
	}
	return ""
}
