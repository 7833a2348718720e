// Command files times check and draw through the binary, process start
// included, and prints a Markdown table.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// branch is ten nodes of the kinds that robots' trees have. Its one argument makes it distinct.
const branch = `    <Fallback name="stop_%[1]d">
      <Timeout msec="60000">
        <Sequence>
          <Script code="visits_%[1]d := 0"/>
          <RetryUntilSuccessful num_attempts="3">
            <NavigateToPose goal="%[1]d;2.5;0" _onFailure="visits_%[1]d += 1"/>
          </RetryUntilSuccessful>
          <ScriptCondition code="visits_%[1]d &lt; 2"/>
        </Sequence>
      </Timeout>
      <Sequence>
        <Spin spin_dist="1.57"/>
        <Sleep msec="%[1]d"/>
      </Sequence>
    </Fallback>
`

func writeTree(path string, nodes, first int) string {
	var text strings.Builder
	text.WriteString("<root BTCPP_format=\"4\">\n<BehaviorTree ID=\"Main\">\n  <Sequence>\n")
	for i := range nodes / 10 {
		fmt.Fprintf(&text, branch, first+i)
	}
	text.WriteString("  </Sequence>\n</BehaviorTree>\n</root>\n")
	must(os.MkdirAll(filepath.Dir(path), 0o755))
	must(os.WriteFile(path, []byte(text.String()), 0o644))
	return path
}

func writeFolder(dir string, files int) string {
	for i := range files {
		writeTree(filepath.Join(dir, fmt.Sprint(i, ".xml")), 30, 3*i)
	}
	return dir
}

func run(program string, args ...string) time.Duration {
	start := time.Now()
	if output, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		log.Fatalf("%s %v: %v\n%.2000s", program, args, err, output)
	}
	return time.Since(start)
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	dir, err := os.MkdirTemp("", "bt_executor-bench")
	must(err)
	defer os.RemoveAll(dir)
	in := func(name string) string { return filepath.Join(dir, name) }
	binary := in("bt_executor")
	run("go", "build", "-o", binary, "bt_executor/cmd/bt_executor")
	small, large, huge := writeTree(in("small.xml"), 30, 0), writeTree(in("large.xml"), 10_000, 0), writeTree(in("huge.xml"), 100_000, 0)

	fmt.Println("| Command | Input | Wall time, median of 5 |\n|---|---|---:|")
	for _, job := range []struct {
		command, input string
		args           []string
	}{
		{"--version", "none", nil},
		{"check", "1 file of 30 nodes", []string{small}},
		{"check", "1,000 such files", []string{writeFolder(in("thousand"), 1000)}},
		{"check", "10,000 such files", []string{writeFolder(in("ten-thousand"), 10_000)}},
		{"check", "10,000 nodes", []string{large}},
		{"check", "100,000 nodes", []string{huge}},
		{"draw", "30 nodes, SVG", []string{small, "-o", in("out.svg")}},
		{"draw", "10,000 nodes, SVG", []string{large, "-o", in("out.svg")}},
		{"draw", "10,000 nodes, DOT", []string{large, "-o", in("out.dot")}},
		{"draw", "10,000 nodes, Mermaid", []string{large, "-o", in("out.mmd")}},
		{"draw", "100,000 nodes, SVG", []string{huge, "-o", in("out.svg")}},
	} {
		times := make([]time.Duration, 5)
		for i := range times {
			times[i] = run(binary, append([]string{job.command}, job.args...)...)
		}
		slices.Sort(times)
		fmt.Printf("| `%s` | %s | %.1f ms |\n", job.command, job.input, times[len(times)/2].Seconds()*1000)
	}
}
