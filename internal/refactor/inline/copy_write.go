package inline

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/refactor/edit"
)

// MarkerName is the file that says that a folder is a copy, and which of its files belong to the copy.
const MarkerName = ".tfmodgen-inline.json"

const (
	markerVersion = 1
	gitignoreName = ".gitignore"
)

type marker struct {
	Version int      `json:"version"`
	Files   []string `json:"files"`
}

// CheckTarget refuses a folder that has content, unless that is an earlier copy. It gives the files of that copy.
func CheckTarget(dir string) (written []string, err error) {
	entries, err := os.ReadDir(dir)
	// A kill may have left the first marker half written.
	isHalfWritten := func(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), "."+MarkerName) }
	entries = slices.DeleteFunc(entries, isHalfWritten)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("--to needs a folder: %w", err)
	}
	text, err := os.ReadFile(filepath.Join(dir, MarkerName))
	if err != nil {
		return nil, fmt.Errorf("nothing was written, because %s has files that inline --to did not write; "+
			"name a new or empty folder", dir)
	}
	var m marker
	if json.Unmarshal(text, &m) != nil || m.Version != markerVersion {
		return nil, fmt.Errorf("%s is damaged, or from a newer tfmodgen; delete the folder, or name another",
			filepath.Join(dir, MarkerName))
	}
	return m.Files, nil
}

// Write makes the copy, with the changed files in place of their sources. It replaces the files of an earlier copy,
// and keeps any other file there, such as a scanner's report.
func (c *Copy) Write(changes []edit.Change, dir string) (names []string, err error) {
	written, err := CheckTarget(dir)
	if err != nil {
		return nil, err
	}
	files, err := c.files(changes, fspath.Real(dir))
	if err != nil {
		return nil, err
	}
	// The copy holds variable files, and must not be committed by accident.
	files[gitignoreName] = fspath.File{Content: []byte("*\n"), Mode: 0o644}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	// No name in the marker, and no link, leads out of a root.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	names = slices.Sorted(maps.Keys(files))
	slices.Sort(written)
	for _, name := range names {
		if _, isOurs := slices.BinarySearch(written, name); !isOurs {
			if _, err := root.Lstat(name); err == nil {
				return nil, fmt.Errorf("nothing was written, because inline --to did not write %s; "+
					"remove it, or name another folder", filepath.Join(dir, name))
			}
		}
	}
	// If the run is cut short, the marker still names every file that may be there.
	if err := writeMarker(dir, slices.Concat(written, names)); err != nil {
		return nil, err
	}
	for _, name := range written {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for folder := filepath.Dir(name); folder != "." && root.Remove(folder) == nil; {
			folder = filepath.Dir(folder)
		}
	}
	for _, name := range slices.Concat([]string{gitignoreName}, names) {
		if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return nil, err
		}
		if err := root.WriteFile(name, files[name].Content, files[name].Mode); err != nil {
			return nil, err
		}
	}
	return names, writeMarker(dir, names)
}

// writeMarker never leaves half a marker, which the next run would refuse, even on a full disk.
func writeMarker(dir string, files []string) error {
	text, err := json.Marshal(marker{markerVersion, files}, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return fspath.ReplaceFile(filepath.Join(dir, MarkerName), append(text, '\n'))
}
