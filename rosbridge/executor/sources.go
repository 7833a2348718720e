package executor

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"bt_executor/bt/btxml"
	"bt_executor/bt/model"
	"bt_executor/internal/homedir"
)

// Locate returns the path of a file or folder that is named by its
// path or as package/subpath, under an installed package's share folder.
func Locate(source string) (string, error) {
	source = homedir.Expand(source)
	_, err := os.Stat(source)
	if err == nil {
		return source, nil
	}
	pkg, rest, _ := strings.Cut(strings.TrimPrefix(source, "package://"), "/")
	if pkg == "" || strings.HasPrefix(pkg, ".") {
		return "", err
	}
	share, err := btxml.PackageShare(pkg)
	if err != nil {
		return "", fmt.Errorf("%s is not a file or folder, and %w", source, err)
	}
	path := filepath.Join(share, rest)
	_, err = os.Stat(path)
	return path, err
}

// TreeFiles returns the file that a source names, or the XML files of its folder.
func TreeFiles(source string) ([]string, error) {
	path, err := Locate(source)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	var files []string
	for _, entry := range entries {
		if name := entry.Name(); isXML(name) && !entry.IsDir() && name[0] != '.' && name != "package.xml" {
			files = append(files, filepath.Join(path, name))
		}
	}
	return files, err
}

// EmptyFolder is the warning for a source that gives no files.
func EmptyFolder(source string) model.Problem {
	return model.Problem{
		Pos: model.Pos{File: source, Line: 1, Col: 1}, Code: "unreadable", Warning: true,
		Message: "the folder has no .xml file", Fix: "name the folder that holds the trees; subfolders are not read",
	}
}

func isXML(name string) bool { return strings.EqualFold(filepath.Ext(name), ".xml") }
