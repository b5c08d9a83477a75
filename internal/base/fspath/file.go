package fspath

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// File is a file that is to be copied.
type File struct {
	Content []byte
	// Mode holds the permissions for the copy, which is never more readable than its source.
	Mode fs.FileMode
}

// ReadFile reads a file for copying. A script is made executable, since a checkout on Windows loses that.
func ReadFile(path string) (File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return File{}, err
	}
	content, err := os.ReadFile(path)
	mode := info.Mode()&0o044 | 0o600
	if info.Mode()&0o100 != 0 || bytes.HasPrefix(content, []byte("#!")) {
		mode |= mode & 0o444 >> 2
	}
	return File{content, mode}, err
}

// IsExecutable reports whether the copy can be run.
func (f File) IsExecutable() bool { return f.Mode&0o100 != 0 }

// ReplaceFile writes a file that all may read, as Replace does.
func ReplaceFile(path string, content []byte) error { return File{content, 0o644}.Replace(path) }

// Replace writes the file so that a reader, or a run that is killed, sees all of it or none.
func (f File) Replace(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(f.Content)
	if err := errors.Join(err, temp.Chmod(f.Mode), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}
