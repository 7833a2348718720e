// Package roslog sends zap's output where ROS users look for it: to the console
// in ROS 2's format, and to /rosout. Neither can block the caller.
package roslog

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.uber.org/zap/zapcore"

	"bt_executor/internal/printable"
)

// Console returns a core that writes lines such as
// "[WARN] [1700000000.000000000] [bt_executor]: text key=value".
// Give it a [Writer] if out can block.
func Console(out io.Writer, level zapcore.LevelEnabler) zapcore.Core {
	return &core{LevelEnabler: level, emit: func(e zapcore.Entry) {
		fmt.Fprintf(out, "[%s] [%d.%09d] [%s]: %s\n",
			e.Level.CapitalString(), e.Time.Unix(), e.Time.Nanosecond(), e.LoggerName, printable.Lines(e.Message))
	}}
}

// NodeFailure marks an entry that repeats the reason a tree node failed with. It prints nothing.
var NodeFailure = zapcore.Field{Key: "node failure", Type: zapcore.SkipType}

// WithoutNodeFailures drops the entries marked [NodeFailure], for an output that
// shows failures in its own way.
func WithoutNodeFailures(c zapcore.Core) zapcore.Core { return failureFilter{c} }

type failureFilter struct{ zapcore.Core }

func (f failureFilter) With(fields []zapcore.Field) zapcore.Core {
	return failureFilter{f.Core.With(fields)}
}

func (f failureFilter) Check(e zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	return addIfEnabled(f, e, checked)
}

func (f failureFilter) Write(e zapcore.Entry, fields []zapcore.Field) error {
	if slices.ContainsFunc(fields, NodeFailure.Equals) {
		return nil
	}
	return f.Core.Write(e, fields)
}

// core folds an entry's fields into its message, as ROS logs are plain text.
type core struct {
	zapcore.LevelEnabler
	context string
	emit    func(zapcore.Entry)
}

func (c *core) With(fields []zapcore.Field) zapcore.Core {
	return &core{c.LevelEnabler, c.context + format(fields), c.emit}
}

func (c *core) Check(e zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	return addIfEnabled(c, e, checked)
}

func addIfEnabled(c zapcore.Core, e zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if c.Enabled(e.Level) {
		return checked.AddCore(e, c)
	}
	return checked
}

func (c *core) Write(e zapcore.Entry, fields []zapcore.Field) error {
	e.Message += c.context + format(fields)
	c.emit(e)
	return nil
}

func (*core) Sync() error { return nil }

func format(fields []zapcore.Field) string {
	var line strings.Builder
	for _, field := range fields {
		values := zapcore.NewMapObjectEncoder()
		field.AddTo(values)
		for _, key := range slices.Sorted(maps.Keys(values.Fields)) {
			text := fmt.Sprint(values.Fields[key])
			if text == "" || strings.ContainsFunc(text, unicode.IsSpace) {
				text = strconv.Quote(text)
			}
			fmt.Fprintf(&line, " %s=%s", key, text)
		}
	}
	return line.String()
}
