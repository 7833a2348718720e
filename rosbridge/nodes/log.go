package nodes

import (
	"fmt"
	"strings"

	"go.uber.org/zap/zapcore"

	"bt_executor/bt"
	"bt_executor/bt/value"
)

func logSpec(env *Env) *bt.Spec {
	return bt.Action("RosLog", "Writes a line to the log and to /rosout, and succeeds.", logLine{env: env})
}

// severity is a level of the log that does not end the process.
type severity struct{ level zapcore.Level }

func (s *severity) UnmarshalText(text []byte) error {
	if s.level.UnmarshalText(text) != nil || s.level > zapcore.ErrorLevel {
		return fmt.Errorf("%q is not one of debug, info, warn and error", text)
	}
	return nil
}

type logLine struct {
	Message bt.In[value.Value] `port:"message,required" doc:"The text."`
	Value   bt.In[value.Value] `port:"value" doc:"A value to show after the text."`
	Level   bt.In[severity]    `port:"level" default:"info" doc:"debug, info, warn or error."`
	env     *Env
}

func (l *logLine) Tick(*bt.Node) (bt.Status, error) {
	severity, err := l.Level.Get()
	if log := l.env.Node.Log(); err == nil && log.Core().Enabled(severity.level) {
		log.Log(severity.level, strings.TrimSpace(show(&l.Message)+" "+show(&l.Value)))
	}
	return bt.Success, err
}

// show never fails: a line of the log is no reason to end a mission.
func show(port *bt.In[value.Value]) string {
	v, err := port.Get()
	if !port.Given() {
		return ""
	} else if err != nil {
		return "(" + err.Error() + ")"
	}
	if long, ok := v.Any().(interface{ Brief(int) string }); ok {
		return long.Brief(16)
	}
	if v.Kind() == value.KindObject {
		if text, err := v.MarshalJSON(); err == nil {
			return string(text)
		}
	}
	return v.String()
}
