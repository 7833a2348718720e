package nodes

import (
	"fmt"
	"slices"
	"strings"

	"bt_executor/bt"
	"bt_executor/bt/model"
	"bt_executor/bt/value"
	"bt_executor/internal/spell"
	"bt_executor/msgs"
	"bt_executor/rosbridge/manifest"
	"bt_executor/rosbridge/ports"
)

// LoadManifest adds the nodes that a manifest file defines, as the user's own.
// Its error is a [model.Problems].
func LoadManifest(registry *bt.Registry, env *Env, path string) error {
	definitions, problems := manifest.Load(path, env.Node.Types().Distro())
	for _, d := range definitions {
		spec, faults := env.Define(d, nil)
		if problems = append(problems, faults...); len(faults) > 0 {
			continue
		}
		if err := registry.Register(spec); err != nil {
			problems = append(problems, model.Problem{Pos: d.ID.Pos, Code: "bad-manifest", Message: err.Error()})
		}
	}
	return problems.Err()
}

// Define returns the spec of a manifest's node. hooks, if not nil, is called for
// each node that is made. If there are problems, the spec reports them when a tree uses it.
func (e *Env) Define(d manifest.Definition, hooks func(*bt.Config) Hooks) (*bt.Spec, model.Problems) {
	p := &plan{env: e, Definition: d, hooks: hooks, spec: &bt.Spec{ID: d.ID.Value, Kind: bt.KindAction, Doc: d.Doc}}
	if d.IsCondition {
		p.spec.Kind = bt.KindCondition
	}
	if p.findType() {
		p.addPorts()
		p.checkLiterals()
	}
	p.spec.New = p.newNode
	if len(p.problems) > 0 {
		p.spec.OpenPorts = func(string) (bt.Port, bool) { return bt.Port{}, true }
		p.spec.New = func(c *bt.Config) (bt.Behavior, error) {
			c.Errorf("", "unknown-type", "%s cannot be used: %s", d.ID.Value, p.problems[0].Message)
			return nil, nil
		}
	}
	return p.spec, p.problems
}

// plan is a definition with its types and fields looked up.
type plan struct {
	manifest.Definition
	env      *Env
	hooks    func(*bt.Config) Hooks
	spec     *bt.Spec
	problems model.Problems

	action  *msgs.Action
	service *msgs.Service
	parts   []part // the goal or request, the result or response, and any feedback
	fields  []field
	// namePorts are the standard ports that can name the server.
	namePorts []string
}

type part struct {
	name string
	typ  *msgs.Type
}

type field struct {
	manifest.Port
	part int
	path *msgs.Path
}

const (
	requestPart = iota
	resultPart
	feedbackPart
)

var scalarTypes = map[string]*value.Type{
	"": nil, "bool": value.BoolType, "int": int64Type, "double": value.RealType, "string": value.StringType,
}

func (p *plan) errorf(pos model.Pos, format string, args ...any) {
	p.problems = append(p.problems, model.Problem{Pos: pos, Code: "bad-manifest", Message: fmt.Sprintf(format, args...)})
}

func (p *plan) findType() bool {
	var err error
	if p.IsService {
		if p.service, err = p.env.Node.Types().Service(p.Type.Value); err == nil {
			p.parts = []part{{"request", p.service.Request}, {"response", p.service.Response}}
		}
	} else if p.action, err = p.env.Node.Types().Action(p.Type.Value); err == nil {
		p.parts = []part{{"goal", p.action.Goal}, {"result", p.action.Result}, {"feedback", p.action.Feedback}}
	}
	if err != nil {
		p.errorf(p.Type.Pos, "%v", err)
	}
	return err == nil
}

func (p *plan) addPorts() {
	for _, row := range p.Ports {
		port := bt.Port{Name: row.Name.Value, Default: row.Default, Doc: row.Doc}
		if row.Required {
			port.Need = bt.Required
		}
		if row.Field.Value != "" {
			p.connect(row, &port)
		} else {
			p.declare(row, &port)
		}
		if _, isKey := bt.KeyOf(port.Name, port.Default); port.Default != "" && !isKey {
			if _, err := port.Type.Coerce(value.String(port.Default)); err != nil {
				p.errorf(row.Name.Pos, "the default of %q: %v", port.Name, err)
			}
		}
		p.spec.Ports = append(p.spec.Ports, port)
	}
	names, limit := []string{"server_name", "action_name"}, ackPort
	if p.IsService {
		names, limit = []string{"service_name", "server_name"}, timeoutPort
	}
	for _, name := range names {
		if p.isStandard(name) {
			port := textPort(name, "The same as "+names[0]+".")
			if len(p.namePorts) == 0 {
				port.Default, port.Doc = p.Server, "The server's name."
			}
			p.spec.Ports, p.namePorts = append(p.spec.Ports, port), append(p.namePorts, name)
		}
	}
	if len(p.namePorts) == 0 {
		p.errorf(p.ID.Pos, "%s needs one of the ports %s for the name of its server", p.ID.Value, strings.Join(names, " and "))
	}
	for _, port := range []bt.Port{serverTimeoutPort, serverWaitPort, limit, errorPort, errorKindPort} {
		if p.isStandard(port.Name) {
			p.spec.Ports = append(p.spec.Ports, port)
		}
	}
}

var serverTimeoutPort = msecPort("server_timeout", "Nav2's limit on the wait for an answer, in ms. It can only lengthen the default.")

// isStandard reports whether a port that every node has is not replaced by one of the definition's.
func (p *plan) isStandard(name string) bool {
	return !slices.ContainsFunc(p.Ports, func(row manifest.Port) bool { return row.Name.Value == name })
}

// connect gives a port the type and direction of its field.
func (p *plan) connect(row manifest.Port, port *bt.Port) {
	head, rest, _ := strings.Cut(row.Field.Value, ".")
	var names []string
	for i, part := range p.parts {
		if names = append(names, part.name); part.name != head {
			continue
		}
		path, err := part.typ.Path(rest)
		if err != nil {
			p.errorf(row.Field.Pos, "port %q: %v", port.Name, err)
			return
		}
		if port.Type = p.env.Reader.Type(path.Type()); i != requestPart {
			port.Direction = bt.DirOut
		}
		if port.Doc == "" {
			port.Doc = row.Field.Value
		}
		p.fields = append(p.fields, field{row, i, path})
		return
	}
	p.errorf(row.Field.Pos, "port %q: a field begins with one of %s, not with %q%s",
		port.Name, strings.Join(names, ", "), head, spell.Suffix(head, names))
}

// declare types a port that has no field.
func (p *plan) declare(row manifest.Port, port *bt.Port) {
	if row.IsOutput {
		port.Direction = bt.DirOut
	}
	var known bool
	if port.Type, known = scalarTypes[row.Type.Value]; known {
		return
	}
	name, isList := strings.CutSuffix(row.Type.Value, "[]")
	t, err := p.env.Node.Types().Message(name)
	if err != nil {
		p.errorf(row.Type.Pos, "port %q: a type is bool, int, double, string or a message: %v", port.Name, err)
		return
	}
	ft := ports.Whole(t)
	if isList {
		ft.Shape = msgs.Sequence
	}
	port.Type = p.env.Reader.Type(ft)
}

func (p *plan) checkLiterals() {
	if _, err := p.builder(); err != nil {
		p.errorf(p.FixedPos, "%v", err)
	}
	if result := p.parts[resultPart]; p.Success.Value != "" {
		if err := ports.CheckFields(p.Success.Value, result.name, result.typ); err != nil {
			p.errorf(p.Success.Pos, "success: %v", err)
		}
	}
}

func (p *plan) builder() (*ports.Builder, error) {
	request := p.parts[requestPart]
	b := p.env.Reader.Builder(request.typ.Default())
	if p.Fixed == nil {
		return b, nil
	}
	whole, err := request.typ.Path("")
	if err != nil {
		return nil, err
	}
	return b, b.Fix(request.name, whole, value.Of(p.Fixed))
}

func (p *plan) newNode(c *bt.Config) (bt.Behavior, error) {
	request, err := p.builder()
	if err != nil {
		return nil, err
	}
	k := call{verdict: newVerdict(c, p.env), request: request}
	for _, f := range p.fields {
		switch f.part {
		case requestPart:
			request.Bind(c, f.Name.Value, f.path, p.Lenient && !f.Required)
		case resultPart:
			k.result.Bind(c, f.Name.Value, f.path)
		case feedbackPart:
			k.feedback.Bind(c, f.Name.Value, f.path)
		}
	}
	k.success = ports.NewTest(c, "", p.Success.Value, p.parts[resultPart].name, p.parts[resultPart].typ)
	k.port, k.kind = standard(p, c, errorPort, bt.Output[string]), standard(p, c, errorKindPort, bt.Output[string])
	k.serverWait, k.atLeast = standard(p, c, serverWaitPort, bt.Input[int64]), standard(p, c, serverTimeoutPort, bt.Input[int64])
	if p.hooks != nil {
		k.hooks = p.hooks(c)
	}
	if p.IsService {
		k.timeout = standard(p, c, timeoutPort, bt.Input[int64])
		node := newServiceNode(c, p.env, k, p.service, p.namePorts...)
		node.inTick = p.Wait
		return node, nil
	}
	k.timeout = standard(p, c, ackPort, bt.Input[int64])
	node := newActionNode(c, p.env, k, p.action, p.namePorts...)
	node.resend = p.Resend
	return node, nil
}

// standard binds a port that every node has, or returns nil if the definition has replaced it.
func standard[T any](p *plan, c *bt.Config, port bt.Port, bind func(*bt.Config, string) *T) *T {
	if !p.isStandard(port.Name) {
		return nil
	}
	return bind(c, port.Name)
}
