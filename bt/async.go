package bt

import (
	"context"
	"errors"
	"reflect"
	"time"

	"bt_executor/bt/value"
)

// AsyncAction returns the spec of an action that calls a blocking function on a
// goroutine of its own. The exported fields of the structs I and O are plain
// values, tagged as for [Action]: the inputs are read when the node starts, and
// the outputs are written if it succeeds. An input that is left out is zero.
//
// An error from run is FAILURE, with the error as the reason. A halt cancels
// ctx and does not wait; what run then returns is dropped, and the node's next
// call begins only after it has returned. Closing the tree waits for that too,
// for up to a second.
func AsyncAction[I, O any](id, doc string, run func(ctx context.Context, in I) (O, error)) *Spec {
	spec := &Spec{ID: id, Kind: KindAction, Doc: doc}
	inputs, outputs := exportedFields(reflect.TypeFor[I]()), exportedFields(reflect.TypeFor[O]())
	for _, f := range inputs {
		spec.Ports = append(spec.Ports, taggedPort(id, f, DirIn, value.TypeFor(f.Type)))
	}
	for _, f := range outputs {
		spec.Ports = append(spec.Ports, taggedPort(id, f, DirOut, value.TypeFor(f.Type)))
	}
	spec.New = func(c *Config) (Behavior, error) {
		a := &async[I, O]{run: run}
		for i, f := range inputs {
			a.inputs = append(a.inputs, asyncInput{f.Index, Input[value.Value](c, spec.Ports[i].Name)})
		}
		for i, f := range outputs {
			a.outputs = append(a.outputs, asyncOutput{f.Index, Output[any](c, spec.Ports[len(inputs)+i].Name)})
		}
		c.OnClose(a.close)
		return FromStateful(a), nil
	}
	return spec
}

type asyncInput struct {
	field []int
	*In[value.Value]
}

type asyncOutput struct {
	field []int
	*Out[any]
}

type async[I, O any] struct {
	run     func(context.Context, I) (O, error)
	inputs  []asyncInput
	outputs []asyncOutput
	call    *asyncCall[O] // the latest
}

type asyncCall[O any] struct {
	cancel   context.CancelFunc
	done     chan struct{} // closed once the fields below are set
	out      O
	err      error
	panicked *PanicError
}

func (a *async[I, O]) close() {
	if a.call != nil {
		select {
		case <-a.call.done:
		case <-time.After(time.Second):
		}
	}
}

func (a *async[I, O]) OnStart(n *Node) (Status, error) {
	var in I
	for _, port := range a.inputs {
		v, err := port.Get()
		if err == nil {
			err = v.Decode(reflect.ValueOf(&in).Elem().FieldByIndex(port.field))
		}
		if err != nil && (port.Given() || !errors.Is(err, ErrNoValue)) {
			return Failure, err
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	previous, call := a.call, &asyncCall[O]{cancel: cancel, done: make(chan struct{})}
	a.call = call
	go func() {
		defer func() {
			if recovered := recover(); recovered != nil {
				call.panicked = newPanicError(recovered)
			}
			cancel()
			close(call.done)
			n.tree.Wake()
		}()
		if previous != nil {
			<-previous.done
		}
		if ctx.Err() == nil {
			call.out, call.err = a.run(ctx, in)
		}
	}()
	return Running, nil
}

func (a *async[I, O]) OnRunning(n *Node) (Status, error) {
	call := a.call
	select {
	case <-call.done:
	default:
		return Running, nil
	}
	if call.panicked != nil {
		return Failure, call.panicked
	}
	if call.err != nil {
		return n.Fail(call.err.Error())
	}
	for _, port := range a.outputs {
		if err := port.Set(reflect.ValueOf(call.out).FieldByIndex(port.field).Interface()); err != nil {
			return Failure, err
		}
	}
	return Success, nil
}

func (a *async[I, O]) OnHalted(*Node) { a.call.cancel() }
