package needed

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
	"tfmodgen/internal/terraform/tfexpr"
)

// Options say what a copy of a module's folder is for.
type Options struct {
	// Globs name further files. If it is not nil, the user has settled what the code leaves unclear.
	Globs []string
	// HowToAdd completes "To copy it, ..." with where Globs are set.
	HowToAdd string
	// ForReaders adds READMEs, examples and tests.
	ForReaders bool
	// MayCall, if set, accepts a source outside the folder, in a call of the top module.
	MayCall func(source load.Source) bool
	// IsExpected, if set, accepts a file that is left out and need not be mentioned.
	IsExpected func(name string) bool
}

// Selection is what goes into a copy. Its files have slash-separated paths inside the folder, and are sorted.
type Selection struct {
	Files []string
	// LeftOut holds the other files, and the folders of which nothing is taken.
	LeftOut []string
}

// selector works through one folder.
type selector struct {
	options Options
	top     string
	list    *List
	isAdded map[string]bool
	diags   hcl.Diagnostics
}

// Select lists what a self-contained copy of the module in dir holds. It refuses a module that would not work from the
// copy.
func Select(dir string, options Options) (Selection, hcl.Diagnostics) {
	s := &selector{options: options, top: filepath.Clean(dir), list: NewList(), isAdded: map[string]bool{}}
	s.addCalled()
	// A fault in a folder that the module does not call is no fault of the module.
	paths := slices.Clone(s.list.Paths)
	s.addOtherFolders()
	s.list.AddLiterals(nil)
	s.list.AddGlobs(s.top, options.Globs)

	var selection Selection
	realTop := fspath.Real(s.top)
	for _, path := range s.list.Files() {
		if !fspath.Contains(s.top, path) {
			continue
		}
		selection.Files = append(selection.Files, s.nameOf(path))
		if !fspath.Contains(realTop, fspath.Real(path)) {
			place := hcl.Range{Filename: path, Start: hcl.InitialPos, End: hcl.InitialPos}
			s.diags = append(s.diags,
				tfexpr.ErrorAt(place, "Link leaves the module",
					"This is a link that leaves the folder. Put the file itself there.")...)
		}
	}
	leftOut := s.list.LeftOut(s.top, func(path string) bool {
		return options.IsExpected != nil && options.IsExpected(s.nameOf(path))
	})
	for _, path := range leftOut {
		selection.LeftOut = append(selection.LeftOut, s.nameOf(path))
	}
	for _, path := range paths {
		s.check(path, leftOut)
	}
	return selection, s.diags
}

func (s *selector) nameOf(path string) string {
	name, _ := filepath.Rel(s.top, path)
	return filepath.ToSlash(name)
}

// addCalled takes the module and the local modules that it calls.
func (s *selector) addCalled() {
	code, diags := read(s.top)
	code.Calls = slices.DeleteFunc(slices.Clone(code.Calls), func(call *load.Block) bool {
		return s.options.MayCall != nil && s.options.MayCall(code.Source(call))
	})
	modules, childDiags := code.Tree()
	for _, module := range modules {
		if !fspath.Contains(s.top, module.Path) {
			continue
		}
		s.add(module, s.top)
		for _, call := range module.Calls {
			source := module.Source(call)
			if source.Dir != "" && !fspath.Contains(s.top, source.Dir) {
				s.leaves(source.Range, source.Text, "Move that module into the folder, or call it by a remote address.")
			}
		}
	}
	s.diags = slices.Concat(s.diags, diags, childDiags)
}

// addOtherFolders takes the modules that a caller may use on their own, and the examples and tests.
func (s *selector) addOtherFolders() {
	walk(s.top, func(path string, isDir bool) bool {
		isForReaders := slices.Contains([]string{"examples", "tests", "test"}, s.nameOf(path))
		if path != s.top && (!isDir || load.IsSkipped(filepath.Base(path)) || isForReaders && !s.options.ForReaders) {
			return false
		}
		if !s.isAdded[fspath.Real(path)] {
			module, _ := read(path)
			s.add(module, path)
		}
		if s.options.ForReaders {
			s.addTests(path)
		}
		return fspath.Contains(fspath.Real(s.top), fspath.Real(path))
	})
	// A README or licence belongs to the code beside it or below it.
	for _, path := range s.list.LeftOut(s.top, func(string) bool { return false }) {
		if name := filepath.Base(path); !fspath.IsDir(path) &&
			(licenceName.MatchString(name) || s.options.ForReaders && readmeName.MatchString(name)) {
			s.list.files[path] = true
		}
	}
}

// add takes the configuration files of one module, and the files that they name.
func (s *selector) add(module *load.Dir, root string) {
	s.isAdded[fspath.Real(module.Path)] = true
	s.list.AddByName(module.Path, load.IsConfig)
	s.list.AddNamed(module.Files, module.Path, root)
}

// read gives a module with no files if it names no path.
func read(dir string) (*load.Dir, hcl.Diagnostics) {
	if !mayNamePaths(dir) {
		return &load.Dir{Path: dir}, nil
	}
	return load.Read(dir)
}

// mayNamePaths spares the parsing of most generated modules, some of which have megabytes of code.
func mayNamePaths(dir string) bool {
	words := []string{
		"path.", `"./`, `"../`, "module ", `"module"`, "file(", "fileset(", "fileexists(", "filebase64", "filemd5(",
		"filesha",
	}
	entries, err := os.ReadDir(dir)
	return err != nil || slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if !load.IsConfig(entry.Name()) {
			return false
		}
		text, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
	})
}

func (s *selector) addTests(dir string) {
	s.list.AddByName(dir, func(name string) bool {
		if !isTest(name) {
			return false
		}
		// Tests run in the folder of their module, which is that of the tests or the one above it.
		if file, _ := load.ReadFile(filepath.Join(dir, name)); file != nil {
			root := strings.TrimSuffix(dir, string(filepath.Separator)+"tests")
			s.list.AddNamed([]*load.File{file}, root, root)
		}
		return true
	})
}

// check refuses a path that the copy would not serve, or may not.
func (s *selector) check(path Path, leftOut []string) {
	switch {
	case !path.IsFromRoot && !fspath.Contains(s.top, path.Target):
		target, _ := filepath.Rel(path.Module, path.Target)
		s.leaves(path.Place, filepath.ToSlash(target), "Move that into the folder.")
	case s.options.Globs != nil:
	case path.Secret != "" && fspath.Contains(s.top, path.Secret):
		s.diags = append(s.diags, tfexpr.ErrorAt(path.Place, "File may be a secret",
			"This path leads to %s, which looks like a secret. To copy it, %s; set files = [] to leave it out.", path.Secret, s.options.HowToAdd)...)
	case path.IsUnclear && !path.IsFromRoot:
		if file := FirstCandidate(leftOut, path.Target); file != "" {
			s.diags = append(s.diags, tfexpr.ErrorAt(path.Place, "Cannot tell which files are needed",
				"This path could mean any file in the folder, such as %s. To copy it, %s; "+
					"set files = [] if no other file is needed.", file, s.options.HowToAdd)...)
		}
	}
}

func (s *selector) leaves(place hcl.Range, path, wayOut string) {
	s.diags = append(s.diags,
		tfexpr.ErrorAt(place, "Path leaves the module", "Only the folder %s is copied, and %q is outside it. %s", s.top, path,
			wayOut)...)
}

// FirstCandidate gives one of the paths that were left out which an unclear path into dir could mean, or "".
func FirstCandidate(leftOut []string, dir string) string {
	for _, path := range leftOut {
		if fspath.Contains(dir, path) && !isRunOutput(path) && !looksSecret(path) &&
			!readmeName.MatchString(filepath.Base(path)) {
			return path
		}
	}
	return ""
}
