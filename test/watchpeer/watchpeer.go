// Package watchpeer builds a driver for the loggers of an installed BehaviorTree.CPP 4.
package watchpeer

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed driver/driver.cpp
var source string

// ErrAbsent says that there is nothing to build the driver with.
var ErrAbsent = errors.New("BehaviorTree.CPP 4 is not installed with its Groot2 publisher")

// Build returns the driver, whose source tells how it is used. It is cached.
func Build() (string, error) {
	compile := func(code string, args ...string) ([]byte, error) {
		cmd := exec.Command("g++", append([]string{"-std=c++17", "-x", "c++", "-"}, args...)...)
		cmd.Stdin = strings.NewReader(code)
		return cmd.CombinedOutput()
	}
	if _, err := compile("#if !__has_include(<behaviortree_cpp/loggers/groot2_publisher.h>)\n#error\n#endif\n", "-E"); err != nil {
		return "", ErrAbsent
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	driver := filepath.Join(cache, "bt_executor-test", fmt.Sprintf("watchpeer-%.8x", sha256.Sum256([]byte(source))))
	if _, err := os.Stat(driver); err == nil {
		return driver, nil
	}
	if err := os.MkdirAll(filepath.Dir(driver), 0o755); err != nil {
		return "", err
	}
	draft := fmt.Sprint(driver, ".", os.Getpid())
	if output, err := compile(source, "-O2", "-o", draft, "-lbehaviortree_cpp", "-pthread"); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return driver, os.Rename(draft, driver)
}
