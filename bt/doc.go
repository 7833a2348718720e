// Package bt runs behavior trees with the semantics of BehaviorTree.CPP 4. It
// knows nothing of ROS and does no I/O.
//
// # Building and running
//
// A [Registry] holds a [Spec] for each type of node, starting with the 42
// built-in ones. [Build] makes a [Tree] from a document that package btxml has
// read, and reports every problem at once; [Inspect] does so for checkers.
// [Options] choose the blackboard, the clock, a spec for each element, and
// substitutions.
//
// [Tree.Run] ticks a tree until it ends, periodically and on [Tree.Wake].
// [Tree.Tick] and [Tree.Halt] drive it by hand. One goroutine uses a tree and
// its nodes; others may only call [Tree.Wake], [Tree.Post] and [Tree.Visit].
// See also [Tree.Pause], [Tree.Defer], [Tree.Now] and [Tree.Close].
//
// FAILURE is an ordinary result: a node gives its reason with [Node.Fail], and
// [Tree.Failure] names the node that decided the tree's. An error or a panic is
// different: it halts the whole tree and comes back as a [*NodeError].
//
// # Writing nodes
//
// A node is a struct whose [In], [Out] and [InOut] fields are its ports:
//
//	type Double struct {
//		X      bt.In[int]  `port:"x" default:"1" doc:"The number to double."`
//		Result bt.Out[int] `port:"result"`
//	}
//
//	func (d *Double) Tick(*bt.Node) (bt.Status, error) {
//		x, err := d.X.Get()
//		if err != nil {
//			return bt.Failure, err
//		}
//		return bt.Success, d.Result.Set(2 * x)
//	}
//
//	registry.Register(bt.Action("Double", "Doubles a number.", Double{}))
//
// [Action], [Condition], [StatefulAction], [Control] and [Decorator] make a
// spec from such a struct, and [AsyncAction] from a blocking function. A spec
// made at run time fills in [Spec] itself and binds its ports with [Input] and
// [Output]. The [Config] that a constructor gets has the raw attributes, places
// problems at them, compiles scripts and takes a close hook. Package value has
// the types of ports; [Attached] and [Attach] keep services with a tree.
//
// A node may also be an [Initializer], a [Halter], a [Pauser] or a [Detailer].
// A control or decorator calls [Node.Tick] and [Node.Reset] on its
// [Node.Children], and starts afresh whenever its own [Node.Status] is not
// RUNNING. Its children are reset for it when it ends or is halted, so nothing
// runs below a node that does not. [Node.WakeAt] and [Node.Yield] ask for a tick.
//
// # Watching
//
// [Tree.Nodes], [Tree.Observe], [Node.Details], [Node.SetHooks] and
// [Node.Blackboard] serve loggers and debuggers, and cost nothing unless used.
package bt
