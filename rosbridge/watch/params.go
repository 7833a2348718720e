package watch

import (
	"cmp"
	"math"

	"bt_executor/bt/monitor"
	"bt_executor/bt/monitor/groot2"
	"bt_executor/rosbridge/param"
)

func declareRecordDir(store *param.Store) param.Param[string] {
	return param.Declare(store, param.Spec[string]{
		Name: "record_dir", Doc: "The folder in which each mission is recorded as a .btlog file. Empty records none.",
	})
}

func declareView(store *param.Store) *monitor.Address {
	return addressOf(declareHost(store, "view_host", "the web view"), declarePort(store, "view_port", 0, "The port of the web view; 0 serves none."))
}

// declareGroot2 gives one address: that of the first navigator that asks for Groot2,
// unless groot2_port is set.
func declareGroot2(store *param.Store, navigator bool) *monitor.Address {
	port := declarePort(store, "groot2_port", 0, "The port for Groot2, which also needs the next one; 0 serves none.")
	if navigator {
		port = cmp.Or(port,
			declareNavigatorPort(store, "navigate_to_pose", groot2.DefaultPort),
			declareNavigatorPort(store, "navigate_through_poses", groot2.DefaultPort+2))
	}
	return addressOf(declareHost(store, "groot2_host", "Groot2"), port)
}

func declareNavigatorPort(store *param.Store, name string, fallback int64) int64 {
	port := declarePort(store, name+".groot_server_port", fallback, "The port for Groot2. One port serves all navigators.")
	enabled := param.Declare(store, param.Spec[bool]{Name: name + ".enable_groot_monitoring", ReadOnly: true, Doc: "Serve Groot2."})
	if !enabled.Get() {
		return 0
	}
	return port
}

func declarePort(store *param.Store, name string, fallback int64, doc string) int64 {
	return param.Declare(store, param.Spec[int64]{Name: name, Default: fallback, Max: math.MaxUint16, ReadOnly: true, Doc: doc}).Get()
}

func declareHost(store *param.Store, name, what string) string {
	return param.Declare(store, param.Spec[string]{
		Name: name, Default: monitor.Loopback(0).Host, ReadOnly: true,
		Doc: "The interface for " + what + ". 0.0.0.0 lets other machines in, with no password.",
	}).Get()
}

func addressOf(host string, port int64) *monitor.Address {
	if port == 0 {
		return nil
	}
	address := monitor.Loopback(uint16(port))
	address.Host = cmp.Or(host, address.Host)
	return &address
}
