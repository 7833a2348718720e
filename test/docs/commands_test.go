package docs_test

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/internal/sharedtest"
)

// needsNoROS matches the commands that run here. The tests with real ROS 2 have the others.
var needsNoROS = regexp.MustCompile(`^bt_executor (check|draw|nodes|replay|completion|--version|run .*--sim)`)

// nav2Tree is Nav2's own, and so is not in the repository.
const nav2Tree = "navigate_to_pose_w_replanning_and_recovery.xml"

// TestCommandsSucceed types each page's commands in turn, in a copy of the repository's trees.
func TestCommandsSucceed(t *testing.T) {
	bin := t.TempDir()
	t.Chdir(sharedtest.Repo(t))
	shell(t, ".", "go build -o "+bin+" ./cmd/bt_executor")
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	ran := 0
	eachPage(t, func(t *testing.T, _, text string) {
		dir := t.TempDir()
		for _, folder := range []string{"config", "examples"} {
			require.NoError(t, os.CopyFS(filepath.Join(dir, folder), os.DirFS(folder)))
		}
		if strings.Contains(text, "run "+nav2Tree) {
			require.NoError(t, os.Symlink(sharedtest.Path(t, "data", "nav2-trees", "jazzy", nav2Tree), filepath.Join(dir, nav2Tree)))
		}
		for line := range strings.Lines(strings.ReplaceAll(strings.Join(blocks(text, "sh"), ""), "\\\n", "")) {
			line = strings.TrimPrefix(strings.TrimSpace(line), "ros2 run bt_executor ")
			if to, ok := strings.CutPrefix(line, "cd "); ok {
				dir = filepath.Join(dir, strings.TrimPrefix(to, "src/bt_executor"))
			} else if strings.HasPrefix(line, "make demo") {
				assert.Contains(t, shell(t, ".", line), "SUCCESS")
			} else if needsNoROS.MatchString(line) && !strings.Contains(line, "--live") {
				// --interfaces stands for the workspace that the tutorial has sourced.
				shell(t, dir, strings.Replace(line, " check ", " check --interfaces . ", 1))
				ran++
			}
		}
	})
	assert.NotZero(t, ran)
}

// shell runs a command, which must succeed. One that only serves a page gets Ctrl-C once it does.
func shell(t *testing.T, dir, line string) string {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", "exec "+line)
	pipe, err := cmd.StdoutPipe()
	require.NoError(t, err)
	cmd.Dir, cmd.Stderr = dir, cmd.Stdout
	require.NoError(t, cmd.Start())
	var output strings.Builder
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		output.WriteString(lines.Text() + "\n")
		if strings.Contains(line, " replay ") && strings.Contains(lines.Text(), "http://") {
			assert.NoError(t, cmd.Process.Signal(os.Interrupt))
		}
	}
	require.NoError(t, cmd.Wait(), "%s\n%s", line, &output)
	return output.String()
}
