package rostest

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

const installedBinary = "lib/bt_executor/bt_executor"

// Repo returns the path of a file in this repository.
func Repo(t T, elem ...string) string {
	t.Helper()
	root := once(t, "repo", func() (string, error) {
		root, err := output(exec.Command("go", "list", "-m", "-f", "{{.Dir}}"))
		if err != nil {
			return "", err
		}
		root = strings.TrimSpace(root)
		return root, dependOn(root)
	})
	return filepath.Join(append([]string{root}, elem...)...)
}

// dependOn lists every folder of a tree. go test reuses a result until something
// that the test read has changed, and it cannot see what a child process compiles.
func dependOn(root string) error {
	return filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return nil
	})
}

// GoBuild builds a main package, named from the repository's root, with the
// target's transport. It returns the binary, for [World.Start].
func (w *World) GoBuild(pkg string) string {
	w.t.Helper()
	return w.goTool(pkg, "build")
}

// GoTest builds a package's tests with the target's transport and runs them in
// this world, with these flags. They must pass.
func (w *World) GoTest(pkg string, flags ...string) string {
	w.t.Helper()
	cmd := w.Command(w.goTool(pkg, "test", "-c"), flags...)
	cmd.Dir = Repo(w.t, pkg)
	return w.StartCommand(cmd).Succeed()
}

func (w *World) goTool(pkg string, verb ...string) string {
	w.t.Helper()
	repo := Repo(w.t)
	flavour, env, argv := "cyclone", baseEnvironment(), slices.Concat([]string{"go"}, verb, []string{"-tags=cyclone"})
	if !w.Standalone {
		flavour, env = w.Distro, source(w.t, w.Prefix())
		argv = slices.Concat([]string{filepath.Join(repo, "packaging/with-ros"), "go"}, verb, []string{"-tags=ros2"})
	}
	return cached(w.t, "go-"+flavour+"-"+digest(repo, pkg, verb[0]), func(dir string) (string, error) {
		binary := filepath.Join(dir, filepath.Base(pkg))
		cmd := exec.Command(argv[0], append(argv[1:], "-trimpath", "-buildvcs=false", "-o", binary, pkg)...)
		cmd.Dir, cmd.Env = repo, env
		_, err := output(cmd)
		return binary, err
	})
}

// Install puts this package in the world's environment and returns its prefix.
// colcon runs when the package's build files or interfaces have changed; a
// change to the Go code or the data files only refreshes those in a copy.
func (w *World) Install() string {
	w.t.Helper()
	repo := Repo(w.t)
	built := w.colcon(repo, "package.xml", "CMakeLists.txt", "msgs/action", "msgs/msg", "msgs/srv")
	withROS := *w
	withROS.Standalone = false
	binary := withROS.GoBuild("./cmd/bt_executor")
	prefix := cached(w.t, "package-"+w.Distro+"-"+digest(repo, built), func(dir string) (string, error) {
		prefix := filepath.Join(dir, "install")
		return prefix, errors.Join(
			unlessDone(dir, func() error {
				return errors.Join(cp("-a", built, prefix), cp("-sf", binary, filepath.Join(prefix, installedBinary)))
			}),
			// File by file, since ros2 launch does not look into a linked folder.
			cp("-rsf", filepath.Join(repo, "config"), filepath.Join(repo, "launch"), filepath.Join(prefix, "share/bt_executor")))
	})
	w.overlay(prefix)
	return prefix
}

func cp(args ...string) error {
	_, err := output(exec.Command("cp", args...))
	return err
}

// Use builds the ROS packages in a folder (interfaces, C++ programs) against the
// distribution, puts them in the world's environment and returns their prefix.
func (w *World) Use(dir string) string {
	w.t.Helper()
	prefix := w.colcon(dir, ".")
	w.overlay(prefix)
	return prefix
}

// Compile builds one C++ file against these packages of the distribution, or
// skips the test if one is absent. It returns the binary, for [World.Start].
func (w *World) Compile(file string, packages ...string) string {
	w.t.Helper()
	w.Require(packages...)
	code, err := os.ReadFile(file)
	must(w.t, err)
	dir := w.t.TempDir()
	must(w.t, errors.Join(
		os.WriteFile(filepath.Join(dir, "driver.cpp"), code, 0o644),
		os.WriteFile(filepath.Join(dir, "CMakeLists.txt"), fmt.Appendf(nil, driverProject, strings.Join(packages, " ")), 0o644)))
	return filepath.Join(w.colcon(dir, "."), "bin", "driver")
}

const driverProject = `cmake_minimum_required(VERSION 3.16)
project(driver C CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(ament_cmake REQUIRED)
add_executable(driver driver.cpp)
target_compile_options(driver PRIVATE -O2)
foreach(package %[1]s)
  find_package(${package} REQUIRED)
endforeach()
ament_target_dependencies(driver %[1]s)
install(TARGETS driver)
`

func (w *World) overlay(prefix string) {
	if !slices.Contains(w.overlays, prefix) {
		w.overlays = slices.Concat(w.overlays, []string{prefix})
	}
}

// colcon builds a folder, unless these inputs in it have been built before.
func (w *World) colcon(src string, inputs ...string) (prefix string) {
	w.t.Helper()
	w.Require("ament_cmake")
	src, err := filepath.Abs(src)
	must(w.t, err)
	sum, err := digestFiles(os.DirFS(src), inputs)
	must(w.t, err)
	env := source(w.t, w.Prefix())
	return cached(w.t, "colcon-"+w.Distro+"-"+sum, func(dir string) (string, error) {
		return filepath.Join(dir, "install"), unlessDone(dir, func() error {
			cmd := exec.Command("colcon", "build", "--merge-install", "--base-paths", src)
			cmd.Dir, cmd.Env = dir, env
			_, err := output(cmd)
			return errors.Join(err, os.RemoveAll(filepath.Join(dir, "build")))
		})
	})
}

// cached calls build once in this process, on a lasting folder that it holds against other processes.
func cached(t T, name string, build func(dir string) (string, error)) string {
	t.Helper()
	return once(t, name, func() (string, error) {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		dir := filepath.Join(cache, "bt_executor-test", name)
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return "", err
		}
		lock := flock.New(dir + ".lock")
		if err := lock.Lock(); err != nil {
			return "", err
		}
		defer lock.Close()
		return build(dir)
	})
}

// unlessDone fills dir afresh, unless that has succeeded before.
func unlessDone(dir string, fill func() error) error {
	done := filepath.Join(dir, "done")
	if exists(done) {
		return nil
	}
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o755)); err != nil {
		return err
	}
	if err := fill(); err != nil {
		return err
	}
	return os.WriteFile(done, nil, 0o644)
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

func digestFiles(root fs.FS, inputs []string) (string, error) {
	var parts []string
	for _, input := range inputs {
		err := fs.WalkDir(root, input, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(root, path)
			parts = append(parts, path, string(content))
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return digest(parts...), nil
}
