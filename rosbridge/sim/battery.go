package sim

import "bt_executor/rosbridge/geom"

const (
	batteryRange = 50.0 // metres on a full charge
	chargingTime = 10.0 // seconds from empty to full
	dockRadius   = 0.3  // metres
)

// The values of sensor_msgs/BatteryState's power_supply_status.
const (
	charging    = 1
	discharging = 2
)

type batteryState struct {
	Percentage        float32
	PowerSupplyStatus uint8
	Present           bool
}

// battery drains with distance and charges on its dock. An empty one stops nothing.
type battery struct {
	dock   geom.Point
	used   float64 // from 0 to 1
	docked bool
}

func (b *battery) step(from, to geom.Point, dt float64) {
	if b.docked = to.Distance(b.dock) <= dockRadius; b.docked {
		b.used = max(0, b.used-dt/chargingTime)
	} else {
		b.used = min(1, b.used+from.Distance(to)/batteryRange)
	}
}

func (b *battery) state() batteryState {
	state := batteryState{Percentage: float32(1 - b.used), PowerSupplyStatus: discharging, Present: true}
	if b.docked {
		state.PowerSupplyStatus = charging
	}
	return state
}
