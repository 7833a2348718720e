package bt

import (
	"errors"
	"fmt"

	"bt_executor/bt/blackboard"
	"bt_executor/bt/model"
	"bt_executor/bt/script"
)

// Config is what the constructor of a node is given. It must not be kept after
// the constructor returns.
type Config struct {
	builder  *builder
	node     *Node
	bindings []binding
}

// KeyUse is one place where a node reads or writes a key.
type KeyUse struct {
	Node        *Node
	Attr        model.Attr // has the node's position if the key comes from a default
	Key         string     // as written
	Ref         blackboard.Ref
	Read, Write bool
	Port        *Port // nil in a script, and for a key that a node names itself
	Default     bool  // the key is the port's default
	// Example is a value like those that are written, if the node gave one.
	Example any
}

// KeyUses returns every use of a key in a tree made by [Inspect], in document
// order. Uses whose Ref has the same Entry or Source share a value.
func (t *Tree) KeyUses() []KeyUse { return t.uses }

// Node returns the node being made. Its parent exists, but its children do not
// yet; [Node.Element] lists them.
func (c *Config) Node() *Node { return c.node }

// Tree returns the tree being built.
func (c *Config) Tree() *Tree { return c.node.tree }

// Attr returns an attribute as it is written. If there is none of that name,
// the result is empty and has the node's position.
func (c *Config) Attr(name string) (model.Attr, bool) {
	if a, ok := c.node.element.Attr(name); ok {
		return a, true
	}
	return model.Attr{Name: name, Pos: c.node.Pos()}, false
}

// Errorf reports a load error at an attribute, or at the node if it has no such
// attribute. The code is a stable name for the kind of problem. A constructor
// may go on to find more, and may then return a nil Behavior.
func (c *Config) Errorf(attr, code, format string, args ...any) {
	a, _ := c.Attr(attr)
	c.builder.errorf(a.Pos, code, "", format, args...)
}

// Warnf is like Errorf, for something that does not stop the tree from running.
func (c *Config) Warnf(attr, code, format string, args ...any) {
	a, _ := c.Attr(attr)
	c.builder.warnf(a.Pos, code, "", format, args...)
}

// Report adds a problem as it is.
func (c *Config) Report(p model.Problem) { c.builder.report(p) }

// OnClose has f called when the tree is closed, or when it fails to load.
func (c *Config) OnClose(f func()) { c.node.tree.closers = append(c.node.tree.closers, f) }

// Key resolves a key that the node uses other than through a port. Checkers
// place the use at the attribute attr, which may be "".
func (c *Config) Key(attr, key string, direction Direction) blackboard.Ref {
	ref := c.node.Blackboard().Resolve(key)
	if c.builder.inspecting {
		a, _ := c.Attr(attr)
		c.recordUse(KeyUse{Attr: a, Key: key, Ref: ref, Read: direction != DirOut, Write: direction != DirIn})
	}
	return ref
}

// Example shows checkers what an output port of no fixed type writes, so that
// they can follow its fields. example is called only under [Inspect].
func (c *Config) Example(port string, example func() any) {
	uses := c.node.tree.uses
	for i := len(uses) - 1; i >= 0 && uses[i].Node == c.node; i-- {
		if uses[i].Attr.Name == port {
			uses[i].Example = example()
		}
	}
}

func (c *Config) recordUse(use KeyUse) {
	use.Node = c.node
	c.node.tree.uses = append(c.node.tree.uses, use)
}

func (c *Config) enums() script.Enums { return c.node.tree.enums }

// Script compiles source to run on the node's blackboard. A mistake in it is
// reported at the attribute attr, and gives nil.
func (c *Config) Script(attr, source string) *script.Script {
	return c.ScriptOn(c.node.Blackboard(), attr, source)
}

// ScriptOn is Script for another board, such as a child of the node's board
// that adds a private key.
func (c *Config) ScriptOn(board *blackboard.Board, attr, source string) *script.Script {
	latest := c.builder.scripts[source]
	if latest != nil {
		latest = latest.On(board)
	} else {
		program, err := script.Parse(source)
		if err != nil {
			c.Errorf(attr, "bad-script", "%s: %v", attr, err)
			return nil
		}
		latest = program.Bind(board, c.enums())
	}
	c.builder.scripts[source] = latest
	for _, flaw := range latest.Flaws() {
		c.Warnf(attr, "bad-script", "%s: %v", attr, flaw)
	}
	if c.builder.inspecting {
		a, _ := c.Attr(attr)
		for _, use := range latest.Uses(c.enums()) {
			// Only := makes a key exist, so the other assignments depend on it as a read does.
			c.recordUse(KeyUse{Attr: a, Key: use.Name, Ref: board.Resolve(use.Name), Read: !use.Creates, Write: use.Write})
		}
	}
	return latest
}

func (c *Config) callConstructor() (behavior Behavior, err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = newPanicError(recovered)
		}
	}()
	if behavior, err = c.node.spec.New(c); behavior == nil && err == nil && !c.builder.failed {
		err = errors.New("its constructor made no behavior")
	}
	return behavior, err
}

// reportError places a constructor's error as well as it can.
func (c *Config) reportError(err error) {
	if problems, ok := errors.AsType[model.Problems](err); ok {
		for _, p := range problems {
			c.Report(p)
		}
	} else if problem, ok := errors.AsType[model.Problem](err); ok {
		c.Report(problem)
	} else if failed, ok := errors.AsType[*portError](err); !ok {
		c.Errorf("", "bad-node", "%s: %v", c.node.element.Type, err)
	} else if !c.binding(failed.port).reported {
		c.Errorf(failed.port, "bad-port", "%s: %v", c.node.element.Type, err)
	}
}

func (c *Config) binding(name string) *binding {
	for i := range c.bindings {
		if c.bindings[i].port.Name == name {
			return &c.bindings[i]
		}
	}
	if open := c.node.spec.OpenPorts; open != nil {
		if port, ok := open(name); ok {
			port.Name = name
			return &binding{port: &port, err: ErrNoValue}
		}
	}
	panic(fmt.Sprintf("%s binds the port %q, which its spec does not have", c.node.spec.ID, name))
}
