package inline

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/config"
	"tfmodgen/internal/model"
	"tfmodgen/internal/refactor/edit"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/needed"
	"tfmodgen/internal/terraform/tfexpr"
)

// files gives the content of a copy in the folder to, by slash-separated path.
func (c *Copy) files(changes []edit.Change, to string) (map[string]fspath.File, error) {
	list := c.list()
	if err := c.checkPaths(list, to); err != nil {
		return nil, err
	}
	files := map[string]fspath.File{}
	folders := slices.Concat([]string{c.base}, c.modules, c.assets)
	for _, path := range list.Files() {
		// No path in the copy would lead to a file from anywhere else.
		isInside := slices.ContainsFunc(folders, func(dir string) bool { return fspath.Contains(dir, path) })
		if !isInside || fspath.Contains(to, path) {
			continue
		}
		file, err := fspath.ReadFile(path)
		if err != nil {
			return nil, err
		}
		file.Mode &= reach(filepath.Dir(fspath.Real(path)), to)
		files[filepath.ToSlash(c.placeOf(path))] = file
	}
	for _, change := range changes {
		dir := c.placeOf(fspath.Real(filepath.Dir(change.Path)))
		name := filepath.ToSlash(filepath.Join(dir, filepath.Base(change.Path)))
		files[name] = fspath.File{Content: change.After, Mode: files[name].Mode | 0o600}
	}
	return files, nil
}

// list takes the code, the variable files that Terraform loads, and the files that the code names.
func (c *Copy) list() *needed.List {
	list := needed.NewList()
	var variableFiles []*load.File
	for _, dir := range slices.Concat(c.modules, c.assets) {
		module, _ := load.Read(dir)
		if slices.Contains(c.modules, dir) {
			list.AddByName(dir, load.IsConfig)
		}
		if !slices.Contains(c.roots, dir) {
			for _, root := range c.roots {
				list.AddNamed(module.Files, dir, root)
			}
			continue
		}
		list.AddNamed(module.Files, dir, dir)
		list.AddGlobs(dir, c.globs)
		names := module.AutoVarFiles()
		list.AddByName(dir, func(name string) bool { return slices.Contains(names, name) })
		for _, name := range names {
			if file, _ := module.ReadFile(name); file != nil {
				variableFiles = append(variableFiles, file)
			}
		}
	}
	list.AddLiterals(variableFiles)
	return list
}

// checkPaths notes what is left out. It refuses a copy that may lack a file which a scanner would read.
func (c *Copy) checkPaths(list *needed.List, to string) error {
	// Other modules, and the copy itself, are no part of a module's own files.
	isExpected := func(path string) bool {
		name := filepath.Base(path)
		isOurs := path == to || strings.HasPrefix(name, ".tfmodgen") || name == config.FileName
		return isOurs || model.IsPage(name) || load.IsConfig(name) || holdsCode(path)
	}
	for _, root := range c.roots {
		for _, path := range list.LeftOut(root, isExpected) {
			c.LeftOut = append(c.LeftOut, c.placeOf(path))
		}
	}
	for _, path := range list.Paths {
		if !path.IsUnclear || !path.IsRead || c.globs != nil || !slices.Contains(c.roots, path.Target) {
			continue
		}
		if file := needed.FirstCandidate(list.LeftOut(path.Target, isExpected), path.Target); file != "" {
			return tfexpr.ErrorAt(path.Place, "Cannot tell which files are needed",
				"This path could mean any file in the folder, such as %s. "+
					"Name those that it reads with --files GLOB, or pass --files '' if the scan needs none.", file)
		}
	}
	return nil
}

func holdsCode(path string) bool {
	if !fspath.IsDir(path) {
		return false
	}
	dirs, _ := load.Dirs(path)
	return len(dirs) > 0
}

// reach gives the permissions that a file in dir may keep in the folder to. A private folder protects the files
// in it whatever their own permissions, and their copies lie outside it.
func reach(dir, to string) fs.FileMode {
	mode := fs.ModePerm
	for ; !fspath.Contains(dir, to) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil {
			mode &= info.Mode()&0o111*0o7 | 0o700
		}
	}
	return mode
}
