package rosbridge

import (
	"fmt"
	"sync"

	"go.uber.org/zap"

	"bt_executor/msgs"
	"bt_executor/rosbridge/transport"
)

// Publisher writes values of T to a topic. Here and for the other endpoints, T
// is a struct that names the message's fields, or *msgs.Message.
type Publisher[T any] struct {
	transport.Publisher
	messageType *msgs.Type
}

// NewPublisher advertises a topic. The name is resolved and remapped.
func NewPublisher[T any](n *Node, topic, typeName string, qos transport.QoS) (*Publisher[T], error) {
	endpoint, messageType, err := n.topic(topic, typeName, qos)
	if err != nil {
		return nil, err
	}
	publisher, err := n.transport.Publisher(endpoint)
	if err != nil {
		return nil, fmt.Errorf("publishing %s: %w", endpoint.Name, err)
	}
	return &Publisher[T]{publisher, messageType}, nil
}

// Publish sends one message.
func (p *Publisher[T]) Publish(message T) error {
	cdr, err := p.messageType.Marshal(message)
	if err != nil {
		return err
	}
	return p.Publisher.Publish(cdr)
}

// Subscribe calls receive, which must not block, with each message of a topic.
// Messages that cannot be decoded are dropped, and the first is logged.
func Subscribe[T any](n *Node, topic, typeName string, qos transport.QoS, receive func(T)) (transport.Subscription, error) {
	endpoint, messageType, err := n.topic(topic, typeName, qos)
	if err != nil {
		return nil, err
	}
	var complain sync.Once
	subscription, err := n.transport.Subscribe(endpoint, func(cdr []byte) {
		message, err := decode[T](messageType, cdr)
		if err != nil {
			complain.Do(func() { n.log.Warn("dropping malformed messages on "+endpoint.Name, zap.Error(err)) })
			return
		}
		receive(message)
	})
	if err != nil {
		return nil, fmt.Errorf("subscribing to %s: %w", endpoint.Name, err)
	}
	return subscription, nil
}

func (n *Node) topic(name, typeName string, qos transport.QoS) (transport.Endpoint, *msgs.Type, error) {
	name, err := n.ResolveTopic(name)
	if err != nil {
		return transport.Endpoint{}, nil, err
	}
	messageType, err := n.types.Message(typeName)
	if err != nil {
		return transport.Endpoint{}, nil, err
	}
	return transport.Endpoint{Name: name, Type: messageType.Name(), QoS: qos}, messageType, nil
}

func decode[T any](t *msgs.Type, cdr []byte) (T, error) {
	var value T
	err := t.Unmarshal(cdr, &value)
	return value, err
}
