package load

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/fspath"
)

// Edited is Disk as it would be if the files at these paths had these texts. They need not exist.
func Edited(texts map[string][]byte) fs.FS {
	byRealPath := make(map[string][]byte, len(texts))
	for path, text := range texts {
		byRealPath[fspath.Real(path)] = text
	}
	return edited{texts: byRealPath}
}

type edited struct {
	disk
	texts map[string][]byte
}

func isOnDisk(fsys fs.FS) bool {
	_, isEdited := fsys.(edited)
	return isEdited || fsys == Disk
}

func (e edited) ReadFile(name string) ([]byte, error) {
	if text, isEdited := e.texts[fspath.Real(name)]; isEdited {
		return text, nil
	}
	return os.ReadFile(name)
}

func (e edited) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(name)
	dir := fspath.Real(name)
	for path := range e.texts {
		if filepath.Dir(path) != dir {
			continue
		}
		if _, err := os.Lstat(path); err != nil {
			entries = append(entries, newFile(filepath.Base(path)))
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// newFile is the entry of a file that is only in memory.
type newFile string

func (f newFile) Name() string             { return string(f) }
func (newFile) IsDir() bool                { return false }
func (newFile) Type() fs.FileMode          { return 0 }
func (newFile) Info() (fs.FileInfo, error) { return nil, fs.ErrNotExist }
