package bt_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"time"

	"bt_executor/bt"
	"bt_executor/bt/btxml"
)

// Greet is an action with two ports.
type Greet struct {
	Who      bt.In[string]  `port:"who" default:"world" doc:"Whom to greet."`
	Greeting bt.Out[string] `port:"greeting"`
}

func (g *Greet) Tick(*bt.Node) (bt.Status, error) {
	who, err := g.Who.Get()
	if err != nil {
		return bt.Failure, err
	}
	return bt.Success, g.Greeting.Set("hello, " + who)
}

// load builds a tree whose root node is given as XML.
func load(root string, specs ...*bt.Spec) *bt.Tree {
	registry := bt.NewRegistry()
	if err := registry.Register(specs...); err != nil {
		log.Fatal(err)
	}
	xml := `<root BTCPP_format="4"><BehaviorTree ID="Main">` + root + `</BehaviorTree></root>`
	doc, problems := btxml.Parse("example.xml", []byte(xml), btxml.Options{})
	if err := problems.Err(); err != nil {
		log.Fatal(err)
	}
	tree, problems := bt.Build(doc, "", bt.Options{Registry: registry})
	if err := problems.Err(); err != nil {
		log.Fatal(err)
	}
	return tree
}

func Example() {
	tree := load(`
		<Sequence>
		  <Script code="name := 'robot ' .. 7"/>
		  <Greet who="{name}" greeting="{text}"/>
		</Sequence>`, bt.Action("Greet", "Makes a greeting.", Greet{}))
	defer tree.Close()

	status, err := tree.Run(context.Background(), bt.RunOptions{})
	fmt.Println(status, err, tree.Blackboard().Get("text"))
	// Output: SUCCESS <nil> hello, robot 7
}

func ExampleAsyncAction() {
	type request struct {
		Text  string        `port:"text"`
		Takes time.Duration `port:"takes" default:"5ms"`
	}
	type reply struct {
		Loud string `port:"loud"`
	}
	shout := bt.AsyncAction("Shout", "Takes a while.", func(ctx context.Context, in request) (reply, error) {
		select {
		case <-time.After(in.Takes):
			return reply{strings.ToUpper(in.Text)}, nil
		case <-ctx.Done(): // the node was halted
			return reply{}, ctx.Err()
		}
	})
	tree := load(`<Shout text="stop" loud="{said}"/>`, shout)
	defer tree.Close()

	status, _ := tree.Run(context.Background(), bt.RunOptions{})
	fmt.Println(status, tree.Blackboard().Get("said"))
	// Output: SUCCESS STOP
}

// Motor runs until it is halted.
type Motor struct{}

func (Motor) OnStart(*bt.Node) (bt.Status, error) {
	fmt.Println("motor on")
	return bt.Running, nil
}

func (Motor) OnRunning(*bt.Node) (bt.Status, error) { return bt.Running, nil }
func (Motor) OnHalted(*bt.Node)                     { fmt.Println("motor off") }

func ExampleStatefulAction() {
	tree := load(`<Timeout msec="5"><Motor/></Timeout>`, bt.StatefulAction("Motor", "Drives.", Motor{}))
	defer tree.Close()

	status, _ := tree.Run(context.Background(), bt.RunOptions{})
	fmt.Println(status, tree.Failure(), tree.Failure().Reason())
	// Output:
	// motor on
	// motor off
	// FAILURE Timeout timed out after 5ms
}

// TakeTurns runs a different child each time.
type TakeTurns struct{ turn int }

func (t *TakeTurns) Tick(n *bt.Node) (bt.Status, error) {
	status := n.Children()[t.turn].Tick()
	if status != bt.Running {
		t.turn = (t.turn + 1) % len(n.Children())
	}
	return status, nil
}

func ExampleControl() {
	tree := load(`<TakeTurns><AlwaysSuccess/><AlwaysFailure/></TakeTurns>`, bt.Control("TakeTurns", "Alternates.", TakeTurns{}))
	defer tree.Close()

	for range 3 {
		fmt.Println(tree.Tick())
	}
	// Output:
	// SUCCESS <nil>
	// FAILURE <nil>
	// SUCCESS <nil>
}
