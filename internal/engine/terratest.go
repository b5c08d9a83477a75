package engine

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/engine/starter"
)

// WriteTerratest writes a test of the library's examples into dir, and returns the paths of its files.
// It writes all of them or none, and never over another.
func (e *Engine) WriteTerratest(dir string) (written []string, err error) {
	library, err := filepath.Rel(fspath.Real(dir), fspath.Real(e.Out))
	if err != nil {
		return nil, err
	}
	files := starter.Terratest(filepath.ToSlash(library))
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); err == nil {
			return nil, fmt.Errorf("%s exists already, so nothing was written; name another folder: init --terratest DIR", path)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if err := CreateFile(path, []byte(files[name])); err != nil {
			for _, path := range written {
				err = errors.Join(err, os.Remove(path))
			}
			return nil, err
		}
		written = append(written, path)
	}
	return written, nil
}
