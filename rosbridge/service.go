package rosbridge

import (
	"fmt"
	"io"

	"go.uber.org/zap"

	"bt_executor/msgs"
	"bt_executor/rosbridge/transport"
)

// Client calls a service.
type Client[Request, Response any] struct {
	transport.Client
	serviceType *msgs.Service
}

// NewClient connects to a service. The name is resolved and remapped.
func NewClient[Request, Response any](n *Node, name, typeName string) (*Client[Request, Response], error) {
	endpoint, serviceType, err := n.service(name, typeName)
	if err != nil {
		return nil, err
	}
	client, err := n.transport.Client(endpoint)
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %w", endpoint.Name, err)
	}
	return &Client[Request, Response]{client, serviceType}, nil
}

// Call sends one request, which is lost unless the client is Ready. reply must
// not block; it is called at most once, and never if the server dies. forget
// drops the pending call.
func (c *Client[Request, Response]) Call(request Request, reply func(Response, error)) (forget func(), err error) {
	cdr, err := c.serviceType.Request.Marshal(request)
	if err != nil {
		return nil, err
	}
	return c.Client.Call(cdr, func(response []byte) { reply(decode[Response](c.serviceType.Response, response)) })
}

// Serve answers a service with what handle returns. handle must not block.
func Serve[Request, Response any](n *Node, name, typeName string, handle func(Request) Response) (io.Closer, error) {
	return ServeDeferred(n, name, typeName, func(request Request, reply func(Response)) { reply(handle(request)) })
}

// ServeDeferred answers a service. handle must not block, but may call reply
// later, once, from any goroutine.
func ServeDeferred[Request, Response any](n *Node, name, typeName string, handle func(Request, func(Response))) (io.Closer, error) {
	endpoint, serviceType, err := n.service(name, typeName)
	if err != nil {
		return nil, err
	}
	server, err := n.transport.Serve(endpoint, func(cdr []byte, send func([]byte) error) {
		request, err := decode[Request](serviceType.Request, cdr)
		if err != nil {
			n.log.Warn("dropping a malformed request to "+endpoint.Name, zap.Error(err))
			return
		}
		handle(request, func(response Response) {
			cdr, err := serviceType.Response.Marshal(response)
			if err == nil {
				err = send(cdr)
			}
			if err != nil {
				n.log.Warn("cannot answer a request to "+endpoint.Name, zap.Error(err))
			}
		})
	})
	if err != nil {
		return nil, fmt.Errorf("serving %s: %w", endpoint.Name, err)
	}
	return server, nil
}

func (n *Node) service(name, typeName string) (transport.Endpoint, *msgs.Service, error) {
	name, err := n.ResolveService(name)
	if err != nil {
		return transport.Endpoint{}, nil, err
	}
	serviceType, err := n.types.Service(typeName)
	if err != nil {
		return transport.Endpoint{}, nil, err
	}
	return transport.Endpoint{Name: name, Type: serviceType.Name}, serviceType, nil
}
