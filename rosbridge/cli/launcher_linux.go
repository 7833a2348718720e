package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// followLauncher has the kernel send SIGTERM when a parent "ros2 run" or
// "ros2 launch" dies. Neither passes SIGTERM on, so killing one would otherwise
// leave the mission running with nobody holding it.
func followLauncher() {
	parent := os.Getppid()
	cmdline, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", parent))
	args := strings.Split(string(cmdline), "\x00")
	// It is "ros2 ..." or "python3 .../ros2 ...".
	if !slices.ContainsFunc(args[:min(2, len(args))], func(arg string) bool { return filepath.Base(arg) == "ros2" }) {
		return
	}
	_ = unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGTERM), 0, 0, 0)
	if os.Getppid() != parent {
		_ = unix.Kill(os.Getpid(), unix.SIGTERM)
	}
}
