package load

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/fspath"
)

// Disk is the machine's file system. Unlike os.DirFS it takes paths as users write them: absolute, or with .. in them.
var Disk fs.FS = disk{}

type disk struct{}

func (disk) Open(name string) (fs.File, error)          { return os.Open(name) }
func (disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }
func (disk) Stat(name string) (fs.FileInfo, error)      { return os.Stat(name) }

func join(fsys fs.FS, dir, name string) string {
	if isOnDisk(fsys) {
		return filepath.Join(dir, name)
	}
	return path.Join(dir, name)
}

// realPath gives one name for all the paths that lead to a folder.
func realPath(fsys fs.FS, dir string) string {
	if isOnDisk(fsys) {
		return fspath.Real(dir)
	}
	return path.Clean(dir)
}

// Dirs lists, sorted, the directories at or below root that hold a configuration file, or a file whose name ends in
// one of the suffixes. It does not enter hidden directories, such as .terraform and .terragrunt-cache, or node_modules.
// It follows symbolic links, and lists a directory that has several names once.
func Dirs(root string, suffixes ...string) ([]string, error) {
	return DirsFS(Disk, filepath.Clean(root), suffixes...)
}

// DirsFS is Dirs in any file system. It follows links to directories only on Disk.
func DirsFS(fsys fs.FS, root string, suffixes ...string) ([]string, error) {
	// Links wait their turn, so that a directory goes by its own name if it has one below root.
	starts, entered := []string{root}, map[string]bool{}
	var dirs []string
	var enter func(dir, real string) error
	enter = func(dir, real string) error {
		if entered[real] {
			return nil
		}
		entered[real] = true
		entries, err := fs.ReadDir(fsys, dir)
		for i := 0; i < len(entries) && err == nil; i++ {
			name := entries[i].Name()
			hasSuffix := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
			switch path := join(fsys, dir, name); {
			case entries[i].IsDir():
				if !IsSkipped(name) {
					err = enter(path, join(fsys, real, name))
				}
			case entries[i].Type() == fs.ModeSymlink && isOnDisk(fsys) && fspath.IsDir(path):
				// A link to an ancestor would lead to everything beside root.
				if !IsSkipped(name) && !fspath.Contains(fspath.Real(path), fspath.Real(root)) {
					starts = append(starts, path)
				}
			case IsConfig(name) || slices.ContainsFunc(suffixes, hasSuffix):
				dirs = append(dirs, dir)
			}
		}
		return err
	}
	for ; len(starts) > 0; starts = starts[1:] {
		if err := enter(starts[0], realPath(fsys, starts[0])); err != nil {
			return nil, err
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs), nil
}

// IsSkipped reports whether a directory of this name holds no configuration of the user's own.
func IsSkipped(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }
