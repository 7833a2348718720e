package nodes

import (
	"errors"
	"fmt"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/value"
	"bt_executor/msgs"
	"bt_executor/rosbridge/action"
	"bt_executor/rosbridge/ports"
)

// Hooks add Go logic to one node of a manifest. Each may be nil.
type Hooks struct {
	// Request may change the goal or request that the ports give. If it returns
	// nil for a goal that would replace a running one, that one goes on.
	Request func(*msgs.Message) (*msgs.Message, error)
	// Started is called when the node starts, once it has its goal or request.
	Started func() error
	// Feedback is called with new feedback, after the output ports are written.
	Feedback func(*msgs.Message) error
	// Ended is called after the output ports are written, and decides the node.
	Ended func(Ending) (bt.Status, error)
	// Halted is called when the running node is halted.
	Halted func()
	// SuccessOnly keeps the result of a goal that did not succeed from the output ports.
	SuccessOnly bool
}

// Ending is how a goal or a service call turned out. A call that is answered has
// Succeeded, and one that is not has NoServer, NoAck or ServerLost.
type Ending struct {
	action.Outcome
	// Status is what the node would return. With the kind Canceled, it is Success
	// if a node of the same tree asked for that.
	Status bt.Status
}

var (
	errorKindPort = outputPort("error_kind", value.StringType,
		"How it failed: rejected, aborted, canceled, no_server, no_ack, server_lost, server_restarted and so on.")
	serverWaitPort = msecPort("wait_msec", "How long to wait for the server to appear. Default: the parameter server_wait_timeout.")
)

// call is what the nodes that send a goal and those that call a service have in common.
type call struct {
	verdict
	kind     *bt.Out[string]
	request  *ports.Builder
	result   ports.Outputs
	feedback ports.Outputs
	success  *ports.Test
	hooks    Hooks

	serverWait, timeout *bt.In[int64]
	// atLeast is Nav2's server_timeout. Its trees give 10 or 20 ms, which a healthy
	// robot can miss, so it only ever lengthens the default.
	atLeast *bt.In[int64]
}

// waits returns the limits on the wait for a server and for its answer. Zero is the default.
func (k *call) waits(usual time.Duration) (server, answer time.Duration, err error) {
	server, serverErr := msec(k.serverWait, 0)
	answer, answerErr := msec(k.timeout, 0)
	if k.serverWait != nil && k.serverWait.Given() {
		server = max(server, time.Nanosecond)
	}
	if longer, _ := msec(k.atLeast, 0); answer == 0 && longer > usual {
		answer = longer
	}
	return server, answer, errors.Join(serverErr, answerErr)
}

func (k *call) adjust(m *msgs.Message) (*msgs.Message, error) {
	if k.hooks.Request == nil {
		return m, nil
	}
	return k.hooks.Request(m)
}

// begin returns the goal or request as the ports give it, and as it is to be sent.
func (k *call) begin() (given, sent *msgs.Message, err error) {
	if given, err = k.request.Build(); err != nil {
		return nil, nil, err
	}
	if sent, err = k.adjust(given); err == nil && k.hooks.Started != nil {
		err = k.hooks.Started()
	}
	if sent == nil {
		sent = given
	}
	return given, sent, err
}

func (k *call) halted() {
	if k.hooks.Halted != nil {
		k.hooks.Halted()
	}
}

// end writes the outputs and decides the node.
func (k *call) end(n *bt.Node, server string, e Ending) (bt.Status, error) {
	if e.Kind == action.Succeeded || !k.hooks.SuccessOnly {
		if err := k.result.Write(e.Result); err != nil {
			return bt.Failure, err
		}
	}
	kind := e.Kind.String()
	switch {
	case e.Kind == action.Aborted:
		e.Reason += explanation(e.Result)
	case e.Kind != action.Succeeded:
	case e.Result == nil && (k.success != nil || k.result.Any()):
		// The keys would keep what an earlier goal left in them.
		e.Status, e.Kind = bt.Failure, action.Forgotten
		kind = e.Kind.String()
	default:
		passes, err := k.success.Passes(e.Result)
		if err != nil {
			return bt.Failure, err
		}
		if !passes {
			e.Status, kind = bt.Failure, "unsuccessful"
			e.Reason = fmt.Sprintf("%s answered %s, which fails the test %s", server, e.Result.Brief(4), k.success.Source)
		}
	}
	if k.hooks.Ended != nil {
		var err error
		if e.Status, err = k.hooks.Ended(e); err != nil {
			return bt.Failure, err
		}
	}
	if e.Status == bt.Success {
		kind = ""
	}
	if k.kind != nil {
		if err := k.kind.Set(kind); err != nil {
			return bt.Failure, err
		}
	}
	if e.Status == bt.Success {
		return k.succeed()
	}
	if e.Reason == "" {
		e.Reason = server + " answered " + e.Result.Brief(4)
	}
	return k.fail(n, e.Reason)
}

// explanation returns what a result says of its failure in the fields that are customary for it.
func explanation(result *msgs.Message) (text string) {
	if result == nil {
		return ""
	}
	for _, name := range []string{"error_msg", "error_string", "message"} {
		if field, _ := result.Field(name); field != nil && field != "" {
			text += fmt.Sprintf(": %.300s", fmt.Sprint(field))
		}
	}
	if code, ok := result.Field("error_code"); ok && fmt.Sprint(code) != "0" {
		text += fmt.Sprintf(" (error_code %v)", code)
	}
	return text
}

// bindGeneric binds the ports that RosAction and RosService share.
func bindGeneric(c *bt.Config, env *Env, request, result string, requestType, resultType *msgs.Type, timeout string) call {
	k := call{
		verdict:    bindVerdict(c, env),
		kind:       bt.Output[string](c, errorKindPort.Name),
		request:    env.Reader.Builder(requestType.Default()),
		serverWait: bt.Input[int64](c, serverWaitPort.Name),
		timeout:    bt.Input[int64](c, timeout),
	}
	k.request.BindAll(c, request)
	k.result.BindAll(c, result, resultType)
	source, _ := c.Attr("success")
	k.success = ports.NewTest(c, "success", source.Value, result, resultType)
	return k
}
