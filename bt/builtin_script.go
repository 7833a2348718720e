package bt

import (
	"fmt"

	"bt_executor/bt/script"
)

func scriptSpecs() []*Spec {
	condition := Condition("ScriptCondition", "Succeeds if a script gives true.", scriptCondition{})
	condition.Port("code").Type = nil // as in BehaviorTree.CPP, it fixes no type for a key
	return []*Spec{
		Action("Script", "Runs a script, and succeeds.", scriptAction{}),
		condition,
		Decorator("Precondition", "Starts its child only if a script gives true.", precondition{}),
	}
}

// code is a script that comes from a port, and so may come from the blackboard.
type code struct {
	port   *In[string]
	source string
	script *script.Script
	reason string
}

func (s *code) load(c *Config, port *In[string]) (err error) {
	s.port = port
	switch s.source, err = port.Get(); {
	case err != nil:
	case s.source == "":
		c.Warnf(port.port.Name, "bad-script", "%s: the script is empty", port.port.Name)
	default:
		s.script = c.Script(port.port.Name, s.source)
	}
	return err
}

// refresh compiles the script anew if its key has changed.
func (s *code) refresh(n *Node) error {
	if s.port.key == "" && s.script != nil {
		return nil
	}
	return s.reload(n)
}

func (s *code) reload(n *Node) error {
	source, err := s.port.Get()
	if err != nil || source == s.source && s.script != nil {
		return err
	}
	program, err := script.Parse(source)
	if err != nil {
		return fmt.Errorf("script %.200q: %w", source, err)
	}
	s.source, s.script, s.reason = source, program.Bind(n.Blackboard(), n.tree.enums), ""
	return nil
}

type scriptAction struct {
	Code In[string] `port:"code,required" doc:"The script."`

	code
}

func (s *scriptAction) Init(c *Config) error { return s.load(c, &s.Code) }

func (s *scriptAction) Tick(n *Node) (Status, error) {
	if s.script == nil {
		if source, err := s.Code.Get(); source == "" {
			return Success, err
		}
	}
	err := s.refresh(n)
	if err == nil {
		_, err = s.script.Eval()
	}
	return Success, err
}

type scriptCondition struct{ scriptAction }

func (s *scriptCondition) Tick(n *Node) (Status, error) {
	if err := s.refresh(n); err != nil {
		return Failure, err
	}
	holds, err := s.script.Test()
	if holds || err != nil {
		return Success, err
	}
	return n.Fail(s.falsehood())
}

type precondition struct {
	If   In[string] `port:"if,required" doc:"The script."`
	Else In[Status] `port:"else" default:"FAILURE" doc:"The result if the script gives false."`

	code
}

func (p *precondition) Init(c *Config) error { return p.load(c, &p.If) }

func (p *precondition) Tick(n *Node) (Status, error) {
	if err := p.refresh(n); err != nil {
		return Failure, err
	}
	otherwise, err := p.Else.Get()
	if err != nil {
		return Failure, err
	}
	if n.Child().status != Running {
		switch holds, err := p.script.Test(); {
		case err != nil:
			return Failure, err
		case !holds && otherwise == Failure:
			return n.Fail(p.falsehood())
		case !holds:
			return otherwise, nil
		}
	}
	return n.Child().Tick(), nil
}

// falsehood returns the reason for a failed test, without making it anew each time.
func (s *code) falsehood() string {
	if s.reason == "" {
		s.reason = s.source + " is false"
	}
	return s.reason
}
