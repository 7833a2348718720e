package nav2

import (
	"math"
	"sync"
	"time"

	"bt_executor/rosbridge"
	"bt_executor/rosbridge/geom"
	"bt_executor/rosbridge/transport"
)

// maxReadings bounds the history of a source whose stamps stand still.
const maxReadings = 1024

// odometrySlack is for how long readings may wait while nothing asks for them.
const odometrySlack = 5 * time.Second

// Odometry is the recent speed of the robot. It is safe for concurrent use.
type Odometry struct {
	window time.Duration
	transport.Subscription

	mu             sync.Mutex
	history        []reading // those within the window, oldest first
	last, previous reading
}

type reading struct {
	Header struct{ Stamp time.Time }
	Twist  struct{ Twist geom.Twist }
}

// FollowOdometry subscribes to the odometry topic of the settings.
func FollowOdometry(node *rosbridge.Node, s Settings) (*Odometry, error) {
	o := &Odometry{window: s.FilterDuration}
	qos := transport.QoS{BestEffort: true, Depth: 30, Slack: odometrySlack}
	var err error
	o.Subscription, err = rosbridge.Subscribe(node, s.OdomTopic, "nav_msgs/msg/Odometry", qos, o.add)
	return o, err
}

func (o *Odometry) add(r reading) {
	o.mu.Lock()
	defer o.mu.Unlock()
	old := max(0, len(o.history)+1-maxReadings)
	for old < len(o.history) && r.Header.Stamp.Sub(o.history[old].Header.Stamp).Abs() > o.window {
		old++
	}
	o.history = append(append(o.history[:0], o.history[old:]...), r)
	o.previous, o.last = o.last, r
}

// Speed returns the speed in the plane, averaged over the window.
func (o *Odometry) Speed() float64 {
	o.CatchUp()
	o.mu.Lock()
	defer o.mu.Unlock()
	var sum geom.Point
	for _, r := range o.history {
		sum = sum.Add(r.Twist.Twist.Linear)
	}
	return math.Hypot(sum.X, sum.Y) / float64(max(1, len(o.history)))
}

// twist returns the last reading as it came.
func (o *Odometry) twist() geom.Twist {
	o.CatchUp()
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.last.Twist.Twist
}

// acceleration is forwards, between the last two readings.
func (o *Odometry) acceleration() float64 {
	o.CatchUp()
	o.mu.Lock()
	defer o.mu.Unlock()
	interval := o.last.Header.Stamp.Sub(o.previous.Header.Stamp)
	if interval <= 0 {
		return 0
	}
	return (o.last.Twist.Twist.Linear.X - o.previous.Twist.Twist.Linear.X) / interval.Seconds()
}
