// Package fspath answers questions about paths on disk, and reads and replaces whole files.
package fspath

import (
	"os"
	"path/filepath"
)

// Real makes a path absolute, and follows the links in as much of it as exists.
// Compare and relate real paths only, since .. does not lead back through a link.
func Real(path string) string {
	if !filepath.IsAbs(path) {
		// The working directory may itself be named through a link.
		if wd, err := os.Getwd(); err == nil {
			path = filepath.Join(Real(wd), path)
		}
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// IsDir reports whether path is a directory, or a link to one.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Contains reports whether path is dir or lies below it, going by their text alone.
func Contains(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
