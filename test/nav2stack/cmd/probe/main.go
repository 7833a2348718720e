// Command probe runs the node of package probe and takes its calls on the Unix
// socket that its argument names.
package main

import (
	"fmt"
	"log"
	"net"
	"net/rpc"
	"os"

	"go.uber.org/zap"

	"bt_executor/msgs"
	"bt_executor/rosbridge"
	"bt_executor/rosbridge/connect"
	"bt_executor/rosbridge/transport"
	"bt_executor/test/nav2stack/probe"
)

func main() {
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(socket string) error {
	types, err := msgs.Open("")
	if err != nil {
		return err
	}
	node, err := rosbridge.NewNode(rosbridge.Config{
		Name: "probe", Namespace: "/", Types: types, Log: zap.NewExample(),
		Open: func(id transport.Identity) (transport.Transport, error) {
			return connect.Open(id, types.Distro().String())
		},
	})
	if err != nil {
		return err
	}
	p, err := probe.New(node)
	if err != nil {
		return err
	}
	if err := rpc.Register(p); err != nil {
		return err
	}
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return err
	}
	fmt.Println("ready")
	rpc.Accept(listener)
	return nil
}
