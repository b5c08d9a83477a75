package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/base/gitfs"
	"tfmodgen/internal/check/diff"
	"tfmodgen/internal/check/diff/wiring"
	"tfmodgen/internal/config"
	"tfmodgen/internal/provider/schema"
	"tfmodgen/internal/terraform/load"
)

// LibraryDir is the output folder. With no configuration and no --out, it is the current folder if that is a module.
func (e *Engine) LibraryDir() string {
	if here, _ := load.Read("."); e.Config.Path == "" && e.Out == DefaultOut && len(here.Files) > 0 {
		return "."
	}
	return e.Out
}

// LibraryAt gives a library as it was in a Git revision. Call done when it is no longer read.
func LibraryAt(ctx context.Context, dir, revision string) (library wiring.Folder, done func(), err error) {
	if !fspath.IsDir(dir) {
		return library, nil, fmt.Errorf("there is no library in %s; run gen, or name its folder with --out", dir)
	}
	files, err := gitfs.Open(ctx, dir, revision)
	if err != nil {
		return library, nil, fmt.Errorf("--since: %w", err)
	}
	path, err := files.Path(dir)
	if err == nil {
		_, err = fs.Stat(files, path)
	}
	if err != nil {
		files.Close()
		return library, nil, fmt.Errorf("--since: %s has no folder %s; compare two folders with diff OLD NEW", revision, dir)
	}
	return wiring.Folder{Files: files, Path: path}, files.Close, nil
}

// DiffSince compares the library in a Git revision with the one in the working tree.
func (e *Engine) DiffSince(
	ctx context.Context, revision string, selection Selection, callers []string,
) (*diff.Report, error) {
	old, done, err := LibraryAt(ctx, e.LibraryDir(), revision)
	if err != nil {
		return nil, err
	}
	defer done()
	return e.diffFiles(ctx, old, e.LibraryDir(), selection, callers)
}

// DiffFolders compares two libraries on disk.
func (e *Engine) DiffFolders(
	ctx context.Context, old, now string, selection Selection, callers []string,
) (*diff.Report, error) {
	return e.diffFiles(ctx, wiring.Folder{Files: load.Disk, Path: filepath.Clean(old)}, now, selection, callers)
}

// diffFiles does not take the folders of callers for modules, if they lie inside the library.
func (e *Engine) diffFiles(
	ctx context.Context, old wiring.Folder, now string, selection Selection, callers []string,
) (*diff.Report, error) {
	if selection.SingleBlocks != "" {
		return nil, errors.New("--single-blocks is for modules that are built from schemas; these are read from their files")
	}
	defer e.Progress.Clear()
	e.Progress.Status("Comparing the modules")
	library := fspath.Real(now)
	selects := func(dir string, kind schema.Kind, name string) bool {
		matches := func(globs []config.Glob) bool {
			return config.AnySelects(globs, kind, name) || config.AnySelects(globs, kind, dir)
		}
		isCaller := slices.ContainsFunc(callers, func(root string) bool {
			root = fspath.Real(root)
			return !fspath.Contains(root, library) && fspath.Contains(root, filepath.Join(library, dir))
		})
		return (len(selection.Globs) == 0 || matches(selection.Globs)) && !matches(selection.Exclude) && !isCaller &&
			(len(selection.Kinds) == 0 || slices.Contains(selection.Kinds, kind))
	}
	options := diff.FileOptions{Selects: selects, MinTerraform: e.Config.MinTerraform}
	return diff.CompareFiles(ctx, old, wiring.Folder{Files: load.Disk, Path: filepath.Clean(now)}, options)
}
