// Package calls finds module calls, in Terraform directories and Terragrunt units, and works out what they pass
// and which outputs they read, as far as that can be known without running anything.
package calls

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"golang.org/x/sync/errgroup"

	"tfmodgen/internal/tffiles"
)

// Call is a module block or a Terragrunt unit.
type Call struct {
	// Name is the block's label.
	Name string
	// Dir is the real directory that the call stands in, and Target the one that a local source names.
	Dir, Target string
	Terragrunt  bool
	// Repeated is set for a call with count or for_each.
	Repeated bool
	Range    hcl.Range
	// Source is "" if it is not static.
	Source string
	// Variables holds the called module's variables as one object. If it is nil, Unread says why.
	Variables *Type
	Unread    string
	// Inputs holds an Object for each instance.
	Inputs Value
	Reads  []Read
}

// Address names the call: module.NAME, or the path of a terragrunt.hcl.
func (c *Call) Address() string {
	if c.Terragrunt {
		return filepath.ToSlash(c.Range.Filename)
	}
	return "module." + c.Name
}

// Found is the result of a Scan.
type Found struct {
	Calls []*Call
	// Broken holds the errors of files that do not parse. The calls of their directories are left out.
	Broken hcl.Diagnostics
}

// directory is a directory that has been read.
type directory struct {
	real      string
	variables *Type
	diags     hcl.Diagnostics
	// files is kept only if there are calls in them: the syntax trees of a whole library take gigabytes.
	files *tffiles.Dir
}

type scanner struct {
	mu          sync.Mutex
	directories map[string]func() *directory
	installed   map[installKey]installation
}

// Scan reads the given directories and all below them, except hidden ones such as .terraform.
func Scan(roots []string) (*Found, error) {
	paths, err := configDirs(roots)
	if err != nil {
		return nil, err
	}
	s := &scanner{directories: map[string]func() *directory{}, installed: map[installKey]installation{}}
	// Reading these first lets their ranges carry the paths that the user gave.
	inParallel(len(paths), func(i int) { s.read(paths[i]) })
	for _, path := range paths {
		s.readManifest(path)
	}
	results := make([]Found, len(paths))
	inParallel(len(paths), func(i int) {
		dir := s.read(paths[i])
		results[i].Broken = dir.diags
		if dir.files != nil {
			results[i].Calls = s.moduleCalls(dir)
		}
		unit, diags := s.unit(paths[i], dir)
		results[i].Broken = append(results[i].Broken, diags...)
		if unit != nil {
			results[i].Calls = append(results[i].Calls, unit)
		}
	})
	found := &Found{}
	for _, result := range results {
		found.Calls = append(found.Calls, result.Calls...)
		found.Broken = append(found.Broken, result.Broken...)
	}
	linkDependencies(found.Calls)
	return found, nil
}

func inParallel(n int, job func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { job(i); return nil })
	}
	_ = group.Wait()
}

func configDirs(roots []string) ([]string, error) {
	var paths []string
	seen := map[string]bool{}
	for _, root := range roots {
		info, err := os.Stat(root)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("directory %s does not exist", root)
		} else if err != nil {
			return nil, err
		} else if !info.IsDir() {
			return nil, fmt.Errorf("%s is a file; give its directory, since a module is read as a whole", root)
		}
		dirs, err := tffiles.Dirs(root, unitFile)
		if err != nil {
			return nil, err
		}
		for _, dir := range dirs {
			if real := realPath(dir); !seen[real] {
				seen[real] = true
				paths = append(paths, dir)
			}
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("no Terraform or Terragrunt files in or below %s", strings.Join(roots, ", "))
	}
	return paths, nil
}

func realPath(path string) string {
	if !filepath.IsAbs(path) {
		// The working directory may be named through a link, which would send ".." astray.
		if wd, err := os.Getwd(); err == nil {
			path = filepath.Join(realPath(wd), path)
		}
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return filepath.Clean(path)
}

// read parses a directory once, however many calls lead to it.
func (s *scanner) read(path string) *directory {
	real := realPath(path)
	s.mu.Lock()
	once, ok := s.directories[real]
	if !ok {
		once = sync.OnceValue(func() *directory {
			files, diags := tffiles.Read(path)
			dir := &directory{real: real, diags: diags}
			if !diags.HasErrors() && len(files.Files) > 0 {
				dir.variables = inputsOf(files)
				if len(files.Calls) > 0 {
					dir.files = files
				}
			}
			return dir
		})
		s.directories[real] = once
	}
	s.mu.Unlock()
	return once()
}

// resolve sets the call's Variables to those of the module at path, or says why not.
func (s *scanner) resolve(call *Call, path string) {
	dir := s.read(path)
	switch call.Variables = dir.variables; {
	case call.Variables != nil:
	case dir.diags.HasErrors() && dir.diags[0].Subject != nil:
		call.Unread = "the module has a file that does not parse"
	default:
		call.Unread = "there is no module at its source"
	}
}
