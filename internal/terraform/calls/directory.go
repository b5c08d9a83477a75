package calls

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"tfmodgen/internal/base/fspath"
	"tfmodgen/internal/terraform/load"
)

// directory is a directory that has been read.
type directory struct {
	site
	// names lists its files.
	names []string
	// variables is nil if it holds no module, or one that does not parse.
	variables *Type
	generated bool
	diags     hcl.Diagnostics
	// files is empty unless they call modules or read data: the syntax trees of a whole library take gigabytes.
	files *load.Dir
}

// read parses a directory once, however many calls lead to it. Its ranges carry the first path that it was given.
func (s *scanner) read(path string) *directory {
	real := fspath.Real(path)
	s.mu.Lock()
	once, ok := s.directories[real]
	if !ok {
		once = sync.OnceValue(func() *directory { return s.readDirectory(site{real: real, shown: path}) })
		s.directories[real] = once
	}
	s.mu.Unlock()
	return once()
}

func (s *scanner) readDirectory(at site) *directory {
	skipped, decodes := false, false
	files, diags := load.ReadExcept(at.shown, func(src []byte) bool {
		// Two thirds of a generated library is resources and outputs, which bear on no call.
		skip := s.options.IsGenerated(src) && !bytes.Contains(src, []byte("\nvariable ")) &&
			!bytes.Contains(src, []byte("\nmodule "))
		skipped = skipped || skip
		decodes = decodes || !s.options.IsGenerated(src) && bytes.Contains(src, []byte("decode("))
		return skip
	})
	dir := &directory{site: at, names: files.Names, diags: diags, files: &load.Dir{}}
	if !diags.HasErrors() && (len(files.Files) > 0 || skipped) {
		dir.variables = inputsOf(files)
		dir.generated = skipped || s.options.IsGenerated(files.Files[0].Bytes)
		if len(files.Calls) > 0 || decodes {
			dir.files = files
		}
	}
	return dir
}

// named lists the paths of the files whose names end in one of the suffixes.
func (d *directory) named(suffixes []string) (paths []string) {
	for _, name := range d.names {
		if slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) }) {
			paths = append(paths, filepath.Join(d.shown, name))
		}
	}
	return paths
}

// hasCode is false for a folder of .tfvars files alone.
func (d *directory) hasCode() bool {
	return len(d.named(componentSuffixes)) > 0 || slices.ContainsFunc(d.names, func(name string) bool {
		return load.IsConfig(name) || name == stackFile || slices.Contains(unitFiles, name)
	})
}

// site is the directory in which code runs.
type site struct {
	// real has no links, and shown is the user's name for it. For a unit in a stack it need not exist yet.
	real, shown string
	// copies lists the folders that Terragrunt copies to make the site, outermost first.
	copies []copiedFolder
}

type copiedFolder struct{ from, to string }

// siteOf gives the directory of the file that a call stands in.
func siteOf(call *Call) site {
	shown := filepath.Dir(call.Range.Filename)
	return site{real: fspath.Real(shown), shown: shown}
}

// name gives an absolute path as the user would write it.
func (s site) name(path string) string {
	if relative, err := filepath.Rel(s.real, path); err == nil {
		if shown := filepath.Join(s.shown, relative); fspath.Real(shown) == fspath.Real(path) {
			return shown
		}
	}
	return path
}

// original gives the file that is copied to path, or else path. The copy may be stale or absent.
func (s site) original(path string) string {
	for _, folder := range slices.Backward(s.copies) {
		if relative, err := filepath.Rel(folder.to, path); err == nil && filepath.IsLocal(relative) &&
			exists(filepath.Join(folder.from, relative)) {
			return filepath.Join(folder.from, relative)
		}
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// isFile is false for a device or a pipe, which could be read for ever.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// findAncestor gives the nearest of dir and the directories above it that matches.
func findAncestor(dir string, matches func(dir string) bool) (string, bool) {
	for ; !matches(dir); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
	return dir, true
}
