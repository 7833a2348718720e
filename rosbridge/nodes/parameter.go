package nodes

import (
	"errors"
	"fmt"
	"strings"

	"bt_executor/bt"
	"bt_executor/bt/value"
	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/param"
)

const (
	getParameters = "rcl_interfaces/srv/GetParameters"
	setParameters = "rcl_interfaces/srv/SetParameters"
)

func parameterSpec(env *Env, id, doc string, valuePort bt.Port) *bt.Spec {
	name := textPort("parameter", "The parameter's name.")
	name.Need, valuePort.Need = bt.Required, bt.Required
	return &bt.Spec{
		ID: id, Kind: bt.KindAction, Doc: doc,
		Ports: []bt.Port{textPort("node_name", "The ROS node that has the parameter."), name, valuePort, serverWaitPort, timeoutPort, errorPort},
		New: func(c *bt.Config) (bt.Behavior, error) {
			p := &parameter{name: bt.Input[string](c, name.Name), getter: bindParameterService(c, env, "get_parameters", getParameters)}
			p.limits = call{verdict: bindVerdict(c, env), serverWait: bt.Input[int64](c, serverWaitPort.Name), timeout: bt.Input[int64](c, timeoutPort.Name)}
			if valuePort.Direction == bt.DirOut {
				p.got = bt.Output[value.Value](c, valuePort.Name)
			} else if p.wanted = bt.Input[value.Value](c, valuePort.Name); p.getter.isFixed() || p.getter.port != nil {
				p.setter = bindParameterService(c, env, "set_parameters", setParameters)
			}
			return p, nil
		},
	}
}

func getParameterSpec(env *Env) *bt.Spec {
	return parameterSpec(env, "RosGetParameter", "Reads a parameter of a ROS node. It fails if there is no such parameter.",
		outputPort("value", nil, "The parameter's value."))
}

func setParameterSpec(env *Env) *bt.Spec {
	return parameterSpec(env, "RosSetParameter", "Sets a parameter of a ROS node. It fails if the node refuses.",
		bt.Port{Name: "value", Doc: "The new value, which is converted to the type that the parameter has."})
}

func bindParameterService(c *bt.Config, env *Env, service, typeName string) *endpoint[*serviceClient] {
	return bindEndpoint(c, func(node string) (*serviceClient, error) {
		t, err := env.Node.Types().Service(typeName)
		if err != nil {
			return nil, err
		}
		return env.service(strings.TrimSuffix(node, "/")+"/"+service, t)
	}, "node_name")
}

// parameter reads a parameter and then, if it has a setter, sets it. Reading
// first gives the type, so that value="1" suits an integer, a number or a string.
type parameter struct {
	caller
	limits         call
	name           *bt.In[string]
	got            *bt.Out[value.Value]
	wanted         *bt.In[value.Value]
	getter, setter *endpoint[*serviceClient]
}

// Server tells checkers what is called.
func (p *parameter) Server() (name, typeName string, sendsGoals bool) {
	if p.getter.isKnown() {
		name = p.getter.current.name
	}
	return name, getParameters, false
}

func (p *parameter) Tick(n *bt.Node) (bt.Status, error) {
	if n.Status().Done() {
		return p.limits.replay(n)
	}
	name, err := p.name.Get()
	if err == nil && n.Status() == bt.Idle {
		err = p.send(n, p.getter, struct{ Names []string }{[]string{name}})
	}
	for err == nil {
		outcome := p.pending.poll()
		if outcome == nil {
			return bt.Running, nil
		}
		p.pending = nil
		if outcome.Kind != action.Succeeded {
			return p.limits.fail(n, outcome.Reason)
		}
		var refusal string
		if refusal, err = p.answered(n, name, outcome.Result); refusal != "" {
			return p.limits.fail(n, fmt.Sprintf("the parameter %q of %s %s", name, p.getter.name, refusal))
		} else if err == nil && p.pending == nil {
			return p.limits.succeed()
		}
	}
	p.Halt(n)
	return p.limits.unready(n, err)
}

func (p *parameter) send(n *bt.Node, to *endpoint[*serviceClient], request any) error {
	client, err := to.get()
	if err != nil {
		return err
	}
	message, err := client.typ.Request.From(request)
	serverWait, timeout, waitErr := p.limits.waits(defaultResponseTimeout)
	if err = errors.Join(err, waitErr); err == nil {
		p.pending = client.ask(n, message, serverWait, timeout)
	}
	return err
}

// answered takes the response of either service, and says what is wrong with the parameter, if anything.
func (p *parameter) answered(n *bt.Node, name string, response *msgs.Message) (refusal string, err error) {
	var answer struct {
		Values  []param.Value
		Results []struct {
			Successful bool
			Reason     string
		}
	}
	if err := response.To(&answer); err != nil {
		return "", err
	}
	var present param.Value
	if len(answer.Values) > 0 {
		present = answer.Values[0]
	}
	switch _, wasSet := response.Field("results"); {
	case wasSet && len(answer.Results) == 0:
		return "was not set", nil
	case wasSet && !answer.Results[0].Successful:
		return "was not set: " + answer.Results[0].Reason, nil
	case wasSet:
		return "", nil
	case p.setter == nil && present.Type == param.NotSet:
		return "does not exist", nil
	case p.setter == nil:
		return "", p.got.Set(value.Of(present.Any()))
	}
	wanted, err := p.wanted.Get()
	if err != nil {
		return "", err
	}
	next, err := parameterValue(wanted, present.Type)
	if err != nil {
		return "was not set: " + err.Error(), nil
	}
	return "", p.send(n, p.setter, struct{ Parameters []param.Named }{[]param.Named{{Name: name, Value: next}}})
}

func parameterValue(v value.Value, t param.Type) (param.Value, error) {
	text := v.String()
	switch {
	case t == param.String:
		return param.Of(text), nil
	case t == param.Bool && v.IsNumber():
		set, err := v.Bool()
		return param.Of(set), err
	case t == param.ByteArray && v.Kind() == value.KindObject:
		bytes, err := value.CodecOf[[]byte]().From(v)
		return param.Of(bytes), err
	case v.Kind() == value.KindObject:
		list, err := v.MarshalJSON()
		if err != nil {
			return param.Value{}, err
		}
		text = string(list)
	}
	if t == param.NotSet {
		return param.Parse(text), nil
	}
	return param.Parse(text).Convert(t)
}
