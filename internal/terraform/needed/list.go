// Package needed lists the files that a module needs, so that a copy of it can leave out all others.
// A working folder also holds states, plans and keys under any name, so no list of what is secret would do.
package needed

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
)

// List collects files, by their paths on disk.
type List struct {
	files map[string]bool
	// Paths holds each path that the code names after path.module, or that a function reads.
	Paths []Path
	// code is kept for AddLiterals.
	code         []moduleCode
	readsAnyPath bool
}

// Path is a path that the code names.
type Path struct {
	Place hcl.Range
	// Module is the folder of the code.
	Module string
	// Target is the file or folder. If a part of the path is computed, it is the folder of the fixed part.
	Target string
	// IsRead is set if a function reads the path, as opposed to a provider or a command.
	IsRead bool
	// IsFromRoot is set if the path starts at the root module, which may be any caller.
	IsFromRoot bool
	// IsUnclear is set if Target holds the module itself, so that the path could mean any file. None is taken.
	IsUnclear bool
	// Secret is a file at Target that was not taken, because it looks like a secret.
	Secret string
}

type moduleCode struct {
	dir, root string
	bodies    []*hclsyntax.Body
}

// NewList gives an empty list.
func NewList() *List { return &List{files: map[string]bool{}} }

// Files gives the list, sorted.
func (l *List) Files() []string { return slices.Sorted(maps.Keys(l.files)) }

// AddByName takes those files directly in dir whose names are accepted.
func (l *List) AddByName(dir string, accepts func(name string) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); accepts(entry.Name()) && !fspath.IsDir(path) {
			l.files[path] = true
		}
	}
}

// AddGlobs takes the files below dir that match, whatever they hold. A folder that matches is taken less its secrets.
func (l *List) AddGlobs(dir string, globs []string) {
	for _, glob := range globs {
		if glob == "" {
			continue // as a pattern it would match the whole folder
		}
		matches, _ := doublestar.Glob(os.DirFS(dir), glob, doublestar.WithNoFollow())
		for _, match := range matches {
			path := filepath.Join(dir, match)
			switch {
			case slices.ContainsFunc(strings.Split(match, "/"), isToolFolder):
			case fspath.IsDir(path):
				l.take(path)
			case !isRunOutput(path):
				l.files[path] = true
			}
		}
	}
}

// AddNamed takes the files that the code of the module in dir names. Relative paths start at root.
func (l *List) AddNamed(files []*load.File, dir, root string) {
	code := moduleCode{dir: dir, root: root}
	finder := pathFinder{locals: map[string]hclsyntax.Expression{}, outlines: map[string]string{}}
	for _, file := range files {
		body := file.Syntax
		if file.IsJSON() {
			body = templatesOf(file)
		}
		code.bodies = append(code.bodies, body)
		for _, block := range body.Blocks {
			for name, attribute := range block.Body.Attributes {
				if block.Type == "locals" {
					finder.locals[name] = attribute.Expr
				}
			}
		}
	}
	for _, body := range code.bodies {
		finder.body(body, "")
	}
	slices.SortStableFunc(finder.mentions, func(a, b mention) int {
		return cmp.Or(cmp.Compare(a.place.Filename, b.place.Filename), cmp.Compare(a.place.Start.Byte, b.place.Start.Byte))
	})
	for _, m := range finder.mentions {
		l.Paths = append(l.Paths, l.follow(m, dir, root))
	}
	l.code = append(l.code, code)
	l.readsAnyPath = l.readsAnyPath || finder.readsAnyPath
}

// follow takes the files of one mention.
func (l *List) follow(m mention, dir, root string) Path {
	path := Path{Place: m.place, Module: dir, IsRead: m.isRead, IsFromRoot: strings.HasPrefix(m.outline, rootDir)}
	if path.IsFromRoot {
		dir = root
	}
	fixed, _, isComputed := strings.Cut(m.outline[1:], computed)
	if isComputed {
		fixed = fixed[:strings.LastIndex(fixed, "/")+1]
	}
	path.Target = filepath.Join(dir, fixed)
	switch {
	case m.pattern != "" && !isComputed:
		matches, _ := doublestar.Glob(os.DirFS(path.Target), m.pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		for _, match := range matches {
			if secret := l.take(filepath.Join(path.Target, match)); secret != "" {
				path.Secret = secret
			}
		}
	case fspath.Contains(fspath.Real(path.Target), fspath.Real(dir)):
		path.IsUnclear = true
	default:
		path.Secret = l.take(path.Target)
	}
	return path
}

// take adds a file, or all the files below a folder. It gives one that it left because it looks like a secret.
func (l *List) take(start string) (secret string) {
	walk(start, func(path string, isDir bool) bool {
		switch {
		case isDir || l.files[path] || isRunOutput(path):
		case looksSecret(path):
			secret = path
		default:
			l.files[path] = true
		}
		return true
	})
	return secret
}

// AddLiterals serves code such as file(each.value), whose paths are written somewhere else. If there is such code,
// it takes every file that a literal string names, in the code or in the given variable files.
func (l *List) AddLiterals(variableFiles []*load.File) {
	if !l.readsAnyPath {
		return
	}
	for _, file := range variableFiles {
		l.AddNamed([]*load.File{file}, filepath.Dir(file.Path), filepath.Dir(file.Path))
	}
	for _, code := range l.code {
		for _, body := range code.bodies {
			for _, text := range literalsOf(body) {
				path := filepath.Join(code.root, text)
				if filepath.IsLocal(text) && !fspath.IsDir(path) {
					l.take(path)
				}
			}
		}
	}
}

// LeftOut lists what lies below dir and is not taken: files, and folders of which nothing is taken.
// It passes over the files of Git and of Terraform's runs, and over whatever isExpected accepts.
func (l *List) LeftOut(dir string, isExpected func(path string) bool) (paths []string) {
	holdsTaken := map[string]bool{}
	for file := range l.files {
		for path := file; !holdsTaken[path]; path = filepath.Dir(path) {
			holdsTaken[path] = true
		}
	}
	walk(dir, func(path string, isDir bool) bool {
		isLeft := path != dir && !holdsTaken[path]
		if isLeft && !isExpected(path) && !slices.Contains(unremarkable, filepath.Base(path)) {
			paths = append(paths, path)
		}
		return isDir && !isLeft
	})
	return paths
}

// walk visits a file or a tree, less the folders of tools. It follows links, but not in a circle.
func walk(start string, visit func(path string, isDir bool) (enter bool)) {
	var descend func(path string, above []fs.FileInfo)
	descend = func(path string, above []fs.FileInfo) {
		info, err := os.Stat(path)
		if err != nil || isToolFolder(filepath.Base(path)) || !info.IsDir() && !info.Mode().IsRegular() {
			return
		}
		isLoop := slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
		if isLoop || !visit(path, info.IsDir()) || !info.IsDir() {
			return
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			visit(path, false) // whoever copies it then reports the error
		}
		for _, entry := range entries {
			descend(filepath.Join(path, entry.Name()), append(above, info))
		}
	}
	descend(start, nil)
}
