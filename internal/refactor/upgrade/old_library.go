package upgrade

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
)

// oldLibrary is a copy on disk of the old modules that the first plans need.
type oldLibrary struct {
	dir      string // "" until a module is copied
	isCopied map[string]bool
}

// sourceFor copies a caller's old module, and gives the source by which the caller reaches the copy.
func (l *oldLibrary) sourceFor(c *caller) (source string, err error) {
	if l.dir == "" {
		if l.dir, err = os.MkdirTemp("", "tfmodgen-old-"); err != nil {
			return "", err
		}
		l.dir, l.isCopied = fspath.Real(l.dir), map[string]bool{}
	}
	old := c.route.old.folder
	if !l.isCopied[old.Path] {
		module, _ := load.ReadFS(old.Files, old.Path) // Terraform reports the errors.
		dirs, _ := module.Tree()
		for _, dir := range dirs {
			if err := l.copy(old.Files, dir.Path); err != nil {
				return "", err
			}
		}
	}
	if c.unit != nil {
		return filepath.ToSlash(l.dir) + "//" + old.Path, nil
	}
	// Terraform would copy the module of an absolute source, without those beside it.
	relative, err := filepath.Rel(fspath.Real(c.in.Path), filepath.Join(l.dir, old.Path))
	return "./" + filepath.ToSlash(relative), err
}

// copy copies a folder with all below it, unless it has been.
func (l *oldLibrary) copy(files fs.FS, dir string) error {
	return fs.WalkDir(files, dir, func(name string, entry fs.DirEntry, err error) error {
		target := filepath.Join(l.dir, filepath.FromSlash(name))
		switch {
		case err != nil:
			return err
		case entry.IsDir() && l.isCopied[path.Clean(name)]:
			return fs.SkipDir
		case entry.IsDir():
			l.isCopied[path.Clean(name)] = true
			return os.MkdirAll(target, 0o700)
		}
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		// A data source may run a script of the module.
		return os.WriteFile(target, text, 0o700)
	})
}

func (l *oldLibrary) remove() { _ = os.RemoveAll(l.dir) }
