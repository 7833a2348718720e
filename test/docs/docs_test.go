// Package docs_test keeps the manual true: its trees load, its links lead
// somewhere, and the commands that need no robot give the results it promises.
package docs_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"bt_executor/internal/sharedtest"
	"bt_executor/rosbridge/cli"
)

// eachPage runs a subtest for each page of the manual, in the repository's root and with no ROS 2 sourced.
func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	t.Chdir(sharedtest.Repo(t))
	t.Setenv("AMENT_PREFIX_PATH", "")
	t.Setenv("ROS_DISTRO", "")
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	for _, path := range append(pages, "README.md") {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, string(text)) })
	}
}

func blocks(text, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func execute(args ...string) (code int, output string) {
	var out, log bytes.Buffer
	code = cli.Execute(args, &out, &log)
	return code, out.String() + log.String()
}

func write(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

var isManifest = regexp.MustCompile(`(?m)^  (action|service): `)

func TestTreesAndManifestsLoad(t *testing.T) {
	eachPage(t, func(t *testing.T, _, text string) {
		flags := []string{"--interfaces", "examples"}
		for _, yaml := range blocks(text, "yaml") {
			if isManifest.MatchString(yaml) {
				flags = append(flags, "--manifest", write(t, "manifest.yaml", yaml))
				code, output := execute(append([]string{"nodes"}, flags...)...)
				assert.Zero(t, code, output)
			}
		}
		for _, xml := range blocks(text, "xml") {
			if strings.HasPrefix(xml, "<root") {
				code, output := execute(append([]string{"check", write(t, "tree.xml", xml)}, flags...)...)
				assert.Zero(t, code, output)
			}
		}
	})
}

func TestLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#:]+)(#[^)]*)?\)`)
	eachPage(t, func(t *testing.T, path, text string) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(path), match[1]))
			assert.NoError(t, err)
		}
	})
}

func TestTheNodeReferenceIsCurrent(t *testing.T) {
	eachPage(t, func(t *testing.T, path, text string) {
		if path == "docs/nodes.md" {
			_, want := execute("nodes", "--distro", "jazzy")
			assert.Equal(t, want, text, "run: make docs")
		}
	})
}
