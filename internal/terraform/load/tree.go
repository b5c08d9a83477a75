package load

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/fspath"
)

// Dirs lists, sorted, the directories at or below root that hold a configuration file, or a file whose name ends in
// one of the suffixes. It does not enter hidden directories, such as .terraform and .terragrunt-cache, or node_modules.
// It follows symbolic links, and lists a directory that has several names once.
func Dirs(root string, suffixes ...string) ([]string, error) {
	var dirs []string
	entered := map[string]bool{}
	// Links wait their turn, so that a directory goes by its own name if it has one below root.
	for starts := []string{root}; len(starts) > 0; starts = starts[1:] {
		// With the separator, a start that is a link is followed.
		start := starts[0] + string(filepath.Separator)
		err := filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			name := entry.Name()
			hidden := path != start && IsSkipped(name)
			switch {
			case entry.IsDir():
				real := fspath.Real(path)
				if hidden || entered[real] {
					return filepath.SkipDir
				}
				entered[real] = true
			case entry.Type() == fs.ModeSymlink && fspath.IsDir(path):
				// A link to an ancestor would lead to everything beside root.
				if !hidden && !fspath.Contains(fspath.Real(path), fspath.Real(root)) {
					starts = append(starts, path)
				}
			case IsConfig(name) || slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) }):
				dirs = append(dirs, filepath.Dir(path))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs), nil
}

// IsSkipped reports whether a directory of this name holds no configuration of the user's own.
func IsSkipped(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }
