package watch

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"bt_executor/rosbridge/cli"
	"bt_executor/test/rostest"
)

const programName = "bt_executor"

// TestMain lets the tests start this binary as bt_executor, which they only do under --sim.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == programName {
		cli.Main()
	}
	os.Exit(m.Run())
}

func binary(t *testing.T) string {
	self, err := os.Executable()
	require.NoError(t, err)
	link := filepath.Join(t.TempDir(), programName)
	require.NoError(t, os.Symlink(self, link))
	return link
}

type program struct {
	*exec.Cmd
	t   *testing.T
	log string
}

func start(t *testing.T, args ...string) program {
	p := program{exec.Command(binary(t), args...), t, filepath.Join(t.TempDir(), "output")}
	out, err := os.Create(p.log)
	require.NoError(t, err)
	defer out.Close()
	p.Stdout, p.Stderr = out, out
	require.NoError(t, p.Start())
	limit := time.AfterFunc(2*rostest.Patience, p.kill)
	t.Cleanup(func() {
		limit.Stop()
		p.kill()
		p.wait()
		if t.Failed() {
			t.Log(p.output())
		}
	})
	return p
}

func (p program) kill()      { _ = p.Process.Kill() }
func (p program) interrupt() { require.NoError(p.t, p.Process.Signal(syscall.SIGINT)) }

func (p program) wait() int {
	_ = p.Wait()
	return p.ProcessState.ExitCode()
}

func (p program) output() string {
	text, _ := os.ReadFile(p.log)
	return string(text)
}

// await returns the first match of a pattern in the output.
func (p program) await(pattern string) string {
	p.t.Helper()
	find := func() string { return regexp.MustCompile(pattern).FindString(p.output()) }
	eventually(p.t, func() bool { return find() != "" })
	return find()
}

var viewURL = regexp.MustCompile(`http://\S+/`)

func (p program) url() string { return p.await(viewURL.String()) }

func eventually(t *testing.T, done func() bool) {
	t.Helper()
	require.Eventually(t, done, rostest.Patience, 10*time.Millisecond)
}

func treeFile(t *testing.T, body string) string {
	path := filepath.Join(t.TempDir(), "tree.xml")
	require.NoError(t, os.WriteFile(path, []byte(`<root BTCPP_format="4"><BehaviorTree ID="Main">`+body+`</BehaviorTree></root>`), 0o600))
	return path
}
