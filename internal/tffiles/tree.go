package tffiles

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// Dirs lists, sorted, the directories at or below root that hold a configuration file or a file of one of the other names.
// It does not enter hidden directories, such as .terraform and .terragrunt-cache, or node_modules.
func Dirs(root string, otherNames ...string) ([]string, error) {
	var dirs []string
	// With the separator, a root that is a symbolic link is followed.
	start := root + string(filepath.Separator)
	err := filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := entry.Name()
		if entry.IsDir() && path != start && (strings.HasPrefix(name, ".") || name == "node_modules") {
			return filepath.SkipDir
		}
		if !entry.IsDir() && (IsConfig(name) || slices.Contains(otherNames, name)) {
			dirs = append(dirs, filepath.Dir(path))
		}
		return nil
	})
	slices.Sort(dirs)
	return slices.Compact(dirs), err
}
