package report

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/refactor/edit"
)

// diffOf lists the files that change, and gives one unified diff of them all.
func diffOf(changes []edit.Change) (files []string, diff string, err error) {
	var all strings.Builder
	base := commonDir(changes)
	leadsOut := slices.ContainsFunc(changes, func(c edit.Change) bool { return !filepath.IsLocal(c.Path) })
	for _, change := range changes {
		// patch and git refuse a name that leads out of the folder in which they run.
		name := change.Path
		if leadsOut {
			name, _ = filepath.Rel(base, fspath.Real(name))
		}
		one, err := change.Diff(filepath.ToSlash(name))
		if err != nil {
			return nil, "", err
		}
		files = append(files, change.Path)
		all.WriteString(one)
	}
	return files, all.String(), nil
}

// commonDir gives the innermost directory that holds all the files.
func commonDir(changes []edit.Change) (dir string) {
	for _, change := range changes {
		path := fspath.Real(change.Path)
		for dir = cmp.Or(dir, filepath.Dir(path)); !fspath.Contains(dir, path) && dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
		}
	}
	return dir
}

// byReason words counts, the largest first.
func byReason[Reason ~string](counts map[Reason]int) string {
	var parts []string
	for _, reason := range slices.SortedFunc(maps.Keys(counts), func(a, b Reason) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[reason], reason))
	}
	return strings.Join(parts, ", ")
}
