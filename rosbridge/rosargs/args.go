// Package rosargs reads the ROS part of a command line, which follows
// --ros-args: remap rules, parameters and log settings.
package rosargs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.uber.org/zap/zapcore"

	"bt_executor/internal/spell"
)

// Args is the ROS arguments of a process. Its zero value is a command line with none.
type Args struct {
	// NoConsoleLogs and NoRosoutLogs turn those outputs off.
	NoConsoleLogs, NoRosoutLogs bool
	// Enclave is the security enclave, if one was given.
	Enclave string

	rules    []rule
	settings []setting
	files    []string
	levels   map[string]zapcore.Level // by logger name; "" is the default
}

// Split separates a command line into the program's own arguments and ROS's,
// which run from each --ros-args to the next -- or the end.
func Split(argv []string) (own, ros []string) {
	inROS := false
	for _, arg := range argv {
		switch {
		case arg == "--ros-args":
			inROS = true
		case inROS && arg == "--":
			inROS = false
		case inROS:
			ros = append(ros, arg)
		default:
			own = append(own, arg)
		}
	}
	return own, ros
}

var valueFlags = map[string]func(*Args, string) error{
	"-r": (*Args).addRule, "--remap": (*Args).addRule,
	"-p": (*Args).addParam, "--param": (*Args).addParam,
	"-e": (*Args).setEnclave, "--enclave": (*Args).setEnclave,
	"--params-file": (*Args).addFile,
	"--log-level":   (*Args).addLevel,
	// These configure rcl's log files, which a Go node does not write.
	"--log-config-file": func(*Args, string) error { return nil },
	"--log-file-name":   func(*Args, string) error { return nil },
}

var switches = map[string]func(*Args){
	"--enable-stdout-logs":        func(a *Args) { a.NoConsoleLogs = false },
	"--disable-stdout-logs":       func(a *Args) { a.NoConsoleLogs = true },
	"--enable-rosout-logs":        func(a *Args) { a.NoRosoutLogs = false },
	"--disable-rosout-logs":       func(a *Args) { a.NoRosoutLogs = true },
	"--enable-external-lib-logs":  func(*Args) {},
	"--disable-external-lib-logs": func(*Args) {},
}

// Parse reads ROS arguments, without the --ros-args before them, and the
// parameter files that they name. It refuses what it does not know.
func Parse(args ...string) (Args, error) {
	var a Args
	for i := 0; i < len(args); i++ {
		flag := args[i]
		if set, ok := switches[flag]; ok {
			set(&a)
			continue
		}
		read, ok := valueFlags[flag]
		if !ok {
			return Args{}, unknownArgument(flag)
		}
		if i++; i == len(args) {
			return Args{}, fmt.Errorf("%s needs a value", flag)
		}
		if err := read(&a, args[i]); err != nil {
			return Args{}, fmt.Errorf("%s %s: %w", flag, args[i], err)
		}
	}
	return a, nil
}

func unknownArgument(arg string) error {
	if strings.Contains(arg, ":=") && !strings.HasPrefix(arg, "-") {
		return fmt.Errorf("ROS argument %q needs -p (a parameter) or -r (a remap) before it", arg)
	}
	known := slices.AppendSeq(slices.Collect(maps.Keys(valueFlags)), maps.Keys(switches))
	hint := spell.Suffix(arg, known)
	if hint == "" {
		hint = "; the program's own arguments go before --ros-args, or after a closing --"
	}
	return fmt.Errorf("unknown ROS argument %q%s", arg, hint)
}

func (a *Args) setEnclave(name string) error {
	a.Enclave = name
	return nil
}

func (a *Args) addLevel(text string) error {
	logger, name, scoped := strings.Cut(text, ":=")
	if !scoped {
		logger, name = "", text
	}
	level, err := zapcore.ParseLevel(strings.ToLower(name))
	if err != nil {
		return fmt.Errorf("%q is not debug, info, warn, error or fatal", name)
	}
	if a.levels == nil {
		a.levels = map[string]zapcore.Level{}
	}
	a.levels[logger] = level
	return nil
}

// LogLevel returns the level asked for a logger or its nearest parent; info by default.
func (a Args) LogLevel(logger string) zapcore.Level {
	for {
		if level, ok := a.levels[logger]; ok {
			return level
		}
		if logger == "" {
			return zapcore.InfoLevel
		}
		logger = logger[:max(0, strings.LastIndexByte(logger, '.'))]
	}
}
