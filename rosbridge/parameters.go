package rosbridge

import (
	"errors"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"bt_executor/rosbridge/param"
	"bt_executor/rosbridge/transport"
)

// ServeParameters offers the services that `ros2 param` calls, and publishes
// changes on /parameter_events.
func (n *Node) ServeParameters() error {
	p := parameterServer{n.params}
	return errors.Join(
		serveParameters(n, "list_parameters", "ListParameters", p.list),
		serveParameters(n, "get_parameters", "GetParameters", p.get),
		serveParameters(n, "get_parameter_types", "GetParameterTypes", p.types),
		serveParameters(n, "describe_parameters", "DescribeParameters", p.describe),
		serveParameters(n, "set_parameters", "SetParameters", p.set),
		serveParameters(n, "set_parameters_atomically", "SetParametersAtomically", p.setAtomically),
		n.publishParameterEvents(),
	)
}

func serveParameters[Request, Response any](n *Node, name, typeName string, handle func(Request) Response) error {
	_, err := Serve(n, "~/"+name, "rcl_interfaces/srv/"+typeName, handle)
	return err
}

func (n *Node) publishParameterEvents() error {
	type event struct {
		Stamp                            time.Time
		Node                             string
		NewParameters, ChangedParameters []param.Named
	}
	events, err := NewPublisher[event](n, "/parameter_events", "rcl_interfaces/msg/ParameterEvent", transport.QoS{Depth: 1000})
	if err != nil {
		return err
	}
	n.params.Watch(func(c param.Change) {
		if err := events.Publish(event{n.Now(), n.FullName(), c.Declared, c.Set}); err != nil {
			n.log.Warn("cannot publish a parameter event", zap.Error(err))
		}
	})
	return nil
}

type parameterServer struct{ store *param.Store }

type (
	parameterNames  struct{ Names []string }
	parameterValues struct{ Parameters []param.Named }
	parameterQuery  struct {
		Prefixes []string
		Depth    uint64
	}
	parameterList struct{ Names, Prefixes []string }
	setResult     struct {
		Successful bool
		Reason     string
	}
	valueRange[T any] struct{ FromValue, ToValue T }
	descriptor        struct {
		Name                               string
		Type                               param.Type
		Description, AdditionalConstraints string
		ReadOnly                           bool
		FloatingPointRange                 []valueRange[float64]
		IntegerRange                       []valueRange[int64]
	}
)

func (p parameterServer) list(query parameterQuery) (response struct{ Result parameterList }) {
	list := &response.Result
	for _, name := range p.store.Names() {
		if !query.matches(name) {
			continue
		}
		list.Names = append(list.Names, name)
		if dot := strings.LastIndexByte(name, '.'); dot >= 0 && !slices.Contains(list.Prefixes, name[:dot]) {
			list.Prefixes = append(list.Prefixes, name[:dot])
		}
	}
	return response
}

func (q parameterQuery) matches(name string) bool {
	shallow := func(rest string) bool { return q.Depth == 0 || uint64(strings.Count(rest, ".")) < q.Depth }
	if len(q.Prefixes) == 0 {
		return shallow(name)
	}
	return slices.ContainsFunc(q.Prefixes, func(prefix string) bool {
		rest, below := strings.CutPrefix(name, prefix+".")
		return name == prefix || below && shallow(rest)
	})
}

func (p parameterServer) get(request parameterNames) (response struct{ Values []param.Value }) {
	for _, name := range request.Names {
		_, value, _ := p.store.Describe(name)
		response.Values = append(response.Values, value)
	}
	return response
}

func (p parameterServer) types(request parameterNames) (response struct{ Types []uint8 }) {
	for _, name := range request.Names {
		d, _, _ := p.store.Describe(name)
		response.Types = append(response.Types, uint8(d.Type))
	}
	return response
}

func (p parameterServer) describe(request parameterNames) (response struct{ Descriptors []descriptor }) {
	for _, name := range request.Names {
		d, _, _ := p.store.Describe(name)
		out := descriptor{Name: name, Type: d.Type, Description: d.Doc, ReadOnly: d.ReadOnly}
		switch {
		case len(d.Choices) > 0:
			out.AdditionalConstraints = "One of: " + strings.Join(d.Choices, ", ")
		case d.Min != d.Max && d.Type == param.Integer:
			out.IntegerRange = []valueRange[int64]{{int64(d.Min), int64(d.Max)}}
		case d.Min != d.Max:
			out.FloatingPointRange = []valueRange[float64]{{d.Min, d.Max}}
		}
		response.Descriptors = append(response.Descriptors, out)
	}
	return response
}

func (p parameterServer) set(request parameterValues) (response struct{ Results []setResult }) {
	for _, value := range request.Parameters {
		response.Results = append(response.Results, p.setAll(value))
	}
	return response
}

func (p parameterServer) setAtomically(request parameterValues) (response struct{ Result setResult }) {
	response.Result = p.setAll(request.Parameters...)
	return response
}

func (p parameterServer) setAll(values ...param.Named) setResult {
	if err := p.store.Set(values...); err != nil {
		return setResult{Reason: err.Error()}
	}
	return setResult{Successful: true}
}
