// Command flood is both ends of a test that no method waits for a peer. "flood
// sink" reads a topic and serves a service. "flood" matches with it, and after a
// line on its standard input writes far more than DDS would hold unacknowledged.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"bt_executor/msgs"
	"bt_executor/rosbridge/connect"
	"bt_executor/rosbridge/transport"
)

const writes = 6000

var (
	topic   = transport.Endpoint{Name: "/flood", Type: "std_msgs/msg/String"}
	service = transport.Endpoint{Name: "/flood", Type: "std_srvs/srv/Trigger"}
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	node := must(connect.Open(transport.Identity{Name: "flood", Namespace: "/"}, os.Getenv("ROS_DISTRO")))
	if len(os.Args) > 1 {
		must(node.Subscribe(topic, func([]byte) {}))
		must(node.Serve(service, func([]byte, func([]byte) error) {}))
		time.Sleep(time.Hour)
	}

	publisher, client := must(node.Publisher(topic)), must(node.Client(service))
	for publisher.Matched() == 0 || !must(client.Ready()) {
		time.Sleep(time.Millisecond)
	}
	fmt.Println("matched")
	must(bufio.NewReader(os.Stdin).ReadString('\n'))

	text := must(must(msgs.Builtin(msgs.Jazzy).Message(topic.Type)).Marshal(struct{ Data string }{strings.Repeat("x", 1000)}))
	for range writes {
		must(0, publisher.Publish(text))
		must(client.Call([]byte{0, 1, 0, 0, 0}, func([]byte) {}))
	}
	// A blocked writer goes on only when the peer's lease has run out.
	fmt.Println("still matched:", publisher.Matched())
	must(0, node.Close())
}
