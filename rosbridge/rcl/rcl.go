//go:build ros2

// Package rcl is the transport on ROS 2's client library, and so on whichever
// middleware RMW_IMPLEMENTATION names.
//
// rclgo owns the context and the node, and answers questions about the graph.
// Endpoints are rcl's own, since rclgo serves them from a wait set that cannot
// grow while it runs and costs time in proportion to its size.
//
// Build it with packaging/with-ros, which finds the sourced installation.
package rcl

/*
#cgo LDFLAGS: -lrcl -lrmw -lrmw_implementation -lrcutils -ldl
#include <stdlib.h>
#include <rcutils/error_handling.h>
#include "endpoint.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"time"
	"unsafe"

	"github.com/tiiuae/rclgo/pkg/rclgo"

	"bt_executor/rosbridge/native"
	"bt_executor/rosbridge/transport"
)

// Open joins the ROS graph as one node.
func Open(id transport.Identity) (transport.Transport, error) {
	return native.Open(func(graphBell *native.Bell) (native.Driver, error) {
		d := &driver{buffer: C.new_buffer(), watch: alloc[C.graph_watch]()}
		if err := viaRclgo(func() error { return d.start(id, graphBell) }); err != nil {
			d.Destroy()
			return nil, fmt.Errorf("cannot start the ROS 2 node: %w", err)
		}
		return d, nil
	})
}

type driver struct {
	context *rclgo.Context
	node    *rclgo.Node
	handle  *C.rcl_node_t
	buffer  *C.rcl_serialized_message_t // of every Take, which run one at a time
	watch   *C.graph_watch
	watched chan struct{} // closed when the watch has ended
	graph   graphCache
}

func (d *driver) start(id transport.Identity, graphBell *native.Bell) error {
	// Logging is done above the transport, and rcl's log file would need a writable disk.
	flags := []string{"--ros-args", "--disable-rosout-logs", "--disable-external-lib-logs"}
	if id.Enclave != "" {
		flags = append(flags, "--enclave", id.Enclave)
	}
	args, _, err := rclgo.ParseArgs(flags)
	if err != nil {
		return err
	}
	if d.context, err = rclgo.NewContextWithOpts(args, nil); err != nil {
		return err
	}
	if d.node, err = d.context.NewNode(id.Name, id.Namespace); err != nil {
		return err
	}
	// rclgo keeps the handle private. go.mod pins its version, and every test opens a node.
	d.handle = (*C.rcl_node_t)(reflect.ValueOf(d.node).Elem().FieldByName("rcl_node_t").UnsafePointer())

	if err := goError(C.open_graph_watch(d.watch, d.handle)); err != nil {
		return err
	}
	d.watched = make(chan struct{})
	go func() {
		defer close(d.watched)
		C.run_graph_watch(d.watch, cBell(graphBell))
	}()
	return nil
}

func (d *driver) Destroy() {
	if d.watched != nil {
		d.stopWatch()
	}
	C.close_graph_watch(d.watch)
	free(d.watch)
	C.free_buffer(d.buffer)
	if d.context != nil {
		_ = viaRclgo(d.context.Close) // the node is gone either way
	}
}

// stopWatch insists, since Fast DDS drops a trigger that comes as a wait is ending.
func (d *driver) stopWatch() {
	for {
		C.stop_graph_watch(d.watch)
		select {
		case <-d.watched:
			return
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// clutter is the source location that rcl ends a message with, and the Go type that rclgo starts it with.
var clutter = regexp.MustCompile(`,? at \S+:\d+|\[\*rclgo\.\w+\]`)

// viaRclgo stays on one thread, where rclgo reads rcl's error and leaves it
// set. It clears that, and cuts the stack trace off.
func viaRclgo(call func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := call()
	if err == nil {
		return nil
	}
	C.rcutils_reset_error()
	text, _, _ := strings.Cut(err.Error(), "goroutine ")
	return tidyError(text)
}

func goError(text *C.char) error {
	if text == nil {
		return nil
	}
	defer free(text)
	return tidyError(C.GoString(text))
}

func tidyError(text string) error {
	return errors.New(strings.Join(strings.Fields(clutter.ReplaceAllString(text, "")), " "))
}

// alloc returns zeroed C memory, which is also rcl's "zero initialized".
func alloc[T any]() *T { return (*T)(C.calloc(1, C.size_t(reflect.TypeFor[T]().Size()))) }

func free[T any](p *T) { C.free(unsafe.Pointer(p)) }

func cBell(b *native.Bell) *C.bell { return (*C.bell)(b.Pointer()) }
