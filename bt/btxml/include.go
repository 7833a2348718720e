package btxml

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"bt_executor/bt/model"
)

var errRecursive = errors.New("it includes itself, directly or through other files")

// PackageShare returns the share folder of an installed ROS 2 package, from AMENT_PREFIX_PATH.
func PackageShare(pkg string) (string, error) {
	for _, prefix := range filepath.SplitList(os.Getenv("AMENT_PREFIX_PATH")) {
		dir := filepath.Join(prefix, "share", pkg)
		if info, err := os.Stat(dir); err == nil && info.IsDir() && prefix != "" {
			return dir, nil
		}
	}
	return "", fmt.Errorf("ROS package %q is not on AMENT_PREFIX_PATH", pkg)
}

func (l *loader) include(e element, v3 bool) {
	pos, path := e.pos(), e.value("path")
	if path == "" {
		l.fail(pos, "structure", `add path="…"`, "<include> has no path")
		return
	}
	if !filepath.IsAbs(path) {
		dir, _ := filepath.Split(pos.File)
		if pkg, ok := e.attr("ros_pkg"); ok {
			var err error
			if dir, err = l.opts.PackageDir(pkg.Value); err != nil {
				l.fail(pkg.Pos, "include", "source the workspace that installs it", "cannot include %q: %v", path, err)
				return
			}
		}
		path = join(dir, path)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	default:
		err = l.loadFile(path, info, v3)
	}
	if err != nil {
		l.unreadable(pos, fmt.Sprintf("included file %q", path), err)
	}
}

// join is filepath.Join, except that ".." leaves the folder that a symbolic link leads to, as it does for the system.
func join(dir, path string) string {
	joined := filepath.Join(dir, path)
	if dir == "" || filepath.IsLocal(path) {
		return joined
	}
	if physical := filepath.Join(realPath(dir), path); realPath(physical) != realPath(joined) {
		return physical
	}
	return joined
}

// realPath returns the one name that all routes to a file share.
func realPath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func (l *loader) unreadable(pos model.Pos, what string, err error) {
	code, fix := "unreadable", "check the path"
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if errors.Is(err, errRecursive) {
		code, fix = "include", "remove this <include>"
	} else if errors.As(err, new(limitError)) {
		code, fix = "limit", "load fewer trees at once"
	}
	l.fail(pos, code, fix, "cannot read %s: %v", what, err)
}
