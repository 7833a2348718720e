package rosargs_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap/zapcore"

	"bt_executor/rosbridge/rosargs"
	"bt_executor/rosbridge/transport"
)

var robot = transport.Identity{Name: "exec", Namespace: "/fleet/r1"}

func parse(t *testing.T, line string) rosargs.Args {
	t.Helper()
	args, err := rosargs.Parse(strings.Fields(line)...)
	require.NoError(t, err)
	return args
}

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "params.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func values(args rosargs.Args) map[string]any {
	values := map[string]any{}
	for _, o := range args.Overrides(robot) {
		values[o.Name] = o.Value.Any()
	}
	return values
}

func TestSplit(t *testing.T) {
	own, ros := rosargs.Split(strings.Fields("run --ros-args -r a:=b -- f.xml --ros-args --ros-args -p x:=1"))
	assert.Equal(t, []string{"run", "f.xml"}, own)
	assert.Equal(t, []string{"-r", "a:=b", "-p", "x:=1"}, ros)
}

func TestIdentity(t *testing.T) {
	for line, want := range map[string]string{
		"":                                   "/exec",
		"-r __node:=a -r __name:=b":          "/a",
		"-r other:__node:=a -r __ns:=/r1":    "/r1/exec",
		"-r exec:__node:=a -r a:__ns:=r1/x/": "/r1/x/a",
		"-r __ns:=/":                         "/exec",
	} {
		assert.Equal(t, want, rosargs.FullName(parse(t, line).Identity(transport.Identity{Name: "exec"})), line)
	}
}

func TestResolve(t *testing.T) {
	for _, c := range []struct {
		line       string
		kind       rosargs.Kind
		name, want string
	}{
		{"", rosargs.Topic, "scan", "/fleet/r1/scan"},
		{"", rosargs.Topic, "~/x", "/fleet/r1/exec/x"},
		{"", rosargs.Topic, "{ns}/{node}_x", "/fleet/r1/exec_x"},
		{"-r /tf:=tf", rosargs.Topic, "/tf", "/fleet/r1/tf"},
		{"-r a:=b -r b:=c -r a:=d", rosargs.Topic, "/fleet/r1/a", "/fleet/r1/b"},
		{"-r other:a:=/b -r exec:a:=/c", rosargs.Service, "a", "/c"},
		{"-r rostopic://a:=/b -r exec:rosservice://a:=/c", rosargs.Service, "a", "/c"},
		{"-r fib:=/other", rosargs.Action, "fib", "/other"},
		{"-r fib/_action/send_goal:=/other/_action/send_goal", rosargs.Action, "fib", "/other"},
	} {
		got, err := parse(t, c.line).Resolve(robot, c.kind, c.name)
		require.NoError(t, err)
		assert.Equal(t, c.want, got, c.line)
	}
	for _, name := range []string{"", "/", "a//b", "a/", "1a", "a-b", "a b", "~a", "{nope}", strings.Repeat("a", 250)} {
		_, err := rosargs.Args{}.Resolve(robot, rosargs.Topic, name)
		assert.ErrorContains(t, err, "is not a ROS name", name)
	}
}

func TestRefusals(t *testing.T) {
	for line, want := range map[string]string{
		"--param-file x":        `did you mean "--params-file"?`,
		"--sim":                 "go before --ros-args",
		"tree:=a.xml":           "needs -p",
		"-p":                    "-p needs a value",
		"-p tree=a.xml":         "expected name:=value",
		"-r __node:=a/b":        "is not a letter",
		"-r a:=b-c":             "is not a ROS name",
		"--log-level loud":      "is not debug, info",
		"--params-file /no/one": "no such file",
	} {
		_, err := rosargs.Parse(strings.Fields(line)...)
		assert.ErrorContains(t, err, want, line)
	}
}

func TestLogSettings(t *testing.T) {
	args := parse(t, "--log-level WARN --log-level r1.exec:=debug --disable-rosout-logs --disable-external-lib-logs -e /safe --log-file-name x")
	assert.Equal(t, zapcore.DebugLevel, args.LogLevel("r1.exec.goals"))
	assert.Equal(t, zapcore.WarnLevel, args.LogLevel("r1.other"))
	assert.Equal(t, zapcore.InfoLevel, rosargs.Args{}.LogLevel("exec"))
	assert.True(t, args.NoRosoutLogs)
	assert.Equal(t, "/safe", args.Enclave)
}

func TestParameterFileFindsTheNode(t *testing.T) {
	file := write(t, "\ufeff"+strings.ReplaceAll(`
/**: {ros__parameters: {any: 1, later: file}}
/**/exec: {ros__parameters: &common {named: 2}}
/*/exec: {ros__parameters: {too_shallow: 0}}
exec: {ros__parameters: {other_namespace: 0}}
fleet:
  "*":
    exec:
      ros__parameters:
        <<: *common
        blank:
        plugin: {limits: {max: 0.5}}
---
/fleet/r1/exec: {ros__parameters: {list: [a, "2"]}}
`, "\n", "\r\n"))
	args := parse(t, "-p any:=0 --params-file "+file+" -p later:=flag -p exec:mine:=true -p other:theirs:=true")
	assert.Equal(t, map[string]any{
		"any": int64(1), "later": "flag", "named": int64(2), "plugin.limits.max": 0.5, "list": []string{"a", "2"}, "mine": true,
	}, values(args))
	assert.Empty(t, args.IdleFiles(robot))
}

func TestFileForAnotherNamespaceIsReported(t *testing.T) {
	args := parse(t, "--params-file "+write(t, "exec: {ros__parameters: {a: 1}}"))
	require.Len(t, args.IdleFiles(robot), 1)
	assert.Contains(t, args.IdleFiles(robot)[0], "no parameters for node /fleet/r1/exec")
}

func TestBadParameterFiles(t *testing.T) {
	for text, want := range map[string]string{
		"exec:\n  rate: 5":                        `line 2: a value must be under a node's name and then "ros__parameters:"`,
		"ros__parameters: {a: 1}":                 "must be under a node's name",
		"exec:\n  ros_parameters: {a: 1}":         "two underscores",
		"exec:\n  ros__parameters:\n    a:1":      "space after the colon",
		"exec: {ros__parameters: {a: [{b: 1}]}}":  "single values only",
		"exec:\n\tros__parameters: {}":            "line 2",
		"exec: {ros__parameters: &a {again: *a}}": "over the limit",
	} {
		_, err := rosargs.Parse("--params-file", write(t, text))
		assert.ErrorContains(t, err, want, text)
	}
}

func FuzzParameterFile(f *testing.F) {
	f.Add("/**:\n  ros__parameters: &a\n    a: [1, 2.5]\n    b: {<<: *a}\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		args, err := rosargs.Parse("--params-file", write(t, text))
		if err == nil {
			for _, o := range args.Overrides(robot) {
				require.NotNil(t, o.Value.Any())
			}
		}
	})
}
