package rostest

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// World is a DDS network that nothing outside it can reach, and that reaches
// nothing outside: a network namespace where one is permitted, and otherwise
// loopback with a domain ID that no other test holds.
type World struct {
	Target
	t        T
	ns       *namespace // nil where namespaces are not permitted
	home     string
	env      []string // over the installation's
	overlays []string // install prefixes over the distribution's
	hosts    *int     // how many NewHost has made
}

// New makes a world, or skips the test if the target is not installed.
func New(t T, target Target) *World {
	t.Helper()
	if what := target.missing(); what != "" {
		t.Skipf("skipped: %s not installed", what)
	}
	w := &World{Target: target, t: t, home: t.TempDir(), hosts: new(int)}
	w.env = []string{
		"HOME=" + w.home,
		"ROS_DISTRO=" + target.Distro,
		fmt.Sprint("ROS_DOMAIN_ID=", claimDomain(t)),
		"PYTHONUNBUFFERED=1",
		"PYTHONDONTWRITEBYTECODE=1",
		confinedVariable + "=1",
	}
	if target.RMW != "" {
		w.env = append(w.env, "RMW_IMPLEMENTATION="+target.RMW)
	}
	var err error
	if w.ns, err = newNamespace(t); err != nil {
		t.Logf("rostest: DDS is confined to loopback, since there is no network namespace: %v", err)
		w.env = append(w.env, w.loopbackOnly()...)
	}
	return w
}

// With returns a view of the world whose processes also get these NAME=value variables.
func (w *World) With(env ...string) *World {
	view := *w
	view.env = slices.Concat(w.env, env)
	return &view
}

// Prefix is where the distribution is installed.
func (w *World) Prefix() string { return prefixOf(w.Distro) }

// Has reports whether the distribution has a package.
func (w *World) Has(name string) bool {
	return w.RMW != "" && exists(w.Prefix(), "share", name, "package.xml")
}

// Require skips the test unless the distribution has these packages.
func (w *World) Require(packages ...string) {
	w.t.Helper()
	for _, name := range packages {
		if !w.Has(name) {
			w.t.Skipf("skipped: %s is not installed for %s", name, w.Target)
		}
	}
}

// File writes a file that lasts as long as the world, and returns its path.
func (w *World) File(name, content string) string {
	w.t.Helper()
	path := filepath.Join(w.home, name)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(w.t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// Start starts a program with the distribution and the overlays sourced.
func (w *World) Start(program string, args ...string) *Process {
	w.t.Helper()
	return w.StartCommand(w.Command(program, args...))
}

// Python starts a script with the interpreter that the distribution was built for.
func (w *World) Python(script string, args ...string) *Process {
	w.t.Helper()
	return w.Start(python, append([]string{script}, args...)...)
}

// Executor starts bt_executor itself, so that signals reach it.
func (w *World) Executor(args ...string) *Process {
	w.t.Helper()
	return w.StartCommand(w.ExecutorCommand(args...))
}

// StartROS2 starts the ros2 command, with this package installed. Any daemon
// that it spawns ends with it.
func (w *World) StartROS2(args ...string) *Process {
	w.t.Helper()
	if !w.Standalone {
		w.Install()
	}
	if len(args) >= 2 && (slices.Contains(daemonUsers, args[0]) || slices.Contains(daemonUsers, args[0]+" "+args[1])) {
		args = slices.Insert(slices.Clone(args), 2, "--no-daemon")
	}
	return w.Start(filepath.Join(w.Prefix(), "bin", "ros2"), args...)
}

// daemonUsers are the commands that take --no-daemon.
var daemonUsers = []string{"node", "param", "lifecycle", "service list", "topic echo", "topic info", "topic list", "topic type"}

// ROS2 runs the ros2 command, which must succeed, and returns its output.
func (w *World) ROS2(args ...string) string {
	w.t.Helper()
	return w.StartROS2(args...).Succeed()
}

// ROS2Until repeats the ros2 command until it succeeds with want in its output,
// which it returns. The command gives discovery only a moment, so use this for
// whatever looks a node up.
func (w *World) ROS2Until(want string, args ...string) string {
	w.t.Helper()
	var deadline time.Time
	for {
		p := w.StartROS2(args...)
		if deadline.IsZero() {
			deadline = time.Now().Add(Patience)
		}
		if p.Wait() == 0 && strings.Contains(p.Output(), want) {
			return p.Output()
		}
		if time.Now().After(deadline) {
			w.t.Fatalf("%s never printed %q", p, want)
		}
	}
}

// DialContext connects to a port of a process in this world. It suits [net/http.Transport].
func (w *World) DialContext(ctx context.Context, network, address string) (conn net.Conn, err error) {
	w.ns.do(func() { conn, err = new(net.Dialer).DialContext(ctx, network, address) })
	return conn, err
}
